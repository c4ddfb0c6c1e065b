"""Large content, to a host and from it.

It goes through a session of its own, so that other requests need not wait behind it. If the server allows no more
sessions, it goes over the link after all.
"""

import contextlib
import os
import secrets
from collections.abc import AsyncIterator

from core.errors import OutOfReach
from core.hosts.ssh.link import LONGEST_ANSWER, LONGEST_GREETING, Link
from core.hosts.ssh.shell import printing

MOST_SENT_AT_ONCE = 100_000
_SLOWEST_BYTES_A_SECOND = 20_000


@contextlib.asynccontextmanager
async def source(link: Link, content: bytes) -> AsyncIterator[str]:
    """A command that prints this there. It fails as `cat` would if the content found no room."""
    if len(content) <= MOST_SENT_AT_ONCE:
        yield printing(content)
        return
    file = f"{link.folder}/{(number := link.number())}.sent"
    try:
        yield f"cat {file}" if await _send(link, content, file) else "eval 'echo No space left on device >&2; false'"
    finally:
        link.litter.append(number)


async def fetch(link: Link, script: str, size: int) -> bytes:
    """What a script prints, up to `size` bytes. It has none of our functions."""
    end = secrets.token_hex(12)
    framed = f"{{ printf {link.divider}; {{ {script}\n}} </dev/null 2>/dev/null; printf {end}; }}\n"
    if (printed := await _transfer(link, "exec /bin/sh", os.fsencode(framed), end, size)) is None:
        return (await link.ask(script)).body[:size]
    with link.reading():
        _, content = printed.split(link.divider.encode())
    return content[:size]


async def _send(link: Link, content: bytes, file: str) -> bool:
    end = secrets.token_hex(12)
    command = f"exec /bin/sh -c 'cat >{file} && echo {link.divider}; cat >/dev/null; echo {end}'"
    if (printed := await _transfer(link, command, content, end, 0)) is not None:
        return link.divider.encode() in printed
    try:
        for first in range(0, len(content), MOST_SENT_AT_ONCE):
            piece = printing(content[first : first + MOST_SENT_AT_ONCE])
            if (await link.ask(f"{piece} {'>>' if first else '>'}{file}")).status:
                return False
    except OutOfReach as error:
        error.may_have_acted = False
        raise
    return True


async def _transfer(link: Link, command: str, given: bytes, end: str, size: int) -> bytes | None:
    """What it prints before `end`. None if the session was refused or cut off."""
    async with link.session(command, 60 + min(len(given) + size, LONGEST_ANSWER) / _SLOWEST_BYTES_A_SECOND) as session:
        assert session.stdin and session.stdout
        session.stdin.write(given)
        session.stdin.close()
        printed = bytearray()
        # What a start-up file left running can keep the session open, so its end is not waited for.
        with link.reading():
            while more := await session.stdout.read(2**20):
                printed += more
                if (found := printed.find(end.encode(), -len(more) - len(end))) >= 0:
                    return bytes(printed[:found])
                if len(printed) > size + LONGEST_GREETING:
                    raise ValueError
    return None
