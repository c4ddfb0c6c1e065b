import asyncio
import contextlib
import logging
import os
import sys
from collections.abc import Iterator

import click

from bridge.cli.failures import explain
from bridge.home import find_home, service_is_running
from bridge.network import settle_network
from bridge.service import serve
from bridge.settings import Settings, load_settings
from bridge.setup.service_managers import MANAGER_VARIABLE, failure_file
from core.files import write_atomically

log = logging.getLogger(__name__)


@click.command()
@click.option("--demo", is_flag=True, help="Try it with no account: a scratch project and a scripted model.")
def run(demo: bool) -> None:
    """Run the service in the foreground. SIGTERM or Ctrl-C ends it, and leaves agents running."""
    has_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if demo:
        from bridge.demo.session import run_demo

        run_demo(has_terminal=has_terminal)
    elif has_terminal:
        _run_in_terminal()
    else:
        with _recording_failure():
            asyncio.run(serve(_settings()))
    _leave()


@contextlib.contextmanager
def _recording_failure() -> Iterator[None]:
    """For the doctor to read. It may come before there is a log."""
    if MANAGER_VARIABLE not in os.environ:
        yield
        return
    file = failure_file(find_home())
    file.unlink(missing_ok=True)
    try:
        yield
    except Exception as error:
        explained = explain(error)
        if explained is None:
            log.exception("crewcall failed")
        with contextlib.suppress(OSError):
            # The words of an error that nobody foresaw might hold a secret.
            write_atomically(file, explained.message if explained else f"{type(error).__name__}.")
        # Wrong settings stay wrong, and launchd starts again whatever has not exited with 0.
        if not (os.environ[MANAGER_VARIABLE] == "launchd" and explained and explained.exit_code == 2):
            raise


def _settings() -> Settings:
    settings = load_settings(working_directory=True)
    settle_network(settings)
    return settings


def _run_in_terminal() -> None:
    from bridge.channels.terminal.prompt import chat
    from bridge.setup.first_run import complete_setup

    settings = _settings()
    # A second service is about to be refused, and must not replace the first one's pairing code.
    if not service_is_running(settings.home):
        settings = complete_setup(settings)
    asyncio.run(serve(settings, chat))


def _leave() -> None:
    """Python would wait for a model that is still downloading, or a long transcription."""
    logging.shutdown()
    with contextlib.suppress(OSError):
        print(end="", flush=True)
    os._exit(0)
