"""Sends one request, and again after a wait where that may help."""

import asyncio
import json
import re
from collections.abc import Callable
from functools import cached_property
from ssl import SSLContext

import httpx
from httpx_sse import EventSource
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from core.glm.chat import ChatRequest, Completion
from core.glm.failures import UNREACHABLE, GlmBusy, GlmFailure, NoGlmKey, failure_for
from core.glm.settings import GlmSettings
from core.network import NETWORK_ERRORS

ATTEMPTS = 7
LONGEST_WAIT = 60
SILENT_SECONDS = 300
PROBE_SECONDS = 4
_TIMEOUT = httpx.Timeout(15, read=SILENT_SECONDS)


class GlmClient:
    def __init__(self, settings: GlmSettings, first_wait: float) -> None:
        self.settings = settings
        self._back_off = wait_exponential(first_wait, LONGEST_WAIT) + wait_random(0, first_wait)

    async def complete(
        self, request: ChatRequest, on_reasoning: Callable[[str], None], on_answer: Callable[[Completion], None]
    ) -> Completion:
        """Returns a whole answer. `on_answer` also gets each that is not whole, since it has cost tokens."""

        async def attempt() -> Completion:
            on_answer(completion := await self._send(request, on_reasoning))
            completion.require_success()
            return completion

        retrying = AsyncRetrying(
            retry=retry_if_exception_type(GlmBusy), stop=stop_after_attempt(ATTEMPTS), wait=self._wait, reraise=True
        )
        return await retrying(attempt)

    @cached_property
    def _certificates(self) -> SSLContext:
        """Loading them takes longer than a short request."""
        return httpx.create_ssl_context()

    def _wait(self, state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return max(self._back_off(state), min(error.retry_after, LONGEST_WAIT) if isinstance(error, GlmBusy) else 0)

    async def _send(self, request: ChatRequest, on_reasoning: Callable[[str], None]) -> Completion:
        if not (key := (self.settings.key or "").strip()):
            raise NoGlmKey
        if not re.fullmatch(r"[!-~]+", key):
            raise GlmFailure("The Z.ai key holds characters that no key has.", "Check Z_AI_API_KEY.")
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json", "Accept-Language": "en-US,en"}
        body = json.dumps(request.body())
        try:
            async with (
                asyncio.timeout(SILENT_SECONDS) as until_headers,
                httpx.AsyncClient(timeout=_TIMEOUT, verify=self._certificates) as client,
                client.stream("POST", self.settings.chat_url, content=body, headers=headers) as response,
            ):
                until_headers.reschedule(None)
                if response.status_code != 200:
                    raise await _refusal(response)
                return await _read(response, on_reasoning)
        except NETWORK_ERRORS as error:
            raise GlmBusy(UNREACHABLE, f"{type(error).__name__} at {self.settings.chat_url}.") from None


async def probe_glm(url: str, key: str, model: str) -> str | None:
    """Why GLM cannot be used, or None. The request has no messages, so no model runs: a good key earns a 400."""
    try:
        async with asyncio.timeout(2 * PROBE_SECONDS), httpx.AsyncClient(timeout=PROBE_SECONDS) as client:
            body = {"model": model, "messages": [], "max_tokens": 1}
            answer = await client.post(url, json=body, headers={"Authorization": f"Bearer {key}"})
    except (*NETWORK_ERRORS, UnicodeError):
        return "unreachable"
    if answer.status_code in (401, 403):
        return "key refused"
    if answer.status_code == 429 and "1113" in answer.text:
        return "no balance, or the key is for another endpoint"
    return None if answer.status_code in (200, 400, 422, 429) else f"HTTP {answer.status_code}"


async def _refusal(response: httpx.Response) -> GlmFailure:
    await response.aread()
    try:
        failure = failure_for(response.status_code, response.json())
    except ValueError:
        failure = failure_for(response.status_code, response.text[:200])
    if isinstance(failure, GlmBusy) and (seconds := response.headers.get("Retry-After", "")).isdecimal():
        failure.retry_after = float(seconds)
    return failure


async def _read(response: httpx.Response, on_reasoning: Callable[[str], None]) -> Completion:
    completion = Completion()
    try:
        if "text/event-stream" not in response.headers.get("Content-Type", ""):
            on_reasoning(completion.add(json.loads(await response.aread())))
            if completion.finish_reason is None:
                raise ValueError("Whole, but not an answer")
            return completion
        async for event in EventSource(response).aiter_sse():
            if event.data.strip() == "[DONE]":
                break
            if event.data:
                on_reasoning(completion.add(json.loads(event.data)))
    except httpx.HTTPError:
        pass  # It lacks its finish_reason, unless only the last line was lost.
    except (ValueError, TypeError, AttributeError, LookupError):
        raise GlmFailure("Z.ai's answer could not be read.", "Check that GLM5_API_ENDPOINT is the chat URL.") from None
    return completion
