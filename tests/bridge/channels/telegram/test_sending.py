import asyncio
import socket
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from bridge.channels.telegram import sending
from bridge.channels.telegram.bot import chat_with_id
from bridge.channels.telegram.topics import Topics, TopicSender
from bridge.messages.audience import Audience, Rerouter
from bridge.messages.chat import Recipient
from bridge.messages.outbox import Form, Outbox
from bridge.messages.reply import Attachment, Button, Call, Reply
from core.background import Background
from core.store import Store
from tests.rig.phone import Phone

CHAT = chat_with_id(1)
THREE_PIECES = Reply("Long.", "\n\n".join(letter * 3500 for letter in "abc"))
QUESTION = Reply("Kill Alex?", "Details.", buttons=(Button("Yes", Call("yes")),), question=Call("yes_no"))


@pytest.fixture
def chat(tmp_path, fake_telegram):
    with closing(Store(tmp_path / "crewcall.db")) as store:
        outbox = Outbox(store)
        rerouter = Rerouter(store, outbox, Audience(lambda: {"1": [CHAT]}), Topics(store).for_agent)
        phone = Phone(fake_telegram, 1)

        async def deliver(until, url, patience):
            background = Background()
            bot = Bot(fake_telegram.token, f"{url}/bot", request=HTTPXRequest(read_timeout=patience))
            topics = TopicSender(bot, Topics(store), str)
            sending.Sender(topics, outbox, rerouter, background, None, per_second=1000, move_chat=None).wake(CHAT)
            async with asyncio.timeout(30):
                while not until():
                    await asyncio.sleep(0.01)
            await background.close()
            await bot.request.shutdown()

        def send(*replies, until=lambda: not outbox.waiting_chats(), url=fake_telegram.url, patience=20):
            for reply in replies:
                outbox.add(Recipient(CHAT), reply)
            asyncio.run(deliver(until, url, patience))
            return [message.text for message in phone.messages]

        yield SimpleNamespace(send=send, outbox=outbox, phone=phone, store=store)


@pytest.mark.filterwarnings("ignore:.*retry_after")
def test_replies_keep_their_order_through_a_flood_wait_and_server_errors(chat, fake_telegram):
    fake_telegram.fail_next("sendMessage", 429, "Too Many Requests: retry after 1", retry_after=1)
    fake_telegram.fail_next("sendMessage", 502, "Bad Gateway", times=2)
    assert chat.send(Reply("One."), Reply("Two.")) == ["One.", "Two."]
    refused, again, *_ = fake_telegram.calls
    assert again.time - refused.time >= 0.99


def test_a_reply_is_not_given_up_after_an_hour_of_server_errors(chat, fake_telegram, monkeypatch):
    monkeypatch.setattr(Outbox, "note_failure", lambda *_, **__: None)
    chat.store.update("outbox", chat.outbox.add(Recipient(CHAT), Reply("One.")), attempts=100)
    fake_telegram.fail_next("sendMessage", 502, "Bad Gateway")
    assert chat.send() == ["One."]


def test_a_reply_that_may_have_arrived_says_so_when_it_is_sent_again(chat, fake_telegram):
    fake_telegram.drop_next("sendMessage", after_effect=True)
    assert chat.send(Reply("One."), Reply("Two.")) == ["One.", "One.\n\nThis may be a repeat.", "Two."]


def test_a_call_that_hangs_is_made_again(chat, fake_telegram):
    fake_telegram.hang_next("sendMessage")
    assert chat.send(Reply("One."), patience=1)[0].startswith("One.")


@pytest.mark.parametrize(("refusals", "second"), [(1, "bbb"), (2, "Telegram refused this part.")])
def test_a_refused_piece_goes_as_plain_text_or_is_marked_missing(chat, fake_telegram, refusals, second):
    fake_telegram.fail_next(
        "sendMessage", 400, "Bad Request: can't parse entities", when=lambda call: "bbb" in call["text"], times=refusals
    )
    texts = chat.send(THREE_PIECES)
    assert len(texts) == 3
    assert texts[1].startswith(second)
    assert texts[2] == "c" * 3500


def test_a_question_sent_to_a_blocked_chat_is_not_shown_and_holds_up_nothing(chat):
    chat.phone.chat.blocked = True
    assert chat.send(QUESTION) == []
    assert chat.outbox.open_questions(CHAT)[0].shown_at is None
    chat.phone.chat.blocked = False
    assert chat.send(Reply("Later.")) == ["Later."]


