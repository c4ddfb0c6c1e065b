"""The doctor's checks of the bot. One that does not apply finds nothing."""

import contextlib

from bridge.channels.telegram.access import Access
from bridge.home import database_path
from bridge.settings import Settings
from bridge.setup.bot_facts import bot_username, has_webhook
from bridge.setup.finding import Finding, failed, note, ok
from core.errors import CrewError
from core.store import Store


def check_token(settings: Settings) -> Finding:
    if settings.telegram_bot_token is None:
        return note("No bot token, so only the terminal works.", "Run `crewcall pair`, or set TELEGRAM_BOT_TOKEN.")
    return ok(f"The bot is @{bot_username(settings.telegram_bot_token.get_secret_value(), settings.telegram_api_url)}")


def check_webhook(settings: Settings) -> Finding | None:
    if settings.telegram_bot_token is None:
        return None
    try:
        is_set = has_webhook(settings.telegram_bot_token.get_secret_value(), settings.telegram_api_url)
    except CrewError:
        return note("Not checked: Telegram did not say.")
    if is_set:
        return note(
            "The bot has a webhook, so another program may be using it.",
            "`crewcall run` removes the webhook. To keep that program working, give crewcall a bot of its own.",
        )
    return ok("None is set")


def check_allowed_users(settings: Settings) -> Finding | None:
    if settings.telegram_bot_token is None:
        return None
    users = list(settings.telegram_allowed_users)
    if database_path(settings.home).exists():
        with contextlib.closing(Store(database_path(settings.home))) as store:
            users = Access(store, users).users()
    if not users:
        return failed("Nobody may use the bot.", "Run `crewcall pair`, or set TELEGRAM_ALLOWED_USERS.")
    return ok(", ".join(map(str, users)))
