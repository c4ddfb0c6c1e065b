"""Codex in a tmux pane, as a kind of agent."""

import asyncio
import contextlib
import json
import re
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from datetime import tzinfo
from pathlib import Path
from typing import Any

from core.errors import Refused, ToolUnusable
from core.hosts import Tmux
from core.hosts.programs import Ending, Keep
from core.kinds.clocks import zone_of
from core.kinds.codex import settings
from core.kinds.codex.answers import Answers
from core.kinds.codex.follower import Follower
from core.kinds.codex.installation import LOGGED_OUT, Installation
from core.kinds.codex.launcher import SOCKET, TRUST_QUESTION, write_launcher
from core.kinds.codex.prompts import COMMAND, Prompts, as_prompt
from core.kinds.codex.requests import read_ask
from core.kinds.codex.server import AppServer
from core.kinds.codex.terminal import DRAW_SECONDS, Terminal, read_screen
from core.kinds.codex.usage import reset_named_in
from core.kinds.kind import Activity, Batch, Launch, Mode, Progress, RunningSession, Screen, Session, Startup, Step
from core.kinds.launching import install_report_script
from core.kinds.request import Ask, Outcome, Request

_AN_ANSWER = Keep("start", 200_000)
_OWN_MODEL = re.compile(r"gpt|o\d|codex")
_WITHOUT_TOOLS = ("-s", "read-only", "--disable", "shell_tool", "-c", 'web_search="disabled"')
_STOP_SECONDS = 8
_CLEAR_SECONDS = 30


