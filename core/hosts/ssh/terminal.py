"""The command line that runs a program on a host in the person's own terminal."""

from collections.abc import Sequence

from core.hosts.ssh.connection import with_options
from core.hosts.ssh.shell import quote

_OPTIONS = ("RemoteCommand=none", "RequestTTY=yes", "ClearAllForwardings=yes")
# tmux will not start in a terminal that the host has no description of, such as a new emulator's.
_WITH_A_KNOWN_TERMINAL = 'infocmp >/dev/null 2>&1 || TERM=xterm-256color; export TERM; exec "$@"'


def in_a_terminal(ssh: Sequence[str], destination: str, words: Sequence[str]) -> list[str]:
    """It makes a connection of its own, so it outlives the service."""
    command = f"exec /bin/sh -c {quote(_WITH_A_KNOWN_TERMINAL, 'sh', *words)}"
    return [*with_options(ssh, _OPTIONS), "--", destination, command]
