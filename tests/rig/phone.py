"""One person's Telegram app, open on the chat with the bot."""

import re
import time
from pathlib import Path

from tests.rig.telegram.chat import BOT, Message
from tests.rig.telegram.markup import utf16_length
from tests.rig.telegram.methods import Tap
from tests.rig.telegram.parameters import Upload
from tests.rig.waiting import PATIENCE, wait_for

BOT_COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@\w+)?")


def receipt(name):
    """A prompt is said to be queued if its agent is slow to report it, as on a busy machine."""
    return re.compile(rf"(Sent to|Queued for) {name}")


class Phone:
    """Whatever sends returns the person's own Message. A file is a path or bytes."""

    def __init__(self, telegram, user_id, first_name="Pat", forum_id=None, group_id=None):
        """Phones in the same group see one chat, and consume what it shows between them."""
        self.user_id = user_id
        self.user = {"id": user_id, "is_bot": False, "first_name": first_name}
        self.chat = telegram.chat_with(self.user, forum_id, group_id)
        # The topic that is open.
        self.thread = None
        self._telegram = telegram

    @property
    def messages(self):
        """What the bot has sent, oldest first."""
        return [message for message in self.chat.messages if message.from_bot]

    def say(self, text, reply_to=None, quote=None, **extra):
        """`extra` adds or replaces fields of the Bot API's Message, such as `date`."""
        assert 0 < len(text) <= 4096, "Telegram would have split this text into several messages"
        if quote:
            before = reply_to.text[: reply_to.text.index(quote)]
            extra["quote"] = {"text": quote, "position": utf16_length(before), "is_manual": True}
        return self._send(text=text, reply_to=reply_to, extra=extra)

    def forward(self, text):
        author = {"id": 999, "is_bot": False, "first_name": "Someone"}
        return self.say(text, forward_origin={"type": "user", "date": int(time.time()) - 60, "sender_user": author})

    def edit(self, message, text):
        message.text, message.entities, message.edits = text, _commands_in(text), message.edits + 1
        self._telegram.updates.push("edited_message", message.wire())

    def send_voice(self, file, **options):
        return self._send_file("voice", file, **{"duration": 3, "mime_type": "audio/ogg", **options})

    def send_audio(self, file, **options):
        return self._send_file("audio", file, **{"duration": 3, "mime_type": "audio/mpeg", **options})

    def send_video_note(self, file, **options):
        return self._send_file("video_note", file, **{"duration": 3, "length": 240, **options})

    def send_photo(self, file, **options):
        return self._send_file("photo", file, **options)

    def send_document(self, file, **options):
        return self._send_file("document", file, **options)

    def send_sticker(self):
        looks = {"type": "regular", "width": 512, "height": 512, "is_animated": False, "is_video": False}
        return self._send_file("sticker", b"RIFF", **looks)

    def send_other(self, **fields):
        """Content with no text, or one of Telegram's own notices, as fields of the Bot API's Message."""
        return self._send("", kind=next(iter(fields)), extra=fields)

    def open_topic(self):
        """As Threaded Mode does for each message that is written outside a topic."""
        self.thread = len(self.chat.messages) + 1
        self.chat.topics[self.thread] = "New chat"
        self.send_other(forum_topic_created={"name": "New chat", "icon_color": 7322096, "is_name_implicit": True})

    def remove_bot(self):
        with self._telegram.lock:
            self.chat.kicked = True
            was, now = {"user": BOT, "status": "member"}, {"user": BOT, "status": "left"}
            change = {"chat": self.chat.wire(), "from": self.user, "date": int(time.time())}
            self._telegram.updates.push("my_chat_member", change | {"old_chat_member": was, "new_chat_member": now})

    def upgrade_group(self, new_id):
        with self._telegram.lock:
            old = self.chat
            self.send_other(migrate_to_chat_id=new_id)
            old.migrated_to, self.chat = new_id, self._telegram.chat_with(self.user, group_id=new_id)
            self.send_other(migrate_from_chat_id=old.group_id)

    def tap(self, message, label_prefix, wait=True):
        """Tap a button, even one since removed, and return the toast once the bot has answered."""
        __tracebackhide__ = True
        showing = [button for row in message.keyboard for button in row]
        for button in showing + message.buttons_ever_shown[::-1]:
            if button["text"].startswith(label_prefix):
                return self.tap_data(message, button["callback_data"], wait)
        raise AssertionError(f"No button {label_prefix!r} on {message}")

    def tap_data(self, message, data, wait=True):
        __tracebackhide__ = True
        with self._telegram.lock:
            query_id = str(len(self._telegram.taps) + 1)
            tap = self._telegram.taps[query_id] = Tap()
            query = {"id": query_id, "from": self.user, "chat_instance": "1", "data": data}
            self._telegram.updates.push("callback_query", {**query, "message": message.wire()})
        if not wait:
            return None
        wait_for(lambda: tap.answered, lambda: f"an answer to the tap on {message}. The chat:\n{self}")
        return tap.toast

    def expect(self, expected, timeout=PATIENCE, *, edits=True):
        """Consume the oldest bot message, or edit, that holds a substring or matches a compiled pattern."""
        __tracebackhide__ = True
        return self._expect(expected, timeout, edits=edits, start=0)

    def ask(self, text, expected, timeout=PATIENCE, **options):
        """Say something, and expect an answer among what the bot shows from then on."""
        __tracebackhide__ = True
        start = len(self.chat.appearances)
        self.say(text, **options)
        return self._expect(expected, timeout, edits=True, start=start)

    def expect_context(self, name, expected):
        """The reading comes from the status line, some time after the answer of its turn."""
        __tracebackhide__ = True
        text, subject = f"check context for {name}", re.compile(r"has used|no context reading")
        wait_for(lambda: expected in self.ask(text, subject).text, lambda: f"{expected!r}. The chat:\n{self}")

    def catch_up(self):
        """Consume all that the bot has shown so far."""
        for appearance in self.chat.appearances:
            appearance.consumed = True

    def __str__(self):
        return "\n".join(map(repr, self.chat.messages)) or "(empty)"

    def _expect(self, expected, timeout, edits, start):
        __tracebackhide__ = True
        pattern = re.compile(re.escape(expected)) if isinstance(expected, str) else expected
        # Edits are sent last, so the one that closes an earlier request may come after the next has been asked for.
        earlier = {
            appearance.message for appearance in self.chat.appearances[:start] if pattern.search(appearance.text)
        }

        def oldest_match():
            unread = (a for a in self.chat.appearances[start:] if not a.consumed and (edits or not a.is_edit))
            return next((a for a in unread if a.message not in earlier and pattern.search(a.unread)), None)

        found = wait_for(oldest_match, lambda: f"the bot to say {expected!r}. The chat:\n{self}", timeout)
        # Answers that waited together share a message, and each can be expected.
        rest, speaker = found.unread[pattern.search(found.unread).end() :], re.match(r"\w+: ", found.unread)
        following = rest.find(f"\n\n{speaker[0]}") if speaker else -1
        found.consumed, found.unread = following < 0, rest[following + 2 :]
        return found.message

    def _send_file(self, kind, file, caption="", reply_to=None, media_group_id=None, **fields):
        upload = Upload(kind, file) if isinstance(file, bytes) else Upload(Path(file).name, Path(file).read_bytes())
        with self._telegram.lock:
            extra = {kind: self._telegram.files.store(kind, upload, **fields)}
        if media_group_id:
            extra["media_group_id"] = media_group_id
        return self._send(kind=kind, text=caption, file=upload.data, reply_to=reply_to, extra=extra)

    def _send(self, text, **content):
        with self._telegram.lock:
            message = Message(
                self.chat,
                from_bot=False,
                user=self.user,
                text=text,
                entities=_commands_in(text),
                thread=self.thread,
                **content,
            )
            self._telegram.updates.push("message", self.chat.add(message).wire())
        return message


def _commands_in(text):
    return [
        {"type": "bot_command", "offset": utf16_length(text[: match.start()]), "length": len(match[0])}
        for match in BOT_COMMAND.finditer(text)
    ]
