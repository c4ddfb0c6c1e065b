"""The doctor's checks. Each is a function of the settings that creates nothing, and returns None if it does not apply.

A CrewError that one raises is a failure with its cure.
"""

import asyncio
import contextlib
import difflib
import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from bridge.assembly import crew_options, local_host
from bridge.channels.telegram.access import Access
from bridge.env_file import OUR_NAME, read_env_file
from bridge.home import database_path, own_program, service_is_running
from bridge.keep_awake import Hold
from bridge.settings import SETTING_NAMES, Settings
from bridge.setup.bot import bot_username, has_webhook
from bridge.setup.findings import Finding, failed, note, ok
from bridge.setup.hosts import examine_host
from bridge.setup.repositories import current_projects
from bridge.setup.service_managers import agent_file, failure_file, privacy_warning, unit_file
from bridge.speech.errors import ModelUnavailable
from core.errors import CrewError
from core.hosts import LOCAL, Tmux
from core.hosts.local import LocalHost
from core.hosts.versions import require_git, require_tmux
from core.kinds.kind import AgentKind
from core.kinds.kinds import Kinds
from core.kinds.registry import make_kinds
from core.landing.forge import INSTALL_GH
from core.lifecycle.machine_check import check_environment
from core.machines.records import HostRecord, HostRecords
from core.projects import Project, Projects
from core.projects.registry import find_repositories
from core.store import Store

_LEAST_FREE_BYTES = 200_000_000
_ALLOW_ON_MACOS = "Allow your terminal in System Settings, Privacy & Security, Files & Folders, or move the project."


def check_settings(settings: Settings) -> Finding:
    files = {path: read_env_file(path) for path in (Path(".env").absolute(), settings.home / ".env")}
    for place, values in {"the environment": os.environ, **{str(path): files[path] for path in files}}.items():
        for name in filter(OUR_NAME.fullmatch, values):
            if name.upper() not in SETTING_NAMES and (meant := difflib.get_close_matches(name, SETTING_NAMES, 1, 0.85)):
                return note(f"{name}, in {place}, is not a setting.", f"Did you mean {meant[0]}?")
    for path, values in files.items():
        if set(settings.secrets) & set(values.values()) and path.stat().st_mode & 0o044:
            return note(f"Other users may be able to read the secrets in {path}.", "Give it mode 600, with chmod.")
    return ok(f"Read from {', '.join(['the environment', *(str(path) for path in files if files[path])])}")


def check_home(settings: Settings) -> Finding:
    nearest = next(folder for folder in (settings.home, *settings.home.parents) if os.access(folder, os.F_OK))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        return failed(f"{nearest} is not a folder that you can write to.", "Make it so, or set CREWCALL_HOME.")
    free = shutil.disk_usage(nearest).free
    if free < _LEAST_FREE_BYTES:
        return failed(f"Only {free / 1e6:.0f} MB is free for {settings.home}.", "Free some space on that disk.")
    return ok(f"{settings.home}, with {free / 1e9:.1f} GB free")


def check_database(settings: Settings) -> Finding:
    path = database_path(settings.home)
    if not path.exists():
        return ok("None yet: the first run makes it")
    with contextlib.closing(Store(path)) as store:
        if store.all("PRAGMA quick_check")[0][0] != "ok":
            return failed(f"{path} is damaged.", "Restart the service, which rebuilds it.")
    return ok(str(path))


def check_projects(settings: Settings) -> Finding:
    if missing := [str(root) for root in settings.project_roots if not root.is_dir()]:
        return failed(f"There is no folder {', '.join(missing)}.", "Correct CREWCALL_PROJECT_ROOTS.")
    folders = _project_folders(settings)
    if gone := [str(folder) for folder in folders if not folder.is_dir()]:
        return failed(f"Gone: {', '.join(gone)}.", "Put the folder back, or run `crewcall project remove PATH`.")
    for folder in (*settings.project_roots, *folders):
        try:
            os.scandir(folder).close()
        except PermissionError as error:
            cure = _ALLOW_ON_MACOS if sys.platform == "darwin" else "Check its owner and permissions."
            return failed(f"{folder} cannot be read: {error.strerror}.", cure)
    if not folders and any(other_hosts(settings).values()):
        return ok("None on this machine")
    if not folders:
        return note("There are none yet.", "Add one with `crewcall project add PATH`.")
    return ok(f"{len(folders)}, with no folder missing")


def check_service(settings: Settings) -> Finding:
    if service_is_running(settings.home):
        return ok("Running")
    if not (agent_file() if sys.platform == "darwin" else unit_file()).exists():
        return note("Not running.", "Start it with `crewcall run`.")
    again = "`crewcall service install` starts it again."
    if failure_file(settings.home).exists():
        why = failure_file(settings.home).read_text(encoding="utf-8", errors="replace")
        return failed(f"It stopped: {why}", f"Once that is cured, {again}")
    return note("Installed, but not running.", again)


def check_folder_access(settings: Settings) -> Finding | None:
    is_service = sys.platform == "darwin" and agent_file().exists()
    return note(*warning) if is_service and (warning := privacy_warning(folders_used(settings))) else None


def folders_used(settings: Settings) -> list[Path]:
    return [own_program(), Path(__file__), settings.home, *settings.project_roots, *_project_folders(settings)]


