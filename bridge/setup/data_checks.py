"""The doctor's checks of crewcall's own settings and data. They create nothing."""

import contextlib
import difflib
import os
import shutil
import sys
from pathlib import Path

from bridge.env_file import OUR_NAME, read_env_file
from bridge.home import database_path, own_program, service_is_running
from bridge.settings import SETTING_NAMES, Settings
from bridge.setup.daemon.launchd import agent_file, privacy_warning
from bridge.setup.daemon.supervised import failure_file
from bridge.setup.daemon.systemd import unit_file
from bridge.setup.finding import Finding, failed, note, ok
from core.projects.registry import Projects, find_repositories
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
        return list(find_repositories(settings.project_roots))
    with contextlib.closing(Store(database_path(settings.home))) as store:
        return [project.path for project in Projects(store, settings.project_roots).all()]
