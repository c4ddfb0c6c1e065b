"""Which other models and tools this machine can use. None of them is required."""

import asyncio
import io
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx
from dotenv import dotenv_values

from core.hosts import Host
from core.network import NETWORK_ERRORS

SECRETS_FILE = ".config/secrets/ai.env"
PROBE_SECONDS = 4
_GLM_HOSTS = ("z.ai", "bigmodel.cn")


@dataclass(frozen=True)
class GlmAccess:
    key: str | None
    chat_url: str
    anthropic_url: str
    model: str


@dataclass(frozen=True)
class Environment:
    glm_available: bool = False
    codex_available: bool = False
    gemini_available: bool = False
    zai_endpoint: str = ""
    glm_fault: str | None = "not checked yet"
    has_secrets_file: bool = False


async def check_environment(host: Host, glm: GlmAccess) -> Environment:
    saved = await host.read_text(host.user_folder / SECRETS_FILE)
    in_file = dotenv_values(stream=io.StringIO(saved or ""))
    # The token and its address come from one place, or another service's token could be sent to Z.ai.
    login = in_file if in_file.get("ANTHROPIC_AUTH_TOKEN") else host.environment
    base_url = (login.get("ANTHROPIC_BASE_URL") or "").rstrip("/")
    fault: str | None = "no API key"
    endpoint = glm.anthropic_url
    if glm.key:
        fault = await probe_glm(glm.chat_url, glm.key, glm.model)
    elif token := login.get("ANTHROPIC_AUTH_TOKEN"):
        if base_url == glm.anthropic_url or _is_glm_host(base_url):
            endpoint, fault = base_url, await probe_glm(f"{base_url}/v1/messages", token, glm.model)
        else:
            fault = "ANTHROPIC_BASE_URL is not Z.ai"
    return Environment(
        glm_available=fault is None,
        codex_available=await host.which("codex") is not None,
        gemini_available=bool(host.environment.get("GEMINI_API_KEY") or in_file.get("GEMINI_API_KEY")),
        zai_endpoint=endpoint,
        glm_fault=fault,
        has_secrets_file=saved is not None,
    )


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


def _is_glm_host(url: str) -> bool:
    try:
        name = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return any(name == host or name.endswith(f".{host}") for host in _GLM_HOSTS)
