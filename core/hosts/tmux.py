"""tmux, with every exit status checked. Nothing is typed into a pane that does not carry the expected tag."""

import asyncio
import contextlib
import os
import re
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import OutOfReach, ToolUnusable
from core.hosts.host import Host

INSTALL_TMUX = "Install it with `sudo apt install tmux` or `brew install tmux`."
COLUMNS, ROWS = 100, 40
_SERVER_LEFT = ("server exited", "lost server")
_NO_SERVER = ("no server running", "No such file or directory", "Connection refused", *_SERVER_LEFT)
_NO_SESSION = "no current target"
_REFUSED = "crewcall-pane-refused"
# A call that waits in a stopped server is run when the server goes on, even if its client has gone.
FRESH_SECONDS = 4
# tmux gives the keyboard back by itself after this long, in case the service has died.
LEASE_SECONDS = 15
_RECENT_KEY_SECONDS = 2
_PRESENCE = (
    "%s #{session_attached} #{&&:#{window_active},#{pane_active}}"
    " #{session_activity} #{?session_last_attached,#{session_last_attached},0}"
)
_CURSOR = "#{cursor_x}/#{cursor_y}"
# A quarter of a second in all.
_DRAW_PAUSES = [0.003 * 1.25**step for step in range(14)]
_CODES = re.compile(r"\x1b\[[0-9;:]*m|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")


def without_colour(captured: str) -> str:
    return _CODES.sub("", captured)


@dataclass(frozen=True)
class Pane:
    socket: str
    id: str
    tag: str


@dataclass(frozen=True)
class Presence:
    """Of a client that is attached to a pane's session. By this machine's clock, to the second."""

    active_at: float
    """Its last key, or else when it attached."""
    pressed_at: float
    """Zero if there has been no key since it attached, or another pane has the keyboard."""


@dataclass(frozen=True)
class Capture:
    coloured: str
    """The visible screen, with its colour codes."""
    title: str
    is_attended: bool
    """Someone who is looking at the pane has just pressed a key."""


