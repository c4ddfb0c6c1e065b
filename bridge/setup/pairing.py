"""Shows a one-time pairing code. It goes to standard output, and never through the log."""

import io
import shutil
import sys
import textwrap
from itertools import zip_longest

import click
import segno

from bridge.channels.telegram.access import PAIRING_SECONDS, Access
from bridge.env_file import SettingsError
from bridge.settings import Settings
from bridge.setup.bot_facts import TelegramUnreachable, TokenRefused, bot_username

# A pairing code is not broken over two lines.
_NARROWEST_COLUMN = 32


def show_pairing(settings: Settings, access: Access, remark: str = "") -> None:
    """With the words beside the QR code, it fits a terminal of 80 by 24 and leaves room for the prompt."""
    username = _username(settings)
    code = access.new_pairing_code()
    terms = f"It works once, for {PAIRING_SECONDS // 60} minutes. Whoever uses it can run commands on this machine."
    if not username:
        click.echo(f"To pair your phone, send your bot this message:\n  /start {code}\n{terms}\n{remark}".strip())
        return
    link = f"https://t.me/{username}?start={code}"
    rows = _qr_code(link)
    how = f"To pair your phone, {'scan this or ' if rows else ''}open the link below, then tap Start."
    words = "\n\n".join(filter(None, [how, f"Or send @{username} this message:\n/start {code}", terms, remark]))
    width = shutil.get_terminal_size().columns - len(rows[0]) - 2 if rows else 0
    if width < _NARROWEST_COLUMN:
        click.echo(words)
    beside = [] if width < _NARROWEST_COLUMN else ["", *_wrapped(words, width)]
    for row, line in zip_longest(rows, beside, fillvalue=""):
        # Without its own colours, the code would be a negative on a light terminal.
        drawn = click.style(row, fg="bright_white", bg="black") if row else " " * len(rows[0])
        click.echo(f"{drawn}  {line}".rstrip())
    click.echo(link)


def _wrapped(words: str, width: int) -> list[str]:
    return [
        line for given in words.splitlines() for line in textwrap.wrap(given, width, break_on_hyphens=False) or [""]
    ]


def _username(settings: Settings) -> str | None:
    """The code works without it, and the service may have a token that this command cannot see."""
    if settings.telegram_bot_token is None:
        click.echo(f"There is no link: TELEGRAM_BOT_TOKEN is not set here or in {settings.home / '.env'}.", err=True)
        return None
    try:
        return bot_username(settings.telegram_bot_token.get_secret_value(), settings.telegram_api_url)
    except TokenRefused as error:
        raise SettingsError(str(error)) from None
    except TelegramUnreachable as error:
        click.echo(f"There is no link: {error}", err=True)
        return None


def _qr_code(link: str) -> list[str]:
    if sys.stdout.encoding.lower() != "utf-8":
        return []
    drawing = io.StringIO()
    segno.make(link, error="L", micro=False).terminal(drawing, border=2, compact=True)
    return drawing.getvalue().splitlines()
