"""`crewcall models`: fetch the models ahead of need."""

import click

from bridge.network import settle_network
from bridge.settings import load_settings
from bridge.speech.errors import SpeechError
from core.encoder import MODEL, download_encoder


@click.command()
def models() -> None:
    """Download the speech models and the sentence encoder now. After that they load with no network."""
    from bridge.speech.models import DEFAULT_VOICE, DEFAULT_WHISPER
    from bridge.speech.speaker import Speaker
    from bridge.speech.transcriber import Transcriber
    from core.hub import show_progress

    settings = load_settings()
    settle_network(settings)
    show_progress()
    try:
        Transcriber(settings.whisper_model, settings.language)
        click.echo(f"The Whisper model {settings.whisper_model or DEFAULT_WHISPER} is ready.")
        Speaker(settings.voice).speak("Ready.")
        click.echo(f"The voice {settings.voice or DEFAULT_VOICE} is ready.")
    except SpeechError as error:
        raise click.ClickException(str(error)) from error
    download_encoder()
    click.echo(f"The sentence encoder {MODEL} is ready.")