class Tmux:
    def __init__(self, host: Host) -> None:
        self.host = host

    async def open(self, socket: str, tag: str, name: str, script: Path) -> Pane:
        """`name` and `tag` must be letters and digits: tmux expands `#` in a session's name."""
        session = f"{name}-{tag[:6]}"
        # Unless the pane is named, tmux takes the one in TMUX_PANE, which is set when crewcall itself runs in tmux.
        mark = ("set-option", "-p", "-t", f"={session}:")
        command: tuple[str, ...] = (
            *("new-session", "-d", "-s", session, "-x", str(COLUMNS), "-y", str(ROWS)),
            *("-P", "-F", "#{pane_id}", "--", "/bin/sh", str(script), ";"),
            *(*mark, "@crewcall", tag, ";"),
            *(*mark, "@crewcall_name", name),
        )
        if await _start_server_in_scope(self.host, socket):
            command += (";", "set-option", "-s", "exit-empty", "on")
        try:
            pane_id = await self._call(socket, *command)
        except ToolUnusable as error:
            # A server leaves with its last pane, and drops a client that connects just then.
            if not any(sign in error.cure for sign in _SERVER_LEFT):
                raise
            pane_id = await self._call(socket, *command)
        return Pane(socket, pane_id.strip(), tag)

    async def tag(self, pane: Pane, name: str) -> None:
        mark = ("set-option", "-p", "-t", pane.id)
        await self._call(pane.socket, *mark, "@crewcall", pane.tag, ";", *mark, "@crewcall_name", name)

    async def tagged_panes(self, socket: str) -> dict[str, Pane]:
        return {tag: Pane(socket, pane, tag) for pane, tag in await self._list(socket, "#{@crewcall}")}

    async def pane_processes(self, socket: str) -> dict[int, str]:
        """Pane ids by the id of the process that each runs."""
        return {int(pid): pane for pane, pid in await self._list(socket, "#{pane_pid}")}

    async def capture(self, pane: Pane) -> Capture:
        return _captured(await self.run_on(pane, _capturing(pane)))

    async def presence(self, pane: Pane) -> Presence | None:
        """None if nobody is attached."""
        # Before the call, so that a slow one never makes a key seem later than it was.
        now = time.time()
        return _presence(await self.run_on(pane, f"display-message -p -t {pane.id} '{_PRESENCE}'"), now)

    @contextlib.asynccontextmanager
    async def keyboard(self, pane: Pane) -> AsyncIterator["Keyboard"]:
        keyboard = Keyboard(self, pane)
        try:
            yield keyboard
        finally:
            with contextlib.suppress(ToolUnusable, OutOfReach):
                await asyncio.shield(keyboard.give_back())

    async def process_id(self, pane: Pane) -> int:
        return int(await self.run_on(pane, f"display-message -p -t {pane.id} '#{{pane_pid}}'"))

    async def close(self, pane: Pane) -> None:
        await self.run_on(pane, f"kill-pane -t {pane.id}")

    async def _list(self, socket: str, value: str) -> list[tuple[str, str]]:
        """Each live pane that has this value."""
        listing = await self.host.tmux(socket, "list-panes", "-a", "-F", f"#{{pane_id}} #{{pane_dead}} {value}")
        if listing.status and not any(sign in listing.errors for sign in (*_NO_SERVER, _NO_SESSION)):
            raise ToolUnusable("tmux would not list its panes.", listing.errors)
        rows = (line.split() for line in listing.output.splitlines())
        return [(row[0], row[2]) for row in rows if len(row) == 3 and row[1] == "0"]

    async def run_on(
        self, pane: Pane, command: str, first: Sequence[str] = (), condition: str = "1", stdin: bytes = b""
    ) -> str:
        """Checks and acts in one step: pane ids restart with the server, and a paste into a dead pane crashes it."""
        ours = f"#{{&&:#{{==:#{{@crewcall}},{pane.tag}}},#{{==:#{{pane_dead}},0}}}}"
        check = ("if-shell", "-F", "-t", pane.id, f"#{{&&:{ours},{condition}}}")
        output = await self._call(pane.socket, *first, *check, command, f"display-message -p {_REFUSED}", stdin=stdin)
        if output.strip() == _REFUSED:
            raise ToolUnusable("The agent's terminal is gone, or was too slow to answer.")
        return output

    async def _call(self, socket: str, *arguments: str, stdin: bytes = b"") -> str:
        done = await self.host.tmux(socket, *arguments, stdin=stdin)
        if done.status or done.errors.startswith("error "):
            raise ToolUnusable("tmux failed.", done.errors)
        return done.output


