"""A conversation's mode and model. Neither is saved in the person's configuration."""

import re

from core.errors import Refused
from core.kinds.codex.rpc import Json
from core.kinds.codex.server import AppServer, Thread
from core.kinds.kind import Mode

SWITCHABLE = (Mode.DEFAULT, Mode.ACCEPT_EDITS, Mode.PLAN)
# The sandbox, when it asks to leave that, and who is asked.
_POLICIES: dict[str, tuple[str, str, str]] = {
    Mode.DEFAULT: ("read-only", "on-request", "user"),
    Mode.PLAN: ("read-only", "on-request", "user"),
    Mode.ACCEPT_EDITS: ("workspace-write", "on-request", "user"),
    Mode.AUTO: ("workspace-write", "on-request", "auto_review"),
    Mode.BYPASS: ("danger-full-access", "never", "user"),
    Mode.DONT_ASK: ("read-only", "never", "user"),
}
_SANDBOXES = {"read-only": "readOnly", "workspace-write": "workspaceWrite", "danger-full-access": "dangerFullAccess"}


def launch_settings(mode: str | None) -> list[str]:
    """With no mode, the person's own configuration decides."""
    names = ("sandbox_mode", "approval_policy", "approvals_reviewer")
    policy = _POLICIES.get(mode, _POLICIES[Mode.DEFAULT]) if mode else ()
    return [f'{name}="{value}"' for name, value in zip(names, policy, strict=False)]


def mode_of(settings: Json) -> Mode:
    sandbox, asks = settings["sandboxPolicy"]["type"], settings["approvalPolicy"] != "never"
    if (settings.get("collaborationMode") or {}).get("mode") == "plan":
        return Mode.PLAN
    if sandbox == "readOnly":
        return Mode.DEFAULT if asks else Mode.DONT_ASK
    if sandbox == "workspaceWrite":
        return Mode.ACCEPT_EDITS if settings["approvalsReviewer"] == "user" else Mode.AUTO
    return Mode.BYPASS


async def switch_mode(server: AppServer, thread: Thread, mode: Mode) -> None:
    sandbox, asks, reviewer = _POLICIES[mode]
    kept = (thread.settings.get("collaborationMode") or {}).get("settings") or {}
    style = {"model": thread.settings["model"], "reasoning_effort": kept.get("reasoning_effort")}
    await _update(
        server,
        thread,
        sandboxPolicy={"type": _SANDBOXES[sandbox]},
        approvalPolicy=asks,
        approvalsReviewer=reviewer,
        collaborationMode={"mode": "plan" if mode is Mode.PLAN else "default", "settings": style},
    )


async def switch_model(server: AppServer, thread: Thread, agent: str, wanted: str) -> str:
    models = [one for one in (await server.call("model/list", limit=100))["data"] if not one["hidden"]]
    words = _words(wanted)
    fitting = [one for one in models if words and words <= _words(f"{one['model']} {one['displayName']}")]
    if wanted.casefold() == "default":
        fitting = [one for one in models if one["isDefault"]]
    if not fitting:
        names = ", ".join(one["displayName"] for one in models)
        raise Refused(f"{agent} has no such model.", f"There are: {names or 'none on offer'}.")
    # The newest comes first, unless one is named in full.
    model = min(fitting, key=lambda one: _words(one["model"]) - {"gpt"} != words - {"gpt"})
    await _update(server, thread, model=model["model"])
    return str(model["displayName"])


async def _update(server: AppServer, thread: Thread, **settings: object) -> None:
    before = thread.settings
    await server.call("thread/settings/update", threadId=thread.id, **settings)
    # No notification follows if nothing has changed.
    await server.until(lambda: thread.settings is not before or not thread.is_followed, 0.5)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+|\d+(?:\.\d+)*", name.casefold()))
