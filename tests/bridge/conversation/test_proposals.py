"""A command that looks at the host first asks once, and its yes holds only for what was shown."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Proposal
from bridge.messages.chat import Chat
from bridge.messages.reply import Reply
from intents import Intent, KnownAgent, World

PAT = Chat("telegram", "1")


def test_one_question_even_by_voice_and_another_only_if_things_change(bot, monkeypatch):
    monkeypatch.setattr(Context, "world", lambda _: World(("zephyr",), (KnownAgent("Betty", "zephyr"),)))
    handlers, commits, merged = bot.ctx.handlers, ["a1"], []
    for known in (handlers.commands, handlers.proposers):
        known.pop(Intent.MERGE, None)
    bot.outbox.subscribe(bot.outbox.settle)

    @handlers.proposal(Intent.MERGE, help="Merge", describe="merge {agent}", targets=lambda ctx, command: [])
    async def merge(ctx, command):
        if not commits:
            return Reply("There is nothing to merge.")
        return Proposal(f"merge {commits[-1]}", "", commits[-1:], lambda: merged.append(commits[-1]) or Reply("Done."))

    async def say(words):
        assert await bot.conversation.until_answered(bot.send(PAT, audio=words), 30)
        return bot.outbox.latest(PAT, 1)[0].reply.headline

    async def story():
        assert await say("merge Betty") == "Merge a1?"
        commits.append("b2")
        assert await say("yes") == "Things have changed since I asked, so I did nothing. Merge b2?"
        assert await say("yes") == "Done."
        assert await say("merge Betty and mute for an hour") == "Merge b2 and hold pings?"
        commits.clear()
        assert await say("yes") == "There is nothing to merge."
        assert merged == ["b2"]

    bot.play(story)
