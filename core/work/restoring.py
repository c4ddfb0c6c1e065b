"""Writes earlier versions of files into a checkout, each one whole or not at all. The index is not touched."""

from collections.abc import Mapping
from pathlib import PurePath

from core.errors import ToolUnusable
from core.hosts.git import GIT_SECONDS, Git
from core.hosts.host import FileStatus
from core.hosts.programs import Ending
from core.work.snapshots import Changes, fill_index

_STAGING = ".crewcall-undo"
_AT_A_TIME = 200
_DELETE = 'for file do rm -f "./$file" || exit; rmdir -p "./${file%/*}" 2>/dev/null; done; :'
# A file is renamed into place, so it is never half there.
_MOVE = f"""while [ $# -gt 0 ]; do new={_STAGING}/files/$2
    {{ [ "$1" = - ] || chmod "$1" "$new"; }} && case $2 in */*) mkdir -p "./${{2%/*}}";; esac &&
    {{ [ ! -d "./$2" ] || rm "./$2"; }} && mv -f "$new" "./$2" || exit; shift 2
done"""


async def restore(git: Git, changes: Changes) -> None:
    """From each file's entry now to the wanted one. `git` is at the top. What has no room is passed over."""
    host, top, wanted = git.host, git.folder, {path: entry for path, (_, entry) in changes.items()}
    await host.remove(top / _STAGING)
    await host.make_folder(top / _STAGING, 0o700)
    try:
        await host.create(top / _STAGING / ".gitignore", "*\n")
        async with git.with_scratch_index(empty=True) as scratch:
            await fill_index(scratch, wanted)
            await scratch.run("checkout-index", "--all", f"--prefix={_STAGING}/files/")
        await _shell(git, _DELETE, [[path] for path, entry in wanted.items() if not entry])
        there = await host.statuses(top, [place for path in changes for place in (path, *_folders_of(path))])
        written = [path for path, (now, entry) in changes.items() if entry and _has_room(there, path, now)]
        await _shell(git, _MOVE, [[_mode(there.get(path), wanted[path]), path] for path in written])
    finally:
        await host.remove(top / _STAGING)


def _folders_of(path: str) -> list[str]:
    return [str(parent) for parent in PurePath(path).parents[:-1]]


def _has_room(there: Mapping[str, FileStatus], path: str, entry_now: str) -> bool:
    """Nothing is written through a link, or over something that was not expected there."""
    if any(folder in there and not there[folder].is_folder for folder in _folders_of(path)):
        return False
    return path not in there or bool(entry_now and not there[path].is_folder)


def _mode(status: FileStatus | None, entry: str) -> str:
    """A private file stays private. git knows only whether it can be run."""
    if not (status and status.is_file and entry.startswith("100")):
        return "-"
    return f"{status.mode & 0o666 | ((status.mode & 0o444) >> 2 if entry.startswith('100755') else 0):o}"


async def _shell(git: Git, script: str, arguments: list[list[str]]) -> None:
    for first in range(0, len(arguments), _AT_A_TIME):
        words = ["/bin/sh", "-c", script, "sh", *(w for one in arguments[first : first + _AT_A_TIME] for w in one)]
        if (done := await git.host.run(words, git.folder, seconds=GIT_SECONDS, ending=Ending.TERMINATED)).status:
            raise ToolUnusable("A file could not be written.", done.errors.strip()[-500:])
