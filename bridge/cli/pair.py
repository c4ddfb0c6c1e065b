import contextlib
import sys

import click

from bridge.channels.telegram.access import Access
from bridge.home import database_path, service_is_running
from bridge.network import settle_network
from bridge.settings import Settings, load_settings
from bridge.setup.bot_token import ask_for_token
from bridge.setup.pairing import show_pairing
from core.store import Store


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
