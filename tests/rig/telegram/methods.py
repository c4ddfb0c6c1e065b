"""What each Bot API method does. A method's name here is the API's in snake case."""

from dataclasses import dataclass

from tests.rig.telegram import rules
from tests.rig.telegram.chat import BOT, Message
from tests.rig.telegram.errors import ApiError, bad_request

NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the same "
    "as a current content and reply markup of the message"
)


@dataclass
class Tap:
    answered: bool = False
    expired: bool = False
    toast: str = ""


class Methods:
    def __init__(self, telegram):
        self._telegram = telegram

    def get_me(self):
        return BOT | {"has_topics_enabled": self._telegram.has_private_topics}

    def get_updates(self, **parameters):
        if self._telegram.webhook_set:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        return self._telegram.updates.poll(**parameters)

    def delete_webhook(self, drop_pending_updates=False):
        self._telegram.webhook_set = False
        if drop_pending_updates:
            self._telegram.updates.pending.clear()
        return True

    def set_my_commands(self, commands, **_):
        rules.check_commands(commands)
        self._telegram.commands = {command["command"]: command["description"] for command in commands}
        return True

    def create_forum_topic(self, chat_id, name):
        chat = self._chat(chat_id)
        if not (chat.is_forum or (self._telegram.has_private_topics and not chat.group_id)):
            raise bad_request("the chat is not a forum")
        if not 0 < len(name) <= 128:
            raise bad_request("TOPIC_TITLE_EMPTY")
        thread = chat.add(Message(chat, from_bot=False, kind="topic", deleted=True)).id
        chat.topics[thread] = name
        return {"message_thread_id": thread, "name": name, "icon_color": 7322096}

    def get_file(self, file_id):
        return self._telegram.files.prepare_download(file_id)

    def send_message(self, text, parse_mode=None, **sending):
        return self._send(_words(rules.checked_text, text, parse_mode), **sending)

    def send_voice(self, voice, duration=0, caption="", parse_mode=None, **sending):
        return self._send(self._media("voice", voice, caption, parse_mode, duration=duration), **sending)

    def send_photo(self, photo, caption="", parse_mode=None, **sending):
        return self._send(self._media("photo", photo, caption, parse_mode), **sending)

    def send_document(self, document, caption="", parse_mode=None, **sending):
        return self._send(self._media("document", document, caption, parse_mode), **sending)

    def edit_message_text(self, chat_id, message_id, text, parse_mode=None, reply_markup=None, **_):
        message = self._editable(chat_id, message_id)
        if message.kind != "text":
            raise bad_request("there is no text in the message to edit")
        return _edit(message, _words(rules.checked_text, text, parse_mode), reply_markup)

    def edit_message_caption(self, chat_id, message_id, caption="", parse_mode=None, reply_markup=None):
        message = self._editable(chat_id, message_id)
        if message.kind == "text":
            raise bad_request("there is no caption in the message to edit")
        return _edit(message, _words(rules.checked_caption, caption, parse_mode), reply_markup)

    def edit_message_media(self, chat_id, message_id, media, reply_markup=None):
        message = self._editable(chat_id, message_id)
        if message.kind == "voice" or media.get("type") not in ("photo", "document"):
            raise bad_request("message media can't be edited")
        content = self._media(media["type"], media["media"], media.get("caption", ""), media.get("parse_mode"))
        return _edit(message, content, reply_markup)

    def edit_message_reply_markup(self, chat_id, message_id, reply_markup=None):
        return _edit(self._editable(chat_id, message_id), {}, reply_markup)

    def delete_message(self, chat_id, message_id):
        self._message(chat_id, message_id, "delete").deleted = True
        return True

    def answer_callback_query(self, callback_query_id, text="", **_):
        tap = self._telegram.taps.get(callback_query_id)
        if tap is None or tap.answered or tap.expired:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        if len(text) > 200:
            raise bad_request("MESSAGE_TOO_LONG")
        tap.toast, tap.answered = text, True
        return True

    def send_chat_action(self, chat_id, action):
        self._chat(chat_id)
        if not rules.CHAT_ACTION.fullmatch(action):
            raise bad_request("wrong parameter action in request")
        return True

    def set_message_reaction(self, chat_id, message_id, reaction=(), **_):
        message = self._message(chat_id, message_id, "react")
        if not message.chat.may_react:
            raise bad_request("REACTION_INVALID")
        message.reactions = rules.checked_reactions(reaction)
        return True

    def _chat(self, chat_id):
        chat = self._telegram.chats.get(chat_id)
        if chat is None:
            raise bad_request("chat not found")
        if chat.blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if chat.kicked:
            raise ApiError(403, f"Forbidden: bot was kicked from the {chat.wire()['type']} chat")
        if chat.migrated_to:
            upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
            raise ApiError(400, upgraded, migrate_to_chat_id=chat.migrated_to)
        return chat

    def _message(self, chat_id, message_id, verb):
        message = self._chat(chat_id).find(message_id)
        if message is None:
            raise bad_request(f"message to {verb} not found")
        return message

    def _editable(self, chat_id, message_id):
        message = self._message(chat_id, message_id, "edit")
        if not message.from_bot:
            raise bad_request("message can't be edited")
        return message

    def _media(self, kind, upload_or_id, caption, parse_mode, **fields):
        upload = self._telegram.files.resolve(upload_or_id)
        rules.check_upload(kind, upload.data)
        extra = {kind: self._telegram.files.store(kind, upload, **fields)}
        file = {"kind": kind, "file": upload.data, "file_name": upload.name, "extra": extra}
        return file | _words(rules.checked_caption, caption, parse_mode)

    def _send(self, content, chat_id, reply_markup=None, reply_parameters=None, disable_notification=False, **more):
        chat = self._chat(chat_id)
        if (thread := more.get("message_thread_id")) and thread not in chat.topics:
            raise bad_request("message thread not found")
        if thread in chat.closed_topics:
            raise bad_request("TOPIC_CLOSED")
        if not chat.may_write:
            raise bad_request("not enough rights to send text messages to the chat")
        message = Message(chat, from_bot=True, silent=disable_notification, thread=thread, **content)
        _set_keyboard(message, rules.checked_keyboard(reply_markup))
        if reply_parameters:
            message.reply_to = chat.find(reply_parameters.get("message_id"))
            if message.reply_to is None and not reply_parameters.get("allow_sending_without_reply"):
                raise bad_request("message to be replied not found")
        return chat.add(message).wire()


def _words(check, source, parse_mode):
    parsed = check(source, parse_mode)
    return {"text": parsed.text.rstrip(), "html": source, "entities": parsed.entities}


def _set_keyboard(message, keyboard):
    message.buttons_ever_shown += [button for row in keyboard for button in row]
    message.keyboard = keyboard


def _edit(message, content, reply_markup):
    """An edit that names no keyboard removes the one that was there."""
    keyboard = rules.checked_keyboard(reply_markup)
    looks_new = any(content[name] != getattr(message, name) for name in content.keys() & {"text", "entities", "file"})
    if not looks_new and keyboard == message.keyboard:
        raise bad_request(NOT_MODIFIED)
    _set_keyboard(message, keyboard)
    vars(message).update(content, edits=message.edits + 1)
    if looks_new:
        message.chat.show(message, is_edit=True)
    return message.wire()
