"""What the routes share."""

from bridge.channels.voice_notes import VoiceNotes
from bridge.channels.web.changes import Changes
from bridge.channels.web.chat import WebChat
from bridge.channels.web.credentials import Credentials
from bridge.channels.web.recordings import Recordings
from bridge.conversation.conversation import Conversation
from bridge.redaction import Redactor


class Site:
    def __init__(self, conversation: Conversation, chat: WebChat, voice_notes: VoiceNotes) -> None:
        ctx = conversation.ctx
        settings = ctx.settings
        assert settings.api_token, "the service makes a token before it serves"
        self.ctx = ctx
        self.crew = ctx.crew
        self.conversation = conversation
        self.chat = chat
        self.changes = Changes(ctx, conversation.background)
        self.credentials = Credentials(settings.api_token.get_secret_value())
        self.recordings = Recordings(settings.home, ctx.inbox)
        self.redactor = Redactor(settings.secrets)
        self.voice_notes = voice_notes
