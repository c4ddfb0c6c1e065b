"""Starts `crewcall` as a fork of a process that has imported it, which spares each start a second and more of CPU.

The fork takes its own environment, folder and streams before it reads a setting. Only /proc still shows the server's.
"""

import gc
import importlib
import json
import os
import select
import socket
import subprocess
import sys
import time
from contextlib import suppress

# What every service loads soon after its start. Nothing that it is meant to do without.
PRELOADED = ("libtmux", "httpcore", "anyio._backends._asyncio")
LANG = "C.UTF-8"


class ForkServer:
    def __init__(self):
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", __file__], env={"LANG": LANG}, cwd="/", stdin=theirs, stdout=subprocess.DEVNULL
            )

    def can_start(self, environment):
        """A fork is past the point at which Python reads these."""
        is_for_python = (name.startswith(("PYTHON", "LC_", "LD_")) for name in environment)
        return environment.get("LANG") == LANG and not any(is_for_python)

    def start(self, command, *, cwd, env, stdin, stdout, stderr):
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._socket, [b"."], [file.fileno() for file in (theirs, stdin, stdout, stderr)])
        ours.sendall(json.dumps([list(map(str, command)), str(cwd), env]).encode() + b"\n")
        return Forked(command, ours)

    def close(self):
        self._socket.close()
        self._process.wait()


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, connection):
        self.args, self.returncode = command, None
        with connection:
            self._news = connection.makefile("rb", buffering=0)
        pid = self._news.readline()
        assert pid, "The fork server has failed. The first test that used it has its errors."
        self.pid = int(pid)

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._news], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._news:
                self.returncode = int(self._news.readline())
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _serve():
    """Returns only in a fork that is ready to run the command."""
    requests = socket.socket(fileno=os.dup(0))
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if os.fork() == 0:
            requests.close()
            return _start(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        _reap()
    _reap()
    os._exit(0)


def _reap():
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _start(connection, *streams):
    """Only a parent can learn how a process ended, so this one stays to tell the test."""
    with open(connection, "rb", closefd=False) as request:
        command, cwd, environment = json.loads(request.readline())
    if pid := os.fork():
        with suppress(OSError):
            os.write(connection, b"%d\n" % pid)
            os.write(connection, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    os.close(connection)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(cwd)
    os.environ.update(environment)
    time.tzset()
    sys.argv = command


if __name__ == "__main__":
    os.environ.clear()
    main = importlib.import_module("bridge.cli.main").main
    main.get_command(None, "run")
    for module in PRELOADED:
        importlib.import_module(module)
    importlib.import_module("intents.words.grammar").grammar()
    # A collection would write to every object, and so copy every page.
    gc.freeze()
    _serve()
    main()
