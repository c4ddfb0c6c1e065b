"""Voice notes in and out, on this machine: Whisper transcribes them and a Piper voice speaks them."""
