"""The script that an agent's pane runs, and the environment that it gives the program."""

import contextlib
import re
import shlex
from collections.abc import AsyncIterator, Mapping, Sequence
from importlib import resources
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.environment import holds_secret

EXITED = "Exited"
# A shell refuses to set these.
_READ_ONLY = {"SHELLOPTS", "BASHOPTS", "UID", "EUID", "PPID"}
_LOGINS = {
    "claude": re.compile(r"ANTHROPIC_|CLAUDE_CODE_OAUTH_|AWS_BEARER_TOKEN_BEDROCK"),
    "codex": re.compile(r"(?:AZURE_)?OPENAI_|CODEX_(?:API_KEY|ACCESS_TOKEN)"),
    "gemini": re.compile(r"GEMINI_API_KEY|GOOGLE_API_KEY|GOOGLE_CLOUD_ACCESS_TOKEN"),
}
_LAUNCHER = """\
# The tmux server has the environment of whatever started it, so none of that is kept.
[ "$1" = clean ] || exec env -i TERM="$TERM" TMUX="$TMUX" TMUX_PANE="$TMUX_PANE" /bin/sh "$0" clean
. {environment}
rm -f {environment}
trap : INT QUIT
cd -- {folder} && {command}
status=$?
{{ echo "$status"; {tmux} -u capture-pane -p -J -t "$TMUX_PANE"; }} | {report} {exited}
"""


def others_logins(environment: Mapping[str, str], kind: str) -> set[str]:
    """The variables that hold the log-in of another kind than this one, under any name."""
    theirs = {
        name for other, pattern in _LOGINS.items() if other != kind for name in filter(pattern.match, environment)
    }
    secrets = [environment[name] for name in theirs if re.search("KEY|TOKEN", name)]
    copies = {name for name, value in environment.items() if holds_secret(value, secrets)}
    return theirs | {name for name in copies if not _LOGINS[kind].match(name)}


async def install_report_script(host: Host, mailbox: Path) -> None:
    await host.write(mailbox / "report.sh", (resources.files(__package__) / "report.sh").read_bytes())


def report_command(private: Path, event: str) -> str:
    """For a hook. The script is read by the shell that the program has started already, since the turn waits for it."""
    return f"set -- {shlex.quote(str(private))} {event}; . {shlex.quote(str(private.parent / 'report.sh'))}"


@contextlib.asynccontextmanager
async def pausing_tools(host: Host, private: Path) -> AsyncIterator[None]:
    """Meanwhile the report script holds up a tool that is about to run."""
    with contextlib.suppress(OSError):
        await host.create(private / "pause", "")
    try:
        yield
    finally:
        await host.remove(private / "pause")


async def write_launch_script(
    host: Host, private: Path, folder: Path, command: Sequence[str], environment: Mapping[str, str]
) -> Path:
    """`private` is the agent's folder in its mailbox. There `EXITED` reports the exit status, then the last screen."""
    await host.make_folder(private / "spool")
    exports = (
        f"export {name}={shlex.quote(value)}\n"
        for name, value in environment.items()
        if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name not in _READ_ONLY
    )
    await host.write(private / "environment", "".join(exports))
    launcher = _LAUNCHER.format(
        environment=shlex.quote(str(private / "environment")),
        folder=shlex.quote(str(folder)),
        command=shlex.join(command),
        tmux=shlex.quote(await host.which("tmux") or "tmux"),
        report=shlex.join(["/bin/sh", str(private.parent / "report.sh"), str(private)]),
        exited=EXITED,
    )
    await host.write(private / "launch.sh", launcher)
    return private / "launch.sh"


def quit_at_start(title: str, last_screen: str) -> ToolUnusable:
    last_words = [line.rstrip() for line in last_screen.splitlines() if line.strip()][-8:]
    return ToolUnusable(f"{title} quit as it started.", "\n".join([*last_words, "`crewcall doctor` may say why."]))


def not_trusted() -> ToolUnusable:
    return ToolUnusable("Its folder was not trusted at the terminal.", "Start an agent there to be asked again.")