class Keyboard:
    """Types into one pane. From its first use until it is given back, tmux passes on no one else's keys."""

    def __init__(self, tmux: Tmux, pane: Pane) -> None:
        self._tmux = tmux
        self._pane = pane
        self._lease: str | None = None
        self._leased_at = 0.0
        self._is_used = False

    async def take_and_capture(self, seconds: float) -> Capture:
        """The screen this long after others' keys were shut out."""
        return _captured(await self._type([], then=[f"run-shell -d {seconds}", _capturing(self._pane)]))

    async def press(self, *keys: str) -> None:
        """Each is one of tmux's key names, or `-H` and bytes in hexadecimal. None is a person's text."""
        await self._type([f"send-keys -t {self._pane.id} {key}" for key in keys])

    async def paste(self, *pieces: str) -> None:
        """Each piece is a paste of its own."""
        await self._type([], pieces)

    async def paste_and_capture(self, *pieces: str) -> Capture:
        """tmux itself waits a little for the cursor to move, so the screen most often shows the paste already."""
        target = f"-t {self._pane.id}"
        is_still = f"#{{==:#{{@crewcall_cursor}},{_CURSOR}}}"
        waits = [f"if-shell -F {target} '{is_still}' 'run-shell -d {pause:.3f}'" for pause in _DRAW_PAUSES]
        note = f"set-option -pF {target} @crewcall_cursor '{_CURSOR}'"
        return _captured(await self._type([note], pieces, then=[*waits, _capturing(self._pane)]))

    async def give_back(self) -> None:
        if self._is_used:
            await self._tmux.run_on(self._pane, self._release())

    async def _type(self, commands: Sequence[str], pastes: Sequence[str] = (), then: Sequence[str] = ()) -> str:
        target, lease, leased_at = f"-t {self._pane.id}", self._lease, self._leased_at
        buffers = {f"crewcall-{secrets.token_hex(6)}": piece for piece in pastes}
        commands = [*commands, *(f"paste-buffer -p -r -d -b {name} {target}" for name in buffers)]
        steps = [f"copy-mode -q {target}", f"select-pane -e {target}", *commands, f"select-pane -d {target}", *then]
        deadline = time.time() + FRESH_SECONDS
        condition = f"#{{<:#{{T:@crewcall_now}},{int(deadline + self._tmux.host.clock_offset)}}}"
        if lease:
            condition = f"#{{&&:{condition},#{{==:#{{@crewcall_lease}},{lease}}}}}"
        if lease is None or time.monotonic() - leased_at > LEASE_SECONDS / 3:
            lease, leased_at = secrets.token_hex(4), time.monotonic()
            expire = f"tmux if-shell -F {target} '##{{==:##{{@crewcall_lease}},{lease}}}' '{self._release()}'"
            timer = f'run-shell -b -d {LEASE_SECONDS} "{expire} >/dev/null 2>&1; true"'
            steps = [timer, f"set-option -p {target} @crewcall_lease {lease}", *steps]
        self._is_used = True
        # On standard input, since every user of the machine can read a command line.
        load = "".join(f"set-buffer -b {name} -- {_quoted(piece)}\n" for name, piece in buffers.items())
        first = (*(("source-file", "-", ";") if load else ()), "set-option", "-s", "@crewcall_now", "%s", ";")
        try:
            output = await self._tmux.run_on(self._pane, " ; ".join(steps), first, condition, load.encode())
        except OutOfReach as error:
            if error.may_have_acted:
                # It may still be on its way. Whoever looks next must see all that it has done.
                await asyncio.sleep(deadline - time.time())
            raise
        self._lease, self._leased_at = lease, leased_at
        return output

    def _release(self) -> str:
        return f"select-pane -e -t {self._pane.id} ; set-option -pu -t {self._pane.id} @crewcall_lease"


def _capturing(pane: Pane) -> str:
    show = f"display-message -p -t {pane.id}"
    return f"{show} '{_PRESENCE}' ; {show} 'title:#{{pane_title}}' ; capture-pane -p -e -t {pane.id}"


def _captured(output: str) -> Capture:
    times, _, rest = output.partition("\ntitle:")
    title, _, screen = rest.partition("\n")
    presence = _presence(times, now := time.time())
    return Capture(screen.rstrip("\n"), title, presence is not None and now - presence.pressed_at < _RECENT_KEY_SECONDS)


def _quoted(text: str) -> str:
    """All but plain words in octal, so that tmux's parser finds nothing in it."""
    plain = re.sub(rb"[^A-Za-z0-9 ]", lambda found: b"\\%03o" % found[0][0], text.encode(errors="surrogateescape"))
    return f'"{plain.decode()}"'


def _presence(times: str, now: float) -> Presence | None:
    their_now, clients, has_keyboard, active, attached = map(int, times.split())
    active_at = now - (their_now - active)
    # Attaching counts as activity too.
    return Presence(active_at, active_at if has_keyboard and active > attached else 0) if clients else None


async def _start_server_in_scope(host: Host, socket: str) -> bool:
    """systemd ends a whole control group when a service restarts or a log-in ends, so tmux is given one of its own.

    libtmux cannot start a server through another program. It stays up while empty.
    False if one is running, or if there is no systemd or it refuses.
    """
    runtime = host.environment.get("XDG_RUNTIME_DIR")
    systemd_run, tmux = await host.which("systemd-run"), await host.which("tmux")
    if not (runtime and systemd_run and tmux and await host.is_folder(Path(runtime) / "systemd")):
        return False
    if (await host.tmux(socket, "list-sessions")).status == 0:
        return False
    scope = (systemd_run, "--user", "--scope", "--collect", "--quiet", "--description=crewcall's agents", "--")
    server = (tmux, "-u", "-f", os.devnull, "-S", socket, "start-server", ";", "set-option", "-s", "exit-empty", "off")
    with contextlib.suppress(ToolUnusable):
        return (await host.run([*scope, *server], Path("/"), seconds=10)).status == 0
    return False
