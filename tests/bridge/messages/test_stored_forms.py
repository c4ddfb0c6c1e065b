from contextlib import closing

import pytest

from bridge.messages.chat import Chat, Recipient
from bridge.messages.inbox import Inbox
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Outbox
from bridge.messages.reply import Attachment, Button, Call, Priority, Reply, decode
from core.store import Store

ADDRESSES = {
    "terminal": Chat("terminal"),
    "telegram:-42": Chat("telegram", "-42"),
    "telegram:-42:7": Chat("telegram", "-42", thread="7"),
    "telegram:-42:agent3": Chat("telegram", "-42", agent_id=3),
}


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "crewcall.db")) as store:
        yield store


@pytest.mark.parametrize(("stored", "chat"), ADDRESSES.items())
def test_a_chat_is_stored_as_its_parts_joined_by_colons(store, stored, chat):
    inbox = Inbox(store)
    message = inbox.add(Message(chat, 1, Kind.FORWARD, "Look.", file="a", more_files=("b",)))
    Outbox(store).add(Recipient(chat), Reply("Hello."))
    assert store.one("SELECT json_extract(message, '$.chat') FROM inbox")[0] == stored
    assert store.one("SELECT chat FROM outbox")[0] == stored
    assert inbox.unhandled(chat) == [message]


def test_a_reply_comes_back_whole_even_with_half_a_surrogate_pair(store):
    call = Call("send", {"words": ["\ud83d", None, {"\udc00": 1.5}]})
    reply = Reply(
        "Half \ud83d",
        buttons=(Button("Send \ud83d", call, closes=True),),
        attachment=Attachment("a.bin", b"\xff\x00"),
        question=call,
        priority=Priority.BLOCKING,
    )
    outbox, chat = Outbox(store), Chat("terminal")
    entry = outbox.get(outbox.add(Recipient(chat), reply))
    assert entry.reply == reply
    assert outbox.button(chat, entry.token(reply.buttons[0])) == (entry, reply.buttons[0])


@pytest.mark.parametrize("stored", ["[", "[]", "null", '{"attachment": 1}', '{"headline": 1, "attachment": null}'])
def test_a_damaged_reply_says_so(stored):
    assert "damaged" in decode(stored, None).headline