def _project_folders(settings: Settings) -> list[Path]:
    if not database_path(settings.home).exists():
        return asyncio.run(find_repositories(LocalHost(os.environ), settings.project_roots))
    with contextlib.closing(Store(database_path(settings.home))) as store:
        return [project.path for project in current_projects(store, settings).on(LOCAL)]


async def missing_tools(settings: Settings) -> list[CrewError]:
    """What stands in the way of a first agent."""
    host = local_host(settings)
    kinds = await _kinds(settings)
    if not kinds.installed and other_hosts(settings):
        return []
    checks = (
        require_git(host),
        require_tmux(host),
        kinds.require_any() if kinds.installed else kinds.default.examine(),
    )
    found = await asyncio.gather(*checks, return_exceptions=True)
    return list({fault.cause: fault for fault in found if isinstance(fault, CrewError)}.values())


def check_git(settings: Settings) -> Finding:
    return ok(asyncio.run(require_git(local_host(settings))))


def check_gh(settings: Settings) -> Finding:
    if (program := asyncio.run(local_host(settings).which("gh"))) is None:
        return note("Not installed, so a pull request is left for you to open by a link.", INSTALL_GH)
    return ok(f"At {program}. It opens pull requests, once you have run `gh auth login`")


def check_tmux(settings: Settings) -> Finding:
    return ok(asyncio.run(require_tmux(local_host(settings))))


def check_kind(kind: AgentKind, is_default: bool, settings: Settings) -> Finding:
    try:
        found = asyncio.run(kind.examine())
    except CrewError as error:
        return (failed if is_default else note)(error.cause, error.cure)
    return note(f"{found}.", kind.caveat) if kind.caveat else ok(found)


async def _kinds(settings: Settings) -> Kinds:
    folder = settings.home / "run"
    kinds = make_kinds(Tmux(local_host(settings)), folder, crew_options(settings).kinds)
    await kinds.refresh()
    return kinds


def check_whisper(settings: Settings) -> Finding:
    from bridge.speech.models import DEFAULT_WHISPER, whisper_is_cached

    return _check_cached(settings.whisper_model or DEFAULT_WHISPER, lambda: whisper_is_cached(settings.whisper_model))


def check_voice(settings: Settings) -> Finding:
    from bridge.speech.models import DEFAULT_VOICE, voice_is_cached

    return _check_cached(settings.voice or DEFAULT_VOICE, lambda: voice_is_cached(settings.voice))


def check_other_models(settings: Settings) -> Finding:
    found = asyncio.run(check_environment(local_host(settings), crew_options(settings).glm))
    glm = "available" if found.glm_available else found.glm_fault
    return note(f"GLM: {glm}. It is not required.")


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


Check = Callable[[Settings], Finding | None]

_FIRST_CHECKS: tuple[tuple[str, Check], ...] = (
    ("Settings", check_settings),
    ("Home folder", check_home),
    ("Database", check_database),
    ("git", check_git),
    ("gh", check_gh),
    ("tmux", check_tmux),
)
_LAST_CHECKS: tuple[tuple[str, Check], ...] = (
    ("Telegram", check_token),
    ("Webhook", check_webhook),
    ("Allowed users", check_allowed_users),
    ("Speech model", check_whisper),
    ("Voice", check_voice),
    ("Projects", check_projects),
    ("Other models", check_other_models),
    ("Sleep", check_sleep),
    ("Folder access", check_folder_access),
    ("Service", check_service),
)


def examine(settings: Settings) -> Iterator[tuple[str, Finding]]:
    """The hosts are asked meanwhile, side by side, and each is shown as it answers."""
    kinds, hosts = asyncio.run(_kinds(settings)), other_hosts(settings)
    # Where agents can run elsewhere, this machine need have no program of its own.
    needed = kinds.default if kinds.installed or not hosts else None
    of_kinds: list[tuple[str, Check]] = [(kind.title, partial(check_kind, kind, kind is needed)) for kind in kinds]
    with ThreadPoolExecutor(len(hosts) or 1) as threads:
        asked = [threads.submit(asyncio.run, examine_host(settings, *host)) for host in hosts.items()]
        for subject, check in (*_FIRST_CHECKS, *of_kinds, *_LAST_CHECKS):
            if finding := _attempt(check, settings):
                yield subject, finding
        for answered in as_completed(asked):
            yield from ((f"Host {name}", finding) for name, finding in answered.result())


def other_hosts(settings: Settings) -> dict[HostRecord, list[Project]]:
    """With their projects. None if the database cannot be read, which has a check of its own."""
    with contextlib.suppress(CrewError, sqlite3.Error, OSError):
        if database_path(settings.home).exists():
            with contextlib.closing(Store(database_path(settings.home))) as store:
                return {record: Projects(store).on(record.name) for record in HostRecords(store).listed()}
    return {}


def _attempt(check: Check, settings: Settings) -> Finding | None:
    try:
        return check(settings)
    except CrewError as error:
        return failed(error.cause, error.cure or "Run it yourself, to see why.")
    except sqlite3.Error as error:
        return failed(f"The database cannot be read: {error}.", "If it is damaged, move it aside to start afresh.")
    except OSError as error:
        return failed(f"{error}.", "Check that path, and its permissions.")
