"""The half of `SshHost` that looks at and changes files."""

import asyncio
import contextlib
import errno
import os
import random
import re
import secrets
import stat
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from core.errors import OutOfReach
from core.files import as_bytes
from core.hosts.host import DiskSpace, FileStatus, Host
from core.hosts.ssh import patterns, transfers
from core.hosts.ssh.link import MOST_AT_ONCE, Answer, Link, Manner, read_time
from core.hosts.ssh.shell import place, quote

_TAKEN = 3
_LOOKED_AT_ONCE = 500
# GNU's and BusyBox's stat give the fraction of a second only within a date.
_SEEN = re.compile(rb"(\d+) (\w+) (-?\d+)(?: \S+ [\d:]+)?(\.\d+)?(?: [+-]\d+)? \./(.*)\n", re.DOTALL)
_LOCK_RETRY_SECONDS = 0.05
_REASONS = {
    **{os.strerror(number): number for number in errno.errorcode},
    # The words of dash and BusyBox.
    "Directory nonexistent": errno.ENOENT,
    "nonexistent directory": errno.ENOENT,
    "I/O error": errno.ENOSPC,
}
_DISK = re.compile(rb"\s\d+\s+\d+\s+(-?\d{1,18})\s+\S+\s+(/.*)\n?", re.DOTALL)


class RemoteFiles(Host):
    @abstractmethod
    async def _link(self) -> Link: ...

    @abstractmethod
    def _only_over(self, link: Link) -> contextlib.AbstractContextManager[None]: ...

    async def status(self, path: Path, *, follow_links: bool = True) -> FileStatus | None:
        link = await self._link()
        if "\0" in str(path):
            return None
        look = f"is_there {place(path)} && look_at {'-L' if follow_links else ''} {place(path)}"
        if (answer := await link.ask(f'{look} && echo "$size $mode $stamp"')).status:
            return None
        with link.reading():
            size, sort, stamp = answer.body.split()
            return _status(link, size, sort, stamp)

    async def statuses(self, folder: Path, paths: Iterable[str]) -> dict[str, FileStatus]:
        link, wanted, found = await self._link(), [path for path in dict.fromkeys(paths) if "\0" not in path], {}
        for first in range(0, len(wanted), _LOOKED_AT_ONCE):
            names = quote(*(f"./{path}" for path in wanted[first : first + _LOOKED_AT_ONCE]))
            answer = await link.ask(f'cd {place(folder)} && look_at_all {names}; printf %s "$divider"', "aside")
            with link.reading():
                for entry in answer.body.split(link.divider.encode())[1:-1]:
                    if (seen := _SEEN.fullmatch(entry)) is None:
                        raise ValueError
                    found[os.fsdecode(seen[5])] = _status(link, seen[1], seen[2], seen[3] + (seen[4] or b""))
        return {path: found[path] for path in wanted if path in found}

    async def real_path(self, path: Path) -> Path:
        link = await self._link()
        answer = await link.ask(f"resolve {place(path)}")
        with link.reading():
            return Path(os.path.normpath(read_path(answer.body)))

    async def files_in(self, folder: Path, pattern: str = "*") -> list[Path]:
        link = await self._link()
        answer = await link.ask(f"cd -P {place(folder)} || exit; {patterns.listing(pattern)}", "aside")
        return await asyncio.to_thread(lambda: sorted(folder / one for one in patterns.matches(pattern, answer.body)))

    async def links_under(self, folder: Path) -> list[Path]:
        link = await self._link()
        script = f"""[ -e {place(folder)} ] || exit 0
            exec 3>&1; errors=$({{ cd -P {place(folder)} && find . -type l -exec printf %s// {{}} +; }} 2>&1 >&3)
            printf %s "$divider$errors" """
        listed, _, errors = (await link.ask(script, "aside")).body.partition(link.divider.encode())
        # Someone may remove a folder while we look.
        if errors and not isinstance(error := _error(errors, folder, errno.EACCES), FileNotFoundError):
            raise error
        return sorted(folder / one for one in patterns.matches("**/*", listed))

    async def read(self, path: Path, size: int, offset: int = 0) -> bytes | None:
        link = await self._link()
        if "\0" in str(path):
            return None

        def reading(most: int) -> str:
            cut = f"tail -c +{offset + 1} {place(path)} | head -c {most}" if offset else f"head -c {most} {place(path)}"
            return f"[ -f {place(path)} ] && [ -r {place(path)} ] && {cut if most else 'true'}"

        if (answer := await link.ask(reading(min(size, MOST_AT_ONCE + 1)))).status:
            return None
        if size > len(answer.body) > MOST_AT_ONCE:
            return await transfers.fetch(link, reading(size), size)
        return answer.body[:size]

    async def write(self, path: Path, content: str | bytes, mode: int = 0o600) -> None:
        await self._put(path, as_bytes(content), replacing(path, mode) + " ", "")

    async def create(self, path: Path, content: str, mode: int = 0o666) -> bool:
        mode &= ~(await self._link()).umask
        check = f"! is_there {place(path)} || exit {_TAKEN}"
        opening = (
            f"{check}; umask {~mode & 0o777:03o}; set -C; command exec 3>{place(path)} || {{ {check}; exit 1; }}; "
        )
        finish = f" >&3 && chmod {mode:o} {place(path)}" if mode & 0o111 else " >&3"
        return (await self._put(path, as_bytes(content), opening, finish)).status == 0

    async def append(self, path: Path, content: str | bytes) -> None:
        encoded = as_bytes(content, "replace")
        parent = place(path.parent)
        await self._put(path, encoded, f"[ -d {parent} ] || mkdir -p {parent} || exit 1; ", f" >>{place(path)}")

    async def copy(self, source: Path, target: Path) -> None:
        with contextlib.suppress(FileNotFoundError):
            await change(await self._link(), target, f"cp -p {place(source, target)}", "aside")

    async def link(self, path: Path, target: Path) -> None:
        script = f"! is_there {place(path)} || fail 'File exists'; ln -s -- {quote(str(target))} {place(path)}"
        await change(await self._link(), path, script)

    async def make_folder(self, path: Path, mode: int = 0o777) -> None:
        link = await self._link()
        await change(link, path, f"[ -d {place(path)} ] || mkdir -p -m {mode & ~link.umask:o} {place(path)}")

    async def remove(self, *paths: Path) -> None:
        link = await self._link()
        if paths:
            script = f"""for one in {place(*paths)}; do
                if [ -d "$one" ] && [ ! -L "$one" ]; then rm -rf "$one" 2>/dev/null; else rm -f "$one" || exit; fi
            done; true"""
            await change(link, paths[0], script, "aside")

    @contextlib.asynccontextmanager
    async def scratch_folder(self) -> AsyncIterator[Path]:
        """Like a lock, it ends with the link."""
        link = await self._link()
        folder = Path(link.folder, f"scratch-{link.number()}")
        try:
            await change(link, folder, f"mkdir -m 700 {place(folder)}")
            with self._only_over(link):
                yield folder
        finally:
            with contextlib.suppress(OutOfReach):
                await link.ask(f"rm -rf {place(folder)}", "aside")

    @contextlib.asynccontextmanager
    async def lock(self, folder: Path) -> AsyncIterator[None]:
        """It ends with the link. So its holder's calls go over that link alone, and fail once it is lost."""
        link = await self._link()
        number = link.number()
        try:
            while (await change(link, folder, f"claim {place(folder)} {number}")).status == _TAKEN:
                await asyncio.sleep(random.uniform(0, _LOCK_RETRY_SECONDS))
            with self._only_over(link):
                yield
        finally:
            with contextlib.suppress(OutOfReach):
                link.send(f'rm -f "$own"/lock.*.{number}')

    async def disk_space(self, folder: Path) -> DiskSpace | None:
        answer = await (await self._link()).ask(f"df -Pk {place(folder)}", "aside")
        if answer.status or (found := _DISK.search(answer.body[:10_000])) is None:
            return None
        return DiskSpace(Path(os.fsdecode(found[2])), max(int(found[1]), 0) * 1024)

    async def _put(self, path: Path, content: bytes, before: str, after: str) -> Answer:
        link = await self._link()
        async with transfers.source(link, content) as source:
            manner: Manner = "at_once" if len(content) <= transfers.MOST_SENT_AT_ONCE else "aside"
            return await change(link, path, before + source + after, manner)