def test_a_question_is_not_shown_until_the_network_is_back(chat, monkeypatch):
    refusals, refused = [], Outbox.note_not_shown
    monkeypatch.setattr(Outbox, "note_not_shown", lambda *arguments: refusals.append(refused(*arguments)))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        chat.send(QUESTION, until=lambda: refusals, url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert chat.outbox.open_questions(CHAT)[0].shown_at is None
    assert chat.send() == ["Kill Alex?\n\nDetails."]
    assert chat.outbox.open_questions(CHAT)[0].shown_at


def test_a_reply_that_cannot_be_drawn_leaves_its_headline_and_holds_up_nothing(chat, monkeypatch):
    async def broken(part):
        raise RuntimeError

    monkeypatch.setattr(sending, "_file", broken)
    screen = Reply("Alex's screen.", attachment=Attachment("screen.png", b"x", is_screen=True))
    later, abridged = chat.send(screen, Reply("Later."))
    assert later == "Later."
    assert abridged.startswith("Alex's screen.\n\nThe rest of this could not be shown")


def answer(words, agent=1):
    return Reply(words, agent_id=agent, turn_id=1, card=words)


def test_an_agents_waiting_answers_share_a_message_that_stands_for_the_last(chat):
    assert chat.send(answer("One."), answer("Other.", agent=2), answer("Two.")) == ["One.\n\nTwo.", "Other."]
    replied_to = [chat.outbox.shown_as(CHAT, str(message.id)).reply for message in chat.phone.messages]
    assert [(reply.agent_id, reply.headline) for reply in replied_to] == [(1, "Two."), (2, "Other.")]


def test_answers_do_not_share_across_a_question_or_beyond_one_message(chat):
    long = [replace(answer(f"Long {number}."), detail="x" * 1900) for number in range(3)]
    texts = chat.send(answer("One."), replace(QUESTION, agent_id=1), *long)
    assert [text.replace("x" * 1900, "").split() for text in texts] == [
        ["One."],
        ["Kill", "Alex?", "Details."],
        ["Long", "0.", "Long", "1."],
        ["Long", "2."],
    ]


def test_a_shared_answer_that_grows_leaves_the_others_standing(chat):
    chat.send(answer("One."), answer("Two."))
    grown = [replace(answer(words), detail="More.") for words in ("One.", "Two.")]
    assert chat.send(*grown) == ["One.\n\nTwo.", "One.\n\nMore.", "Two.\n\nMore."]


def test_a_shared_answer_is_not_sent_again_for_the_sake_of_buttons(chat):
    chat.send(answer("One."), answer("Two."))
    for words in ("One.", "Two."):
        chat.outbox.add_buttons(chat.outbox.cards(words)[0], QUESTION.buttons)
    assert chat.send(Reply("Three.")) == ["One.\n\nTwo.", "Three."]


def test_shared_answers_that_are_refused_go_one_by_one(chat, fake_telegram):
    fake_telegram.fail_next("sendMessage", 400, "Bad Request: can't parse entities")
    assert chat.send(answer("One."), answer("Two.")) == ["One.", "Two."]


def test_shared_answers_that_may_have_arrived_each_say_so(chat, fake_telegram):
    fake_telegram.drop_next("sendMessage", after_effect=True)
    repeats = [f"{words}\n\nThis may be a repeat." for words in ("One.", "Two.")]
    assert chat.send(answer("One."), answer("Two.")) == ["One.\n\nTwo.", *repeats]


def test_a_reaction_that_hangs_holds_up_no_answer(chat, fake_telegram):
    hang = fake_telegram.hang_next("setMessageReaction")
    chat.outbox.add(Recipient(CHAT), Reply("", reaction="👍"), Form.REACTION, str(chat.phone.say("Hello").id))
    assert chat.send(Reply("One."), until=lambda: hang.hits and chat.phone.messages, patience=60) == ["One."]


WIDE_TABLE = "\n".join(
    ["|" + "|".join(f"A long heading number {column}" for column in range(12)) + "|", "|-" * 12 + "|"]
    + ["|1" * 12 + "|"] * 199
    + ["|9" * 12 + "|"]
)
FLOODS = {
    "a wide table": Reply("Table.", WIDE_TABLE, "markdown"),
    "a table that is small until it is laid out": Reply(
        "Table.", f"|{'h' * 60}|b|\n|-|-|\n" + "|1|2|\n" * 300, "markdown"
    ),
    "many entities": Reply("Names.", "a.py " * 1500),
    "a long detail": Reply("Write it?", "line\n" * 200_000, "code"),
    "a long headline": Reply("word " * 20_000),
    "a long footer": Reply("Allow?", "ls", footer="rule " * 20_000),
    "a long detail beside a file": Reply("Changes.", "x" * 40_000, attachment=Attachment("a.patch", b"patch")),
}


@pytest.mark.parametrize("reply", FLOODS.values(), ids=FLOODS)
def test_no_reply_floods_the_chat_and_all_of_it_can_be_read(chat, fake_telegram, reply):
    chat.send(replace(reply, buttons=QUESTION.buttons))
    messages = chat.phone.messages
    assert len(messages) <= 4
    assert messages[-1].buttons == ["Yes"]
    shown = "".join(message.text + (message.file or b"").decode() for message in messages).replace("\n", "")
    for whole in (reply.headline, reply.detail, reply.footer):
        assert whole.strip().replace("\n", "") in shown
    assert not fake_telegram.refused


def test_a_spent_button_leaves_a_file_that_is_no_longer_stored(chat, fake_telegram):
    chat.send(Reply("Failed.", attachment=Attachment("a.md", b"so far"), buttons=QUESTION.buttons))
    (entry,) = chat.outbox.latest(CHAT, 10)
    chat.outbox.spend(entry, entry.reply.buttons[0])
    chat.send()
    assert [(message.file, message.buttons) for message in chat.phone.messages] == [(b"so far", [])]
    assert not fake_telegram.refused
