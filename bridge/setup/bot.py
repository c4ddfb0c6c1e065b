"""Connects a Telegram bot: its token, and a one-time pairing code, which goes to standard output and never to the log.

Nothing here disturbs a service that is polling.
"""

import asyncio
import io
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Awaitable, Callable
from itertools import zip_longest
from typing import TypeVar

import click
import segno
from telegram import Bot
from telegram.error import InvalidToken, TelegramError

from bridge.channels.telegram.access import PAIRING_SECONDS, Access
from bridge.channels.telegram.bot import make_bot
from bridge.env_file import SettingsError, save_setting
from bridge.redaction import Redactor
from bridge.settings import BOT_TOKEN, Settings
from core.errors import CrewError

Answer = TypeVar("Answer")
# A pairing code is not broken over two lines.
_NARROWEST_COLUMN = 32


class TokenRefused(CrewError):
    pass


class TelegramUnreachable(CrewError):
    pass


def bot_username(token: str, api_url: str) -> str:
    return _ask(token, api_url, Bot.get_me).username or ""


def has_webhook(token: str, api_url: str) -> bool:
    return bool(_ask(token, api_url, Bot.get_webhook_info).url)


def _ask(token: str, api_url: str, call: Callable[[Bot], Awaitable[Answer]]) -> Answer:
    async def ask() -> Answer:
        bot = make_bot(token, api_url)
        async with bot.request:
            return await call(bot)

    try:
        return asyncio.run(ask())
    except InvalidToken:
        raise TokenRefused("Telegram refused the token.", "Copy TELEGRAM_BOT_TOKEN again from @BotFather.") from None
    # Something that is not Telegram, such as a hotel's login page, can answer with anything.
    except (TelegramError, LookupError, TypeError, AttributeError) as error:
        cause = Redactor([token]).clean(str(error))[:200].rstrip(". ")
        raise TelegramUnreachable(f"Telegram cannot be reached ({cause}).", _cure(cause)) from None


def _cure(cause: str) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        return "If a proxy opens TLS here, name its certificate in NODE_EXTRA_CA_CERTS or SSL_CERT_FILE."
    if "https_proxy" in os.environ:
        return "Check the network, the proxy in HTTPS_PROXY or ALL_PROXY, and TELEGRAM_API_URL."
    return "Check the network and TELEGRAM_API_URL."


def ask_for_token(settings: Settings) -> bool:
    """False if the person skipped it."""
    click.echo("crewcall talks to your phone through a Telegram bot of your own.")
    click.echo("To make one, send /newbot to https://t.me/BotFather, and copy the token that it gives you.")
    while typed := click.prompt("Bot token (hidden; Enter skips)", "", hide_input=True, show_default=False).strip():
        # People paste the whole of BotFather's sentence, or a line of a .env file.
        found = re.search(BOT_TOKEN, typed)
        if not found:
            click.echo("That is not a bot token, which is digits, a colon, then letters and digits.")
        elif _is_worth_saving(found[0], settings.telegram_api_url):
            save_setting(settings.home / ".env", "TELEGRAM_BOT_TOKEN", found[0])
            click.echo(f"Saved in {settings.home / '.env'}, which only you can read.\n")
            return True
    return False


def _is_worth_saving(token: str, api_url: str) -> bool:
    try:
        click.echo(f"Your bot is @{bot_username(token, api_url)}.")
    except TokenRefused:
        click.echo("Telegram refused that token. Copy it again from @BotFather.")
        return False
    except TelegramUnreachable as error:
        click.echo(error)
        return click.confirm("Save it unchecked?", default=False)
    return True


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