def _status(link: Link, size: bytes, sort: bytes, stamp: bytes) -> FileStatus:
    mode, at = int(sort, 16), read_time(stamp) - link.clock_offset
    return FileStatus(int(size), stat.S_ISREG(mode), stat.S_ISDIR(mode), stat.S_ISLNK(mode), mode & 0o777, at)


def replacing(path: Path, mode: int) -> str:
    """To be followed by a command that prints the content."""
    return f"replace {place(path.parent / f'.draft-{secrets.token_hex(6)}', path)} {mode:o}"


async def change(link: Link, path: Path, script: str, manner: Manner = "at_once") -> Answer:
    """Raises OSError, with the reason that the host's utilities gave."""
    answer = await link.ask(f"exec 2>&1; {script}", manner, acts=True)
    if answer.status not in (0, _TAKEN):
        raise _error(answer.body, path, errno.EIO)
    return answer


def read_path(text: bytes) -> Path:
    if not text.startswith(b"/") or b"\0" in text or len(text) > 100_000:
        raise ValueError
    return Path(os.fsdecode(text))


def _error(printed: bytes, path: Path, otherwise: int) -> OSError:
    endings = (line.rpartition(": ")[2] for line in printed[:100_000].decode(errors="replace").splitlines())
    number = next((_REASONS[ending] for ending in endings if ending in _REASONS), otherwise)
    return OSError(number, os.strerror(number), str(path))
