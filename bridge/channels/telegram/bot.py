"""The Bot API client, with its back-offs and flood limits."""

import asyncio
import time
import warnings
from collections.abc import Callable
from datetime import timedelta
from ssl import SSLContext
from typing import Any

import httpx
from socksio import SOCKSError
from telegram import Bot
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError, TimedOut
from telegram.request import HTTPXRequest, RequestData
from tenacity import AsyncRetrying, retry_if_exception, wait_exponential

from bridge.messages.chat import Chat

CHANNEL = "telegram"
CALL_SECONDS = 60
TRANSFER_SECONDS = 900
BURST = 3
GROUP_SHARE = 1 / 3
_MARGIN = 0.95


class _Request(HTTPXRequest):
    def __init__(self, on_answer: Callable[[], None], certificates: SSLContext, **timeouts: Any) -> None:
        super().__init__(connect_timeout=10, httpx_kwargs={"verify": certificates}, **timeouts)
        self._on_answer = on_answer

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *timeouts: Any, **named: Any
    ) -> tuple[int, bytes]:
        is_transfer = method == "GET" or (request_data is not None and request_data.contains_files)
        try:
            # httpx does not time a SOCKS proxy's greeting.
            async with asyncio.timeout(TRANSFER_SECONDS if is_transfer else CALL_SECONDS):
                status, content = await super().do_request(url, method, request_data, *timeouts, **named)
        except TimeoutError:
            raise TimedOut from httpx.ReadTimeout("No answer")
        except (SOCKSError, NetworkError) as error:
            if isinstance(fault := error.__cause__ or error, SOCKSError | httpx.ProxyError):
                # The sender goes by the cause: this request cannot have arrived.
                raise NetworkError(f"The proxy failed: {fault}") from httpx.ConnectError(str(fault))
            raise
        if status == 200:
            self._on_answer()
        return status, content


def make_bot(token: str, api_url: str, on_answer: Callable[[], None] = lambda: None) -> Bot:
    certificates = httpx.create_ssl_context()
    return Bot(
        token,
        base_url=f"{api_url}/bot",
        base_file_url=f"{api_url}/file/bot",
        request=_Request(on_answer, certificates, read_timeout=15, write_timeout=15, media_write_timeout=60),
        get_updates_request=_Request(on_answer, certificates),
    )


def retrying(*, unless: type[TelegramError] = BadRequest, **policy: Any) -> AsyncRetrying:
    """Repeats a call that Telegram fails. By default that is for ever, with pauses that grow to eight seconds."""
    is_passing = retry_if_exception(lambda error: isinstance(error, TelegramError) and not isinstance(error, unless))
    return AsyncRetrying(retry=is_passing, reraise=True, **{"wait": wait_exponential(0.25, max=8), **policy})


def chat_with_id(chat_id: int) -> Chat:
    return Chat(CHANNEL, str(chat_id))


class RateLimit:
    """A token bucket that keeps one chat within Telegram's flood limits."""

    def __init__(self, per_second: float, *, is_group: bool) -> None:
        self._rate = per_second * _MARGIN * (GROUP_SHARE if is_group else 1)
        self._full_at = 0.0

    def wait_needed(self, *, spare: int = 0) -> float:
        """`spare` calls are left for whatever matters more."""
        return max(self._full_at - time.monotonic() - (BURST - 1 - spare) / self._rate, 0)

    def spend(self) -> None:
        self._full_at = max(self._full_at, time.monotonic()) + 1 / self._rate

    def landed(self) -> None:
        """Telegram counts a call from when it arrives, which on a new or slow connection is well after it left."""
        self._full_at = max(self._full_at, time.monotonic() + 1 / self._rate)

    def pause(self, seconds: float) -> None:
        self._full_at = time.monotonic() + seconds + (BURST - 1) / self._rate


def seconds_to_wait(error: RetryAfter) -> float:
    with warnings.catch_warnings(action="ignore"):
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
