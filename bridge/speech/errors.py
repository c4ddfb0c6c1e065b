"""What can go wrong with speech. Each message is a plain sentence for the person."""

MAX_SECONDS = 600


class SpeechError(Exception):
    default_message = ""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or self.default_message)


class NothingHeard(SpeechError):
    default_message = "I caught nothing in that. Try again closer to the microphone, or type it."


class DamagedAudio(SpeechError):
    default_message = "I could not play that audio. Record it again, or type it."


class AudioTooLong(SpeechError):
    default_message = f"That is longer than {MAX_SECONDS // 60} minutes. Send it in shorter parts."


class NothingToSay(SpeechError):
    default_message = "There is nothing in that to say aloud."


class ModelUnavailable(SpeechError):
    pass
