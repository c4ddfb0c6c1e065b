import re

from tests.rig.phone import Phone
from tests.rig.rig import USER_ID
from tests.rig.waiting import wait_for

SAM, FORUM = 77, -1001234567890


def pair(rig, phone):
    phone.ask(f"/start {re.search(r'start=([A-Za-z0-9_-]+)', rig.cli('pair').stdout)[1]}", "Hello")


def hold(rig, phone, name):
    said = phone.say(f"/tell Alex MOCK_HOLD {name}")
    wait_for(lambda: said.reactions == ["👍"], "the receipt")
    rig.expect_prompt(f"MOCK_HOLD {name}")


def calls_for(rig, chat_id):
    return [call for call in rig.telegram.calls if call.parameters.get("chat_id") == chat_id and not call.error]


def test_nothing_reaches_someone_who_has_lost_access_and_their_agents_news_goes_to_the_others(rig):
    pat, sam = rig.phone, Phone(rig.telegram, SAM, "Sam")
    rig.agent()
    pair(rig, sam)
    hold(rig, sam, "one")
    rig.cli("pair", "--remove", str(SAM))
    seen = len(calls_for(rig, SAM))
    rig.model.release("one")
    pat.expect("Released one")
    assert len(calls_for(rig, SAM)) == seen

    pair(rig, sam)
    sam.ask("tell Alex MOCK_BASH touch a", "Alex wants to run")
    rig.cli("pair", "--remove", str(SAM))
    seen = len(calls_for(rig, SAM))
    asked = pat.expect("Alex wants to run")
    pat.tap(asked, "Allow")
    pat.expect("Alex: Tool finished")
    wait_for(lambda: not asked.buttons, "the request to be closed")
    assert len(calls_for(rig, SAM)) == seen

    # Taken out of the setting, with an answer and a reply still waiting in the outbox, for a group that only they use.
    rig.restart(TELEGRAM_ALLOWED_USERS=f"{USER_ID},{SAM}")
    in_group = Phone(rig.telegram, SAM, "Sam", forum_id=FORUM)
    hold(rig, in_group, "two")
    down = rig.telegram.fail_next(
        "sendMessage", 502, "Bad Gateway", when=lambda call: call["chat_id"] == FORUM, times=float("inf")
    )
    rig.model.release("two")
    wait_for(lambda: down.hits, "the answer to be waiting")
    in_group.say("kill all agents")
    pat.ask("projects", "1 project")
    rig.stop()
    down.cancel()
    seen = len(calls_for(rig, FORUM))
    rig.restart(TELEGRAM_ALLOWED_USERS=USER_ID)
    pat.expect("Released two")
    pat.ask("projects", "1 project")
    pat.ask("yes", "No question of mine is open")
    assert len(calls_for(rig, FORUM)) == seen
    assert not any("Kill" in message.text for message in pat.messages)


def test_what_a_chat_cannot_take_goes_to_another_or_waits_for_the_person(rig):
    private, sam = rig.phone, Phone(rig.telegram, SAM, "Sam")
    forum = rig.phone = Phone(rig.telegram, USER_ID, forum_id=FORUM)
    rig.agent()
    topic = forum.expect("topic goes to Alex").thread
    forum.chat.closed_topics.add(topic)
    assert forum.ask("tell Alex hello", "Scripted reply: hello").thread not in (None, topic)

    hold(rig, forum, "kicked")
    forum.chat.kicked = True
    rig.model.release("kicked")
    private.expect("Released kicked")
    assert "bot was kicked" in private.expect("I can't write in one of our chats").text
    forum.chat.kicked = False

    forum.chat.may_write = False
    forum.say("projects")
    private.expect("1 project")
    forum.chat.may_write = True
    forum.chat.closed_topics.add(None)
    forum.say("usage")
    private.expect("Cost so far")
    forum.chat.closed_topics.clear()

    # The second time, the bot hears that it was removed before it hears that its question has arrived.
    for lag in (0, 1):
        forum.chat.kicked = False
        rig.telegram.hang_next("sendMessage", lag, when=lambda call: "wants to run" in call["text"], after_effect=True)
        forum.ask("tell Alex MOCK_BASH touch a", "Alex wants to run")
        if not lag:
            forum.ask("status", "needs your permission")
        refusals = rig.log.count("bot was kicked")
        forum.remove_bot()
        private.tap(private.expect("Alex wants to run", edits=False), "Allow")
        private.expect("Alex: Tool finished")
        # A refusal that came after the bot was let back in would close the chat again.
        wait_for(lambda before=refusals: rig.log.count("bot was kicked") > before, "its old question to be refused")
    assert sum("I can't write" in message.text for message in private.messages) == 1

    group = Phone(rig.telegram, USER_ID, group_id=-55)
    group.ask("talk to Alex", "You're talking to Alex")
    hold(rig, group, "upgraded")
    group.upgrade_group(-1009876543210)
    rig.model.release("upgraded")
    group.expect("Released upgraded")
    group.ask("the footer is broken", "Scripted reply: the footer is broken")

    hold(rig, private, "blocked")
    private.chat.blocked = True
    rig.model.release("blocked")
    wait_for(lambda: "blocked by the user" in rig.log, "the answer to be refused")
    private.chat.blocked = False
    private.say("/start")
    private.expect("Released blocked")

    pair(rig, sam)
    private.chat.blocked = True
    private.say("tell Alex MOCK_BASH touch b")
    sam.expect("Alex wants to run")
