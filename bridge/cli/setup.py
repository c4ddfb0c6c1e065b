"""The subcommands that get a machine ready."""

import contextlib
import sys

import click

from bridge.channels.telegram.access import Access
from bridge.home import database_path, service_is_running
from bridge.network import settle_network
from bridge.redaction import Redactor
from bridge.settings import Settings, load_settings
from bridge.setup.bot import ask_for_token, show_pairing
from bridge.setup.doctor import examine
from bridge.setup.findings import Verdict, show_finding
from bridge.speech.errors import SpeechError
from core.encoder import MODEL, download_encoder
from core.store import Store


@click.command()
def doctor() -> None:
    """Check everything, and name the cure for each failure.

    Exit status: 0 if nothing failed, 1 if something did, 2 if a setting is wrong.
    """
    settings = load_settings(working_directory=True)
    settle_network(settings)
    redactor = Redactor(settings.secrets)
    failures = []
    for subject, finding in examine(settings):
        show_finding(subject, finding, redactor)
        if finding.verdict is Verdict.FAILED:
            failures.append(subject)
    click.echo(f"\nTo cure: {', '.join(dict.fromkeys(failures))}." if failures else "\nNothing failed.")
    if failures:
        raise SystemExit(1)


@click.command()
@click.option("--list", "list_users", is_flag=True, help="Print who may use the bot.")
@click.option("--remove", type=int, metavar="USER_ID", help="Shut a paired user out, at once.")
def pair(list_users: bool, remove: int | None) -> None:
    """Show a one-time link that lets a Telegram user in. The service may be up or down."""
    if list_users and remove is not None:
        raise click.UsageError("Give either --list or --remove.")
    settings = load_settings()
    with contextlib.closing(Store(database_path(settings.home))) as store:
        access = Access(store, settings.telegram_allowed_users)
        if list_users:
            _list(settings, access)
        elif remove is not None:
            _remove(settings, access, remove)
        else:
            _invite(settings, access)


def _invite(settings: Settings, access: Access) -> None:
    settle_network(settings)
    is_new_bot = (
        not settings.telegram_bot_token and sys.stdin.isatty() and sys.stdout.isatty() and ask_for_token(settings)
    )
    show_pairing(load_settings() if is_new_bot else settings, access)
    if not service_is_running(settings.home):
        click.echo("The bot answers once `crewcall run` is running.")
    elif is_new_bot:
        click.echo("Restart `crewcall run` first, so that it has the token. Agents keep running.")


def _list(settings: Settings, access: Access) -> None:
    for user in access.users():
        click.echo(f"{user}\t{'TELEGRAM_ALLOWED_USERS' if user in settings.telegram_allowed_users else 'paired'}")
    if not access.users():
        click.echo("Nobody may use the bot yet. Run `crewcall pair`.", err=True)


def _remove(settings: Settings, access: Access, user: int) -> None:
    was_paired = access.unpair(user)
    if user in settings.telegram_allowed_users:
        raise click.ClickException(f"{user} is in TELEGRAM_ALLOWED_USERS. Take it out there, and restart the service.")
    if not was_paired:
        raise click.ClickException(f"{user} is not paired. `crewcall pair --list` shows who is.")
    click.echo(f"Removed {user}")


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
