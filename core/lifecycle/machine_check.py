"""Which other models and tools this machine can use. None of them is required."""

import io
from collections.abc import Collection
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from dotenv import dotenv_values

from core.glm.client import probe_glm
from core.glm.settings import GlmSettings
from core.hosts import Host

SECRETS_FILE = ".config/secrets/ai.env"
_GLM_HOSTS = ("z.ai", "bigmodel.cn")


@dataclass(frozen=True)
class Environment:
    glm_available: bool = False
    codex_available: bool = False
    gemini_available: bool = False
    zai_endpoint: str = ""
    glm_fault: str | None = "not checked yet"
    has_secrets_file: bool = False

    def with_installed(self, kinds: Collection[str]) -> "Environment":
        codex, gemini = self.codex_available or "codex" in kinds, self.gemini_available or "gemini" in kinds
        return replace(self, codex_available=codex, gemini_available=gemini)


async def check_environment(host: Host, glm: GlmSettings) -> Environment:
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


def _is_glm_host(url: str) -> bool:
    try:
        name = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return any(name == host or name.endswith(f".{host}") for host in _GLM_HOSTS)
