"""The private settings that point one Claude Code at Z.ai."""

import json
import re
from pathlib import Path
from typing import Any

from core.glm.settings import GlmSettings
from core.hosts import Host
from core.kinds.claude.sessions import configuration_folder

# Claude Code adds such variables with most releases, so they are known by the words in their names.
_ROUTING = re.compile(
    r"ANTHROPIC_\w+|AWS_BEARER_TOKEN_BEDROCK|CLAUDE_CODE_USE_\w+|_?CLAUDE_(\w+_)?"
    r"(MODELS?|PROVIDER|GATEWAY|HOST|URL|O?AUTH|TOKEN|API_KEY|ORGANIZATION|HEADERS|EXTRA_BODY)(_\w+)?"
)
# Emptied even where nothing sets them yet: Claude Code reads its settings again when they change.
_ALWAYS_EMPTIED = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_CUSTOM_HEADERS",
    "CLAUDE_CODE_OAUTH_TOKEN",
    *(
        f"CLAUDE_CODE_USE_{provider}"
        for provider in ("ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "BEDROCK", "FOUNDRY", "GATEWAY", "MANTLE", "VERTEX")
    ),
)
_MODEL_VARIABLES = (
    "ANTHROPIC_MODEL",
    "ANTHROPIC_SMALL_FAST_MODEL",
    "CLAUDE_CODE_SUBAGENT_MODEL",
    *(f"ANTHROPIC_DEFAULT_{family}_MODEL" for family in ("FABLE", "OPUS", "SONNET", "HAIKU")),
)


def chooses_model_or_login(name: str) -> bool:
    """Such a variable could send the person's login to Z.ai, or the conversation somewhere else."""
    return _ROUTING.fullmatch(name) is not None and not re.search("_(DISABLE|PROXY)_", name)


async def settings_for_glm(glm: GlmSettings, host: Host, folder: Path) -> dict[str, Any]:
    """They outrank the person's own settings, which can set variables too."""
    emptied = (*_ALWAYS_EMPTIED, *filter(chooses_model_or_login, await _set_in_settings(host, folder)))
    login = {"ANTHROPIC_AUTH_TOKEN": glm.key, "ANTHROPIC_BASE_URL": glm.anthropic_url, "API_TIMEOUT_MS": "3000000"}
    overridden = dict.fromkeys(emptied, "") | dict.fromkeys(_MODEL_VARIABLES, glm.model)
    return {"env": overridden | login, "apiKeyHelper": ""}


async def _set_in_settings(host: Host, folder: Path) -> list[str]:
    names: list[str] = []
    own = configuration_folder(host)
    in_projects = (
        above / ".claude" / name
        for above in (folder, *folder.parents)
        for name in ("settings.json", "settings.local.json")
    )
    for path in (own / "settings.json", own / ".claude.json", host.user_folder / ".claude.json", *in_projects):
        try:
            names += json.loads(await host.read_text(path) or "{}")["env"].keys()
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
    return names
