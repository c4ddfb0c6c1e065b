"""`crewcall run --demo`: the whole service in a scratch folder, which goes when it ends, with its agents."""

import asyncio
import contextlib
import os
import shlex
import shutil
import signal
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import click
from platformdirs import user_cache_path

from bridge.channels.terminal.channel import TerminalChannel
from bridge.channels.terminal.prompt import chat, greeting
from bridge.demo import sandbox, story
from bridge.demo.scripted_model import ScriptedModel
from bridge.service import serve
from bridge.settings import load_settings
from core.errors import ToolUnusable
from core.hosts.local import LocalHost

_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_SECONDS_TO_DIE = 5


def run_demo(*, has_terminal: bool) -> None:
    """Replaces this process's environment, so that nothing of the person's can reach the service or an agent."""
    for program in ("tmux", "git"):
        if shutil.which(program) is None:
            raise ToolUnusable(f"The demo needs {program}.", "Install it with your package manager.")
    for number in _ENDING_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))
    # Under /tmp, because a Unix socket's path must be short.
    scratch = tempfile.TemporaryDirectory(prefix="crewcall-demo-", dir="/tmp", ignore_cleanup_errors=True)
    with scratch, ScriptedModel() as model:
        folder = Path(scratch.name).resolve()
        project = folder / "projects" / story.PROJECT
        environment = _environment(folder, project, model.url)
        os.environ.clear()
        os.environ.update(environment)
        story.make_project(project)
        model.reply_with(story.answer)
        settings = load_settings()
        try:
            asyncio.run(serve(settings, _chat if has_terminal else partial(_wait_for_say, settings.home)))
        finally:
            for number in _ENDING_SIGNALS:
                signal.signal(number, signal.SIG_IGN)
            asyncio.run(_end_agents(environment))
    with contextlib.suppress(OSError):
        click.echo("The demo's agents and files are gone. Run it without --demo for the real thing.")


def _environment(folder: Path, project: Path, model_url: str) -> dict[str, str]:
    # Only the service sees these, so that `say --audio` does not download the speech model into the scratch folder.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    caches = {"XDG_CACHE_HOME": user_cache_path(), "HF_HOME": os.environ.get("HF_HOME") or cache / "huggingface"}
    claude = ["env", *(word for name in caches for word in ("-u", name)), str(sandbox.bundled_claude())]
    ours = {
        "CREWCALL_HOME": folder / "data",
        "CREWCALL_PROJECT_ROOTS": project.parent,
        "CREWCALL_TMUX_SOCKET": folder / "tmux.sock",
        "CREWCALL_CLAUDE_COMMAND": shlex.join(claude),
        "CREWCALL_PERMISSION_MODE": "default",
        "CREWCALL_PRELOAD_SPEECH": "false",
        "CREWCALL_KEEP_AWAKE": "false",
        "CREWCALL_PORT": 0,
    }
    service_only = {name: str(value) for name, value in (caches | ours).items()}
    return sandbox.claude_environment(folder, model_url, [project]) | service_only


async def _chat(channel: TerminalChannel) -> None:
    _introduce("Type these, one at a time:")
    click.echo(greeting(on_quit="ends the demo's agents"))
    await chat(channel)


async def _wait_for_say(home: Path, _: TerminalChannel) -> None:
    _introduce("Send these, one at a time:")
    click.echo("There is no terminal here, so send each from another shell, like this:")
    click.echo(f"  CREWCALL_HOME={home} {shlex.quote(str(Path(sys.argv[0]).absolute()))} say status")
    click.echo("There, “read Alex” fetches an answer, and “status” shows a request. SIGTERM ends the demo.")
    await asyncio.Event().wait()


def _introduce(lead: str) -> None:
    click.secho("crewcall demo: the model is SCRIPTED. No account is used, and no AI answers.", bold=True)
    click.echo(f"crewcall, tmux and Claude Code are real, and work in a scratch project.\n\n{lead}")
    width = max(len(words) for words, _ in story.SUGGESTIONS)
    for words, effect in story.SUGGESTIONS:
        click.echo(f"  {click.style(words.ljust(width), fg='cyan')}  {effect}")
    click.echo("\nAt any point, try “status”, “show Alex's screen” or words of your own.\n")


async def _end_agents(environment: dict[str, str]) -> None:
    """The tmux server is the demo's own, and so is all that runs below it."""
    host, deadline = LocalHost(environment), time.time() + _SECONDS_TO_DIE
    server = (await host.tmux(environment["CREWCALL_TMUX_SOCKET"], "display-message", "-p", "#{pid}")).output
    if not server.isdecimal():
        return
    family = [int(server), *(child.pid for child in await host.children(int(server), recursive=True))]
    for pid in family:
        await host.send_signal(pid, signal.SIGKILL)
    while any([await host.process(pid) for pid in family]) and time.time() < deadline:
        await asyncio.sleep(0.02)
