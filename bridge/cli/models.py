"""`crewcall models`: fetch the speech models ahead of need."""

import click

from bridge.network import settle_network
from bridge.settings import load_settings
from bridge.speech.errors import SpeechError


@click.command()
def models() -> None:
    """Download the speech models now. After that they load with no network."""
    from bridge.speech.hub import show_progress
    from bridge.speech.recogniser import Recogniser
    from bridge.speech.voice import Voice
    from bridge.speech.voice_files import DEFAULT_VOICE
    from bridge.speech.whisper_files import DEFAULT_MODEL

    settings = load_settings()
    settle_network(settings)
    show_progress()
    try:
        Recogniser.load(settings.whisper_model, settings.language)
        click.echo(f"The Whisper model {settings.whisper_model or DEFAULT_MODEL} is ready.")
        Voice.load(settings.voice).speak("Ready.")
        click.echo(f"The voice {settings.voice or DEFAULT_VOICE} is ready.")
    except SpeechError as error:
        raise click.ClickException(str(error)) from error
