"""Writes earlier versions of files into a checkout, each one whole or not at all. The index is not touched."""

from pathlib import Path, PurePath

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.git import GIT_SECONDS, Git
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
        written = [path for path, (now, entry) in changes.items() if entry and await _has_room(git, path, now)]
        await _shell(git, _MOVE, [[await _mode(host, top / path, wanted[path]), path] for path in written])
    finally:
        await host.remove(top / _STAGING)


async def _has_room(git: Git, path: str, entry_now: str) -> bool:
    """Nothing is written through a link, or over something that was not expected there."""
    for parent in PurePath(path).parents[:-1]:
        if (status := await git.host.status(git.folder / parent, follow_links=False)) and not status.is_folder:
            return False
    status = await git.host.status(git.folder / path, follow_links=False)
    return status is None or bool(entry_now and not status.is_folder)


async def _mode(host: Host, file: Path, entry: str) -> str:
    """A private file stays private. git knows only whether it can be run."""
    status = await host.status(file, follow_links=False)
    if not (status and status.is_file and entry.startswith("100")):
        return "-"
    return f"{status.mode & 0o666 | ((status.mode & 0o444) >> 2 if entry.startswith('100755') else 0):o}"


async def _shell(git: Git, script: str, arguments: list[list[str]]) -> None:
    for first in range(0, len(arguments), _AT_A_TIME):
        words = ["/bin/sh", "-c", script, "sh", *(w for one in arguments[first : first + _AT_A_TIME] for w in one)]
        if (done := await git.host.run(words, git.folder, seconds=GIT_SECONDS, ending=Ending.TERMINATED)).status:
            raise ToolUnusable("A file could not be written.", done.errors.strip()[-500:])
