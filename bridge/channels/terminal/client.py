"""The command line's end of the control socket. Kept light: every `crewcall say` imports it."""

import json
import os
import socket
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from bridge.home import control_socket, find_home


def not_running(home: Path) -> click.ClickException:
    return click.ClickException(
        f"crewcall is not running with its data in {home}. Start it with `crewcall run`, or set CREWCALL_HOME."
    )


def connect() -> socket.socket:
    home, connection = find_home(), socket.socket(socket.AF_UNIX)
    try:
        connection.connect(os.fspath(control_socket(home)))
    except OSError:
        connection.close()
        raise not_running(home) from None
    return connection


def exchange(connection: socket.socket, request: Mapping[str, object], if_cut_off: str) -> Iterator[dict[str, str]]:
    """The service's lines up to its last. One that holds an error is raised."""
    connection.sendall(json.dumps(request).encode() + b"\n")
    for line in map(json.loads, connection.makefile("rb")):
        if "error" in line:
            raise click.ClickException(line["error"])
        if "done" in line:
            return
        yield line
    raise click.ClickException(if_cut_off)