class Codex:
    name = "codex"
    title = "Codex"
    caveat = ""
    rules_cure = "it lasts until the conversation is cleared, or the agent ends."
    can_use_glm = reports_cost = carries_on_at_reset = False
    modes: Sequence[Mode] = settings.SWITCHABLE

    def __init__(self, tmux: Tmux, mailbox: Path, command: Sequence[str]) -> None:
        self._host = tmux.host
        self._tmux = tmux
        self._mailbox = tmux.host.mailbox(mailbox)
        self._installation = Installation(tmux.host, command)
        self.login_cure = self._installation.log_in
        self._on_news: Callable[[str], None] = lambda tag: None
        self._zone: tzinfo | None = None
        self._prompts: dict[str, Prompts] = {}

    async def listen(self, on_news: Callable[[str], None]) -> None:
        self._on_news = on_news
        await self._mailbox.listen(on_news)
        await install_report_script(self._host, self._mailbox.root)
        self._zone = await zone_of(self._host)

    def close(self) -> None:
        self._mailbox.close()
        for prompts in self._prompts.values():
            prompts.server.close()

    async def is_installed(self) -> bool:
        with contextlib.suppress(ToolUnusable):
            return bool(await self._installation.command())
        return False

    async def check(self) -> str:
        version, self.caveat = await self._installation.require_version(), self._installation.caveat
        return version

    async def examine(self) -> str:
        version, self.caveat = await self._installation.require_codex(), self._installation.caveat
        await self._installation.require_login()
        return f"{version}, logged in, at {(await self._installation.command())[0]}"

    async def ask_once(self, prompt: str, role: str, model: str, folder: Path, seconds: float) -> str:
        command = [*await self._installation.command(), "exec", "--ephemeral", "--skip-git-repo-check", *_WITHOUT_TOOLS]
        command += ["-c", f"developer_instructions={json.dumps(role, ensure_ascii=False)}"]
        done = await self._host.run(
            [*command, *(["-m", model] if _OWN_MODEL.match(model) else []), "-"],
            folder,
            seconds=seconds,
            stdin=prompt.encode(errors="replace"),
            variables=self._installation.withheld,
            keep=_AN_ANSWER,
            ending=Ending.TERMINATED,
        )
        return "" if done.status else done.output.encode(errors="replace").decode()

    async def prepare(self, session: Session, launch: Launch) -> tuple[Path, str | None]:
        command = await self._installation.command()
        script = await write_launcher(self._host, self._mailbox.root, session, launch, command)
        if launch.permission_mode:
            await self._host.write(self._mailbox.root / session.tag / "mode", launch.permission_mode)
        return script, None

    async def startup(self, session: Session, *, on_glm: bool, is_slow: bool) -> tuple[Startup, Screen]:
        server, screen = self._server(session), await self._terminal(session).look()
        if screen.text.rstrip().endswith(TRUST_QUESTION):
            return Startup.ASKS_FOR_TRUST, screen.for_any_kind()
        thread = server.followed(session.id)
        if server.pid and (thread or screen.selected or is_slow):
            account = await server.call("account/read")
            if account["requiresOpenaiAuth"] and not account["account"]:
                raise Refused(LOGGED_OUT, self.login_cure)
        if thread and session.pid == server.pid and (screen.draft is not None or thread.is_busy):
            # Plan mode has no setting, and a resumed conversation brings its old mode with it.
            mode = await self._host.read_text(self._mailbox.root / session.tag / "mode")
            if mode and mode in list(Mode) and mode != settings.mode_of(thread.settings):
                await settings.switch_mode(server, thread, Mode(mode))
            return Startup.READY, screen.for_any_kind()
        if is_slow and screen.draft is not None:
            cure = self.caveat or "Start it again."
            if self._host.where:
                cure += f" The sshd{self._host.where} must allow AllowStreamLocalForwarding and AllowTcpForwarding."
            raise Refused("Codex started, but I can't follow its app server.", cure)
        return Startup.SHOWS_DIALOG if screen.selected or is_slow else Startup.LOADING, screen.for_any_kind()

    async def trust(self, session: Session) -> None:
        terminal = self._terminal(session)
        if TRUST_QUESTION in (await terminal.look()).text:
            await terminal.press("C-u", "y", "Enter")
            screen = await terminal.look_until(lambda now: TRUST_QUESTION not in now.text)
            if TRUST_QUESTION in screen.text:
                raise ToolUnusable("Codex did not take the answer.", f"Say “show {session.name}'s screen”.")

    async def running_sessions(self) -> list[RunningSession]:
        return []

    async def adopt(self, session: Session) -> Session:
        raise Refused("I can't take over a Codex that was started by hand.", "Start one through me.")

    async def ask_to_exit(self, session: Session) -> bool:
        """The launcher then ends the terminal UI. At the first signal the server may wait for its turn to end."""
        if not session.pid or self._server(session).pid != session.pid:
            return False
        with contextlib.suppress(ToolUnusable, TimeoutError):
            await asyncio.wait_for(self.interrupt(session, is_stopping=False), 2)
        await self._host.send_signal(session.pid, signal.SIGTERM)
        return True

    async def forget(self, tag: str) -> None:
        if prompts := self._prompts.pop(tag, None):
            prompts.server.close()
        # The socket itself is in a folder of Codex's, where a server that was killed leaves it.
        socket = await self._host.real_path(self._mailbox.root / tag / SOCKET)
        await self._host.remove(socket, socket.with_suffix(".lock"), self._mailbox.root / tag)

    async def read(self, session: Session) -> Batch:
        return await Follower(self._host, self._mailbox, self._server(session), self._of(session)).read(session)

    async def acknowledge(self, session: Session, batch: Batch) -> None:
        await self._mailbox.forget(session.tag, batch.cursor.get("calls", ()))

    async def activity(self, session: Session, *, may_look: bool) -> Activity | None:
        if (thread := self._server(session).followed(session.id)) is None:
            return None
        return Activity("waiting" if thread.is_waiting else "working" if thread.is_busy else "idle")

    async def is_busy(self, session: Session) -> bool:
        thread = await self._server(session).reach(session.id)
        return thread.is_busy

    async def screen(self, session: Session) -> Screen:
        thread = self._server(session).followed(session.id)
        return (await self._terminal(session).look()).for_any_kind(
            settings.mode_of(thread.settings) if thread else None
        )

    def read_screen(self, coloured: str) -> Screen:
        return read_screen(coloured).for_any_kind()

    def reset_time(self, said: str, after: float) -> float | None:
        return reset_named_in(said, after, self._zone)

    def read_team_news(self, name: str, payload: Mapping[str, Any]) -> tuple[dict[str, Any], str, str] | None:
        return None

    def as_prompt(self, words: str) -> str:
        return as_prompt(words)

    async def deliver(self, session: Session, text: str, progress: Progress) -> bool:
        prompts, server = self._of(session), self._server(session)
        if not COMMAND.match(text):
            return await prompts.send(session, text, progress)
        name, _, rest = text.partition(" ")
        if name == "/compact" and rest:
            raise Refused("Codex takes no instructions for compacting.", f"Say just “compact {session.name}”.")
        if text == "/model":
            raise Refused("Codex would save that choice for all your sessions.", "Ask me to switch its model by name.")
        thread = await prompts.idle_thread(session)
        if name == "/compact":
            if is_wanted := progress(Step.SUBMITTING):
                await server.call("thread/compact/start", threadId=thread.id)
            return is_wanted
        known = set(server.threads)
        if (has_left := await self._terminal(session).run_command(text, progress)) and name in ("/clear", "/new"):
            # Or the next prompt could go to the old conversation.
            await server.until(lambda: set(server.threads) - known, _CLEAR_SECONDS)
        return has_left

    async def deliver_again(self, session: Session, text: str) -> None:
        await self._of(session).send_again(session, text)

    async def take_back(self, session: Session, text: str) -> bool:
        return bool(COMMAND.match(text)) and await self._terminal(session).take_back(text)

    async def remove_returned(self, session: Session, text: str, seconds: float = 0) -> bool:
        return False

    async def pull_back(self, session: Session, text: str) -> bool:
        return False

    async def shows_refusal(self, session: Session, text: str) -> bool:
        return False

    def read_ask(self, payload: Mapping[str, Any]) -> Ask:
        return read_ask(payload)

    async def is_asking(self, session: Session, request: Request) -> bool | None:
        return await self._answers(session).is_asking(session, request)

    async def answer(self, session: Session, request: Request, mode: Mode | None = None) -> Outcome:
        return await self._answers(session).answer(session, request, mode, self._terminal(session))

    def pausing_tools(self, session: Session) -> AbstractAsyncContextManager[None]:
        return contextlib.nullcontext()

    async def leave_note(self, session: Session, note: str) -> None:
        with contextlib.suppress(ToolUnusable):
            await self._server(session).reach(session.id)
            await self._server(session).inject(session.id, "developer", note)

    async def interrupt(self, session: Session, *, is_stopping: bool) -> bool | None:
        server = self._server(session)
        if not (thread := await server.reach(session.id)).is_busy:
            return True if is_stopping else None
        await server.until(lambda: thread.turn or not thread.is_busy, DRAW_SECONDS)
        turn, commands = thread.turn, thread.commands
        if turn:
            # It is refused if the turn has just ended.
            with contextlib.suppress(Refused):
                await server.call("turn/interrupt", threadId=thread.id, turnId=turn)
        has_stopped = await server.until(lambda: not thread.is_busy or thread.turn not in (None, turn), _STOP_SECONDS)
        # Codex itself would leave them running in the background.
        await server.end_commands(thread.id, commands)
        return has_stopped

    async def stay_stopped(self, session: Session) -> None:
        """Codex never carries on by itself."""

    async def switch_model(self, session: Session, model: str, progress: Progress) -> str:
        """The order stays queued until it is done, since doing it again after a crash is harmless."""
        thread = await self._of(session).idle_thread(session)
        return await settings.switch_model(self._server(session), thread, session.name, model)

    async def switch_mode(self, session: Session, mode: Mode) -> None:
        """A running turn would keep the sandbox that it began with."""
        await settings.switch_mode(self._server(session), await self._of(session).idle_thread(session), mode)

    async def press(self, session: Session, key: str) -> Screen:
        before = screen = await (terminal := self._terminal(session)).look()
        # In an empty box, Left would leave the conversation for the list of agents.
        if key != "Left" or screen.draft != "":
            await terminal.press(key)
            screen = await terminal.look_until(lambda now: now.coloured != before.coloured, 1)
        return screen.for_any_kind()

    async def fill_form(self, session: Session, words: str) -> Screen | None:
        return None

    def _of(self, session: Session) -> Prompts:
        if (tag := session.tag) not in self._prompts:
            private = self._mailbox.root / tag
            server = AppServer(self._host, private / SOCKET, session.name, lambda: self._on_news(tag))
            self._prompts[tag] = Prompts(self._host, server, private / "sending.json")
        return self._prompts[tag]

    def _server(self, session: Session) -> AppServer:
        return self._of(session).server

    def _answers(self, session: Session) -> Answers:
        return Answers(self._host, self._server(session), self._of(session))

    def _terminal(self, session: Session) -> Terminal:
        if session.pane is None:
            raise ToolUnusable(f"{session.name} has no terminal yet.", "Try again in a moment.")
        return Terminal(self._tmux, session.pane)
