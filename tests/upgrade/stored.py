"""A stored copy of all that the release left, for clones with no history. `python -m tests.upgrade.stored` records it.

Paths are stored as placeholders, and times are moved to the present when it is restored.
"""

import json
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from tests.rig.glm import FakeGlm
from tests.rig.rig import Rig
from tests.rig.telegram.chat import Message
from tests.upgrade.released import work_until_the_upgrade

FILE = Path(__file__).with_name("stored.json")
_TIME = re.compile(r"(?<![\w.-])\d{10}(?=\.\d|\W)")
_LEFT_OUT = re.compile(r"/\.git(/|$)|^data/(run|bin)/|\.(db|db-wal|db-shm|log|lock|backup)$|token")


def record(rig):
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        dump = [*database.iterdump(), f"PRAGMA user_version = {version};"]
    paths = (path for folder in (rig.home, rig.projects) for path in sorted(folder.rglob("*")) if path.is_file())
    names = [name for path in paths if not _LEFT_OUT.search(name := str(path.relative_to(rig.folder)))]
    stored = {
        "recorded_at": time.time(),
        "database": dump,
        "repositories": {project.name: _repository(rig, project) for project in sorted(rig.projects.iterdir())},
        "files": {name: (rig.folder / name).read_text() for name in names},
        "chat": [[message.from_bot, message.text, message.keyboard] for message in rig.phone.chat.messages],
        "next_update": rig.telegram.updates.next_id,
    }
    anywhere = json.dumps(stored, indent=1).replace(str(rig.folder), "{folder}")
    FILE.write_text(anywhere.replace(str(rig.folder).replace("/", "-"), "{flat folder}") + "\n")
    assert sys.prefix not in anywhere


def restore(rig):
    """As after a restart of the machine: its agents are gone."""
    content = FILE.read_text().replace("{folder}", str(rig.folder))
    recorded_at = json.loads(content)["recorded_at"]
    shift = int(time.time() - recorded_at)
    stored = json.loads(
        _TIME.sub(lambda at: str(int(at[0]) + shift * (abs(int(at[0]) - recorded_at) < 10**6)), content)
    )
    for name, repository in stored["repositories"].items():
        project = rig.projects / name
        rig.git(rig.projects, "init", "--initial-branch=main", name)
        history = repository["history"].encode()
        subprocess.run(["git", "fast-import", "--quiet"], cwd=project, input=history, env=rig.environment(), check=True)
        rig.git(project, "reset", "--hard")
        rig.trust(project)
        for folder, branch in repository["worktrees"]:
            rig.git(project, "worktree", "add", "--quiet", folder, branch)
    for name, text in stored["files"].items():
        (rig.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (rig.folder / name).write_text(text)
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database:
        database.executescript("\n".join(stored["database"]))
    for from_bot, text, keyboard in stored["chat"]:
        buttons = [button for row in keyboard for button in row]
        rig.phone.chat.add(Message(rig.phone.chat, from_bot, text=text, keyboard=keyboard, buttons_ever_shown=buttons))
    rig.phone.catch_up()
    rig.telegram.updates.next_id = stored["next_update"]


def _repository(rig, project):
    worktrees = re.findall(
        r"worktree (.+)\n.*\nbranch refs/heads/(.+)", rig.git(project, "worktree", "list", "--porcelain")
    )
    return {"history": rig.git(project, "fast-export", "--branches"), "worktrees": worktrees[1:]}


if __name__ == "__main__":
    with closing(Rig()) as rig, FakeGlm() as glm:
        work_until_the_upgrade(rig, glm)
        record(rig)
