"""The command line that runs a program on a host in the person's own terminal."""

from collections.abc import Sequence
from pathlib import Path

from core.hosts.ssh.shell import quote

_OPTIONS = ("StrictHostKeyChecking=yes", "RemoteCommand=none", "RequestTTY=yes", "ClearAllForwardings=yes")
# tmux will not start in a terminal that the host has no description of, such as a new emulator's.
_WITH_A_KNOWN_TERMINAL = 'infocmp >/dev/null 2>&1 || TERM=xterm-256color; export TERM; exec "$@"'


def in_a_terminal(ssh: Sequence[str], destination: str, words: Sequence[str]) -> list[str]:
    """It makes a connection of its own, so it outlives the service."""
    ours = [word for option in _OPTIONS for word in ("-o", option)]
    # The first value of an option is the one that counts.
    start = [ssh[0], *ours, *ssh[1:]] if Path(ssh[0]).name == "ssh" else [*ssh, *ours]
    return [*start, "--", destination, f"exec /bin/sh -c {quote(_WITH_A_KNOWN_TERMINAL, 'sh', *words)}"]
