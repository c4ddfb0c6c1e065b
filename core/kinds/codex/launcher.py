"""Writes the script that runs one agent's app server and terminal UI, and ends each when the other ends."""

import contextlib
import hashlib
import json
import shlex
from collections.abc import Sequence
from pathlib import Path

from core.errors import CrewError
from core.hosts import Host
from core.hosts.git import Git
from core.kinds.codex.installation import read_configuration
from core.kinds.codex.settings import launch_settings
from core.kinds.kind import Launch, Session
from core.kinds.launching import not_trusted, others_logins, quit_at_start, write_launch_script

SOCKET = "app.sock"
TRUST_QUESTION = "Trust this folder? Type y or n, then Enter:"
_TRUST_EXPLAINED = "Codex can read, edit and run files in it, and the folder's own settings can run code."
_NO_UPDATE = ("-c", "check_for_update_on_startup=false")
_NOT_TRUSTED = "The folder was not trusted."
# Codex's own question would save the answer in the person's config.toml.
_ASK_FOR_TRUST = """\
printf '%s\\n' {folder} {explained}
until printf '%s ' {question} && read -r answer || answer=n; [ "$answer" = y ]; do
    [ "$answer" != n ] || {{ echo {not_trusted}; exit 1; }}
done
printf '%s\\n' {folder} >{record}
printf '\\033[H\\033[2J'
"""
# The server is in the foreground, since a background job and all its children would ignore SIGINT.
_RUN = """\
private={private}
exec 3<&0
(
    trap : HUP
    until [ -S "$private/{socket}" ]; do kill -0 $$ 2>/dev/null || exit; sleep 0.05; done
    server=$(cat "$private/server.pid")
    {terminal} <&3 3<&- &
    trap 'kill $!; exit' TERM
    wait $!
    echo $? >"$private/left"
    trap - TERM
    # At the first signal it may wait for its turn to end.
    for _ in 1 2 3 4 5; do kill "$server" 2>/dev/null && sleep 0.2 || break; done
) &
/bin/sh -c 'echo $$ >"$0"; exec "$@"' "$private/server.pid" {server} </dev/null >"$private/server.log" 2>&1 3<&-
status=$?
kill $! 2>/dev/null
[ ! -s "$private/left" ] || exit "$(cat "$private/left")"
[ "$status" = 0 ] || tail -n 8 "$private/server.log"
exit "$status"
"""


async def write_launcher(host: Host, mailbox: Path, session: Session, launch: Launch, command: Sequence[str]) -> Path:
    private, folder = mailbox / session.tag, await host.real_path(session.folder)
    project, address = await _main_folder(host, folder), f"unix://{private / SOCKET}"
    trusted = ",".join(f'{_toml(str(path))}={{trust_level="trusted"}}' for path in dict.fromkeys([project, folder]))
    trust = ["-c", f"projects={{{trusted}}}"]
    mode = [word for setting in launch_settings(launch.permission_mode) for word in ("-c", setting)]
    server = [*command, "app-server", "--listen", address, *trust, *mode]
    # The terminal UI starts each conversation with its own settings, but takes no mode for one that it resumes.
    if launch.resumes and session.transcript and await host.size(session.transcript):
        conversation = ["resume", session.id]
    else:
        conversation = [] if {"resume", "fork"} & set(launch.arguments) else mode
    terminal = [*command, "--remote", address, *trust, *_NO_UPDATE, *conversation, *launch.arguments]
    script = _RUN.format(
        private=shlex.quote(str(private)), socket=SOCKET, server=shlex.join(server), terminal=shlex.join(terminal)
    )
    record = mailbox / "trusted-folders" / hashlib.sha256(bytes(project)).hexdigest()
    if not (await host.exists(record) or await _is_trusted_by_person(host, folder, project)):
        await host.make_folder(record.parent)
        words = {"explained": _TRUST_EXPLAINED, "question": TRUST_QUESTION, "not_trusted": _NOT_TRUSTED}
        words |= {"folder": str(project), "record": str(record)}
        script = _ASK_FOR_TRUST.format(**{name: shlex.quote(value) for name, value in words.items()}) + script
    await host.write(private / "run.sh", script)
    withheld = others_logins(host.environment, "codex")
    environment = {name: value for name, value in host.environment.items() if name not in withheld}
    run = ["/bin/sh", str(private / "run.sh")]
    return await write_launch_script(host, private, session.folder, run, {**environment, **launch.variables})


def explain_exit(last_screen: str) -> CrewError:
    if _NOT_TRUSTED in last_screen:
        return not_trusted()
    return quit_at_start("Codex", last_screen)


async def _main_folder(host: Host, folder: Path) -> Path:
    """Codex trusts a repository as a whole, with its worktrees."""
    with contextlib.suppress(CrewError):
        common = await host.real_path(folder / (await Git(host, folder).run("rev-parse", "--git-common-dir")).strip())
        return common.parent if common.name == ".git" else folder
    return folder


async def _is_trusted_by_person(host: Host, folder: Path, project: Path) -> bool:
    match await read_configuration(host):
        case {"projects": dict(projects)}:
            entry = projects.get(str(folder)) or projects.get(str(project))
            return isinstance(entry, dict) and entry.get("trust_level") == "trusted"
    return False


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
