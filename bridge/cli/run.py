import asyncio
import contextlib
import logging
import os
import sys

import click

from bridge.home import service_is_running
from bridge.network import settle_network
from bridge.service import serve
from bridge.settings import Settings, load_settings
from bridge.setup.daemon.supervised import leaving_word_of_failure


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
        with leaving_word_of_failure():
            asyncio.run(serve(_settings()))
    _leave()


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
