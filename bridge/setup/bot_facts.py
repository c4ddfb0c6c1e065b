"""What Telegram says about a bot, asked outside the service. Nothing here disturbs a service that is polling."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram import Bot
from telegram.error import InvalidToken, TelegramError

from bridge.channels.telegram.bot import make_bot
from bridge.redaction import Redactor
from core.errors import CrewError

Answer = TypeVar("Answer")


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
