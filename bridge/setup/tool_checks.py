"""The doctor's checks of the programs and models that crewcall uses."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from bridge.assembly import crew_options, local_host
from bridge.settings import Settings
from bridge.setup.daemon.awake import Hold
from bridge.setup.finding import Finding, failed, note, ok
from bridge.speech.errors import ModelUnavailable
from core.errors import CrewError
from core.hosts.versions import require_git, require_tmux
from core.kinds.claude.installation import Installation
from core.lifecycle.environment import check_environment


async def missing_tools(settings: Settings) -> list[CrewError]:
    """What stands in the way of a first agent."""
    host = local_host(settings)
    checks = (require_git(host), require_tmux(host), Installation(host, settings.claude_command).require_claude())
    return [found for found in await asyncio.gather(*checks, return_exceptions=True) if isinstance(found, CrewError)]


def check_git(settings: Settings) -> Finding:
    return ok(asyncio.run(require_git(local_host(settings))))


def check_tmux(settings: Settings) -> Finding:
    return ok(asyncio.run(require_tmux(local_host(settings))))


def check_claude(settings: Settings) -> Finding:
    installation = Installation(local_host(settings), settings.claude_command)
    version = asyncio.run(installation.require_claude())
    # Not the working directory, whose own Claude Code settings the person may not trust.
    asyncio.run(installation.require_login(Path("/")))
    return ok(f"{version}, logged in, at {asyncio.run(installation.command())[0]}")


def check_whisper(settings: Settings) -> Finding:
    from bridge.speech.models import DEFAULT_WHISPER, whisper_is_cached

    return _check_cached(settings.whisper_model or DEFAULT_WHISPER, lambda: whisper_is_cached(settings.whisper_model))


def check_voice(settings: Settings) -> Finding:
    from bridge.speech.models import DEFAULT_VOICE, voice_is_cached

    return _check_cached(settings.voice or DEFAULT_VOICE, lambda: voice_is_cached(settings.voice))


def check_other_models(settings: Settings) -> Finding:
    found = asyncio.run(check_environment(local_host(settings), crew_options(settings).glm))
    glm = "available" if found.glm_available else found.glm_fault
    codex = "available" if found.codex_available else "not installed"
    gemini = "available" if found.gemini_available else "no API key"
    return note(f"GLM: {glm}. Codex: {codex}. Gemini: {gemini}. None is required.")


def check_sleep(settings: Settings) -> Finding:
    if not settings.keep_awake:
        return ok("Not held off, since CREWCALL_KEEP_AWAKE is false")
    hold = Hold(local_host(settings))
    refusal = asyncio.run(hold.take())
    hold.release()
    if refusal:
        return note(f"It cannot be held off: {refusal}.", "If this machine sleeps, turn that off while agents work.")
    return ok("Held off while agents are live")


def _check_cached(name: str, is_cached: Callable[[], bool]) -> Finding:
    try:
        if is_cached():
            return ok(f"{name} is on this machine")
    except ModelUnavailable as error:
        return failed(f"{name} cannot be used.", str(error))
    return note(f"{name} is not downloaded yet.", "The service fetches it when needed; `crewcall models` does now.")
