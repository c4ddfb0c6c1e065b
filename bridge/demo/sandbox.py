"""A throw-away home in which the real Claude Code CLI runs with no account and nothing of the person's own."""

import json
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

API_KEY = "sk-ant-api03-mock-key-for-tests-00000000000000000000"

_LOCK_PATIENCE_SECONDS = 5


def bundled_claude() -> Path:
    """The CLI inside the Agent SDK's wheel, found without importing the SDK."""
    package = find_spec("claude_agent_sdk")
    if package and package.origin and (cli := Path(package.origin).parent / "_bundled" / "claude").is_file():
        return cli
    raise FileNotFoundError("The demo needs crewcall's demo extra, which scripts/run --demo installs.")


def claude_environment(folder: Path, model_url: str, trusted: Iterable[Path]) -> dict[str, str]:
    """Make `home`, `tmp` and `bin` in the folder, and return the whole environment for the CLI."""
    home, scratch, programs = folder / "home", folder / "tmp", folder / "bin"
    config_file = _config_file(folder)
    for needed in (config_file.parent, scratch, programs):
        needed.mkdir(mode=0o700, parents=True, exist_ok=True)
    _link_programs(programs)
    config = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []}}
    config_file.write_text(json.dumps(config), encoding="utf-8")
    for project in trusted:
        trust(folder, project)
    return {
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(config_file.parent),
        "PATH": f"{programs}:/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "TERM": "tmux-256color",
        "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        "TMPDIR": str(scratch),
        "CLAUDE_CODE_TMPDIR": str(scratch),
        "XDG_RUNTIME_DIR": str(scratch),
        "ANTHROPIC_API_KEY": API_KEY,
        "ANTHROPIC_BASE_URL": model_url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "DISABLE_INSTALLATION_CHECKS": "1",
    }


def trust(folder: Path, project: Path) -> None:
    """Spare a project the folder-trust question in the sandbox that was made in `folder`."""
    config_file = _config_file(folder)
    with _locked(config_file):
        config = json.loads(config_file.read_text(encoding="utf-8"))
        config.setdefault("projects", {}).setdefault(str(project.resolve()), {})["hasTrustDialogAccepted"] = True
        draft = config_file.with_suffix(".draft")
        draft.write_text(json.dumps(config), encoding="utf-8")
        draft.replace(config_file)


def _config_file(folder: Path) -> Path:
    return folder / "home" / ".claude" / ".claude.json"


def _link_programs(programs: Path) -> None:
    """Links keep the person's PATH, and their own `claude`, out of the sandbox wherever tmux and git live."""
    for name, target in {"claude": bundled_claude(), "tmux": shutil.which("tmux"), "git": shutil.which("git")}.items():
        if target and not (programs / name).is_symlink():
            (programs / name).symlink_to(target)


@contextmanager
def _locked(config_file: Path) -> Iterator[None]:
    """Running CLIs rewrite the file under this lock folder. One that was killed may leave it behind."""
    lock = config_file.with_name(config_file.name + ".lock")
    deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            lock.mkdir()
            break
        time.sleep(0.02)
    try:
        yield
    finally:
        shutil.rmtree(lock, ignore_errors=True)
