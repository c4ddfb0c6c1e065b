"""Gemini CLI in a tmux pane, as a kind of agent. Its hooks only report, and all else is done by key."""

import asyncio
import contextlib
import json
import re
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import Any

from core.errors import Refused, ToolUnusable
from core.hosts import Tmux
from core.hosts.programs import Ending, Keep
from core.kinds.clocks import zone_of
from core.kinds.cures import at_its_desk
from core.kinds.gemini.answering import Answering
from core.kinds.gemini.decoder import Cursor, Decoder, Evidence
from core.kinds.gemini.home import Homes
from core.kinds.gemini.input_box import as_prompt, as_typed
from core.kinds.gemini.installation import Installation, caveat_for
from core.kinds.gemini.requests import read_ask
from core.kinds.gemini.screen import Dialog, read_screen
from core.kinds.gemini.terminal import DRAW_SECONDS, Terminal
from core.kinds.gemini.transcript import reset_named_in
from core.kinds.kind import (
    Activity,
    Batch,
    Held,
    Hold,
    Launch,
    Mode,
    Progress,
    RunningSession,
    Screen,
    Session,
    Startup,
    Step,
    essence,
)
from core.kinds.launching import install_report_script, others_logins, pausing_tools, write_launch_script
from core.kinds.reports import Asked, Report
from core.kinds.request import Ask, Outcome, Request
from core.kinds.timeline import read_on

_DECODED_ON_THE_LOOP = 20_000
# It has nothing like the other modes, so in those it asks.
_APPROVAL_MODES: dict[str, str] = {Mode.ACCEPT_EDITS: "auto_edit", Mode.PLAN: "plan", Mode.BYPASS: "yolo"}
_MODEL = re.compile(r"auto|pro|flash|flash-lite|gem(ini|ma)-\d[\w.-]*")
_AT_THE_DESK_SECONDS = 60
_FIRST_HOOK_SECONDS = 45


class GeminiCli:
    name = "gemini"
    title = "Gemini CLI"
    caveat = ""
    rules_cure = "it ends with the session."
    can_use_glm = reports_cost = carries_on_at_reset = False
    modes: Sequence[Mode] = (Mode.DEFAULT, Mode.ACCEPT_EDITS, Mode.PLAN)

    def __init__(self, tmux: Tmux, mailbox: Path, command: Sequence[str]) -> None:
        self._host = tmux.host
        self._tmux = tmux
        self._mailbox = tmux.host.mailbox(mailbox)
        self._installation = Installation(tmux.host, command)
        self.login_cure = self._installation.log_in
        self._homes = Homes(tmux.host, mailbox)
        self._terminals: dict[str, Terminal] = {}
        self._cursors: dict[str, Mapping[str, Any]] = {}
        """The latest, since a caller's session can be older."""
        self._box_seen_at: dict[str, float] = {}
        self._on_news: Callable[[str], None] = lambda tag: None
        self._zone: tzinfo | None = None

    async def listen(self, on_news: Callable[[str], None]) -> None:
        self._on_news = on_news
        await self._mailbox.listen(on_news)
        await install_report_script(self._host, self._mailbox.root)
        self._zone = await zone_of(self._host)

    def close(self) -> None:
        self._mailbox.close()

    async def is_installed(self) -> bool:
        with contextlib.suppress(ToolUnusable):
            return bool(await self._installation.command())
        return False

    async def check(self) -> str:
        self.caveat = caveat_for(version := await self._installation.version())
        return version

    async def examine(self) -> str:
        self.caveat = caveat_for(version := await self._installation.version())
        if (method := await self._homes.sign_in_method()) is None:
            raise self._installation.logged_out()
        return f"{version}, set to sign in by {method}, at {(await self._installation.command())[0]}"

    async def ask_once(self, prompt: str, role: str, model: str, folder: Path, seconds: float) -> str:
        async with self._host.scratch_folder() as scratch:
            await self._homes.for_one_answer(scratch / "home")
            await self._host.write(scratch / "work/role.md", role)
            own = {"GEMINI_CLI_HOME": str(scratch / "home"), "GEMINI_SYSTEM_MD": str(scratch / "work/role.md")}
            chosen = ["--model", model] if _MODEL.fullmatch(model) else []
            done = await self._host.run(
                [*await self._installation.command(), "--skip-trust", *chosen],
                scratch / "work",
                seconds=seconds,
                stdin=as_prompt(prompt).encode(errors="replace"),
                variables={**dict.fromkeys(others_logins(self._host.environment, self.name)), **own},
                keep=Keep("start", 200_000),
                ending=Ending.TERMINATED,
            )
        return "" if done.status else done.output.encode(errors="replace").decode()

    async def prepare(self, session: Session, launch: Launch) -> tuple[Path, str | None]:
        command = [*await self._installation.command(), "--include-directories", str(launch.uploads)]
        if resumes := launch.resumes and session.transcript and await self._host.size(session.transcript):
            command += ["--resume", session.id]
        if launch.permission_mode:
            command += ["--approval-mode", _APPROVAL_MODES.get(launch.permission_mode, "default")]
        home = await self._homes.for_agent(session.tag, session.folder, launch.uploads)
        left_out = {*others_logins(self._host.environment, self.name), "GEMINI_CLI_TRUSTED_FOLDERS_PATH"}
        environment = {name: value for name, value in self._host.environment.items() if name not in left_out}
        environment |= {**launch.variables, "GEMINI_CLI_HOME": str(home)}
        # Its first process only restarts the second, as after the question of trust.
        environment.pop("GEMINI_CLI_NO_RELAUNCH", None)
        private, command = self._mailbox.root / session.tag, [*command, *launch.arguments]
        script = await write_launch_script(self._host, private, session.folder, command, environment)
        # The first hook brings the real id.
        return script, None if resumes else str(uuid.uuid4())

    async def startup(self, session: Session, *, on_glm: bool, is_slow: bool) -> tuple[Startup, Screen]:
        screen = await self._terminal(session).look()
        shown = screen.for_any_kind()
        if screen.asks_for_trust:
            self._box_seen_at.pop(session.tag, None)
            return Startup.ASKS_FOR_TRUST, shown
        if screen.asks_to_log_in:
            raise self._installation.logged_out()
        if screen.draft is None:
            return Startup.SHOWS_DIALOG if screen.dialog and (
                screen.dialog.marked or is_slow
            ) else Startup.LOADING, shown
        if session.pid:
            await self._homes.remember_trust(session.tag, session.folder)
            return Startup.READY, shown
        if "This folder is untrusted" in screen.text:
            cure = f"{at_its_desk(self._host)}, run `gemini` in that folder, and trust it with /permissions."
            raise Refused("Gemini CLI is set not to trust that folder, so my hooks would not run.", cure)
        # On a busy machine the start alone is slow, and the first hook comes seconds after the box.
        if time.monotonic() - self._box_seen_at.setdefault(session.tag, time.monotonic()) > _FIRST_HOOK_SECONDS:
            cure = "Remove `hooksConfig` from the project's .gemini/settings.json, and turn its sandbox off."
            raise Refused("Gemini CLI started, but its hooks do not run.", cure)
        return Startup.LOADING, shown

    async def trust(self, session: Session) -> None:
        async with (terminal := self._terminal(session)).keyboard() as keyboard:
            for _ in range(3):
                screen = await terminal.look_alone(keyboard)
                if not (screen.dialog and screen.asks_for_trust and (key := screen.dialog.key_for("Trust folder"))):
                    return
                await keyboard.press(key)
                if not (await terminal.look_until(lambda now: not now.asks_for_trust)).asks_for_trust:
                    return
        raise ToolUnusable("Gemini CLI did not take the answer.", f"Say “show {session.name}'s screen”.")

    async def running_sessions(self) -> list[RunningSession]:
        return []

    async def adopt(self, session: Session) -> Session:
        raise Refused("I can't follow a Gemini CLI that I did not start.")

    async def ask_to_exit(self, session: Session) -> bool:
        steps: list[Step] = []

        def progress(step: Step) -> bool:
            steps.append(step)
            return True

        # Its pane goes with it.
        with contextlib.suppress(ToolUnusable, Held, Refused):
            if await (terminal := self._terminal(session)).cancel():
                await terminal.submit("/quit", progress)
        return Step.SUBMITTING in steps

    async def forget(self, tag: str) -> None:
        self._terminals.pop(tag, None)
        self._cursors.pop(tag, None)
        self._box_seen_at.pop(tag, None)
        await self._host.remove(self._mailbox.root / tag)

    async def read(self, session: Session) -> Batch:
        cursor, looked_at, screen = Cursor.of(session.cursor), time.time() + self._host.clock_offset, None
        if cursor.turn:
            with contextlib.suppress(ToolUnusable):
                screen = await self._terminal(session).look()
        unread = await read_on(self._host, self._mailbox, session, cursor)
        is_running = session.pid is not None and await self._host.process(session.pid) is not None
        has_news = unread.lines or unread.calls
        meant = await self._host.read_text(self._mailbox.root / session.tag / "meant") if has_news else None
        evidence = Evidence(screen, looked_at, unread, is_running, json.loads(meant or "{}"), self._host.clock_offset)
        had_limit = bool(cursor.turn and cursor.turn.limit)
        decoder = Decoder(session, cursor, evidence, self._homes.chats)
        is_large = unread.size > _DECODED_ON_THE_LOOP
        batch = await asyncio.to_thread(decoder.decode) if is_large else decoder.decode()
        # Only once its words are stored, since they say when the limit resets.
        if screen and screen.limit and had_limit:
            await self._stop_at_limit(session)
        is_settling = batch.is_settling or bool(screen and screen.limit and not had_limit)
        found = [await self._with_plan(session, report) for report in batch.reports]
        return replace(batch, reports=found, is_settling=is_settling)

    async def acknowledge(self, session: Session, batch: Batch) -> None:
        self._cursors[session.tag] = batch.cursor
        await self._mailbox.forget(session.tag, batch.cursor.get("calls", ()))

    async def activity(self, session: Session, *, may_look: bool) -> Activity | None:
        if not may_look or (screen := await self._terminal(session).look()).is_unclear or screen.limit:
            return None
        turn = self._cursor(session).turn
        if screen.dialog:
            # Its request may be about to be reported.
            is_new = (
                turn
                and turn.waiting
                and not turn.asking
                and time.time() + self._host.clock_offset - turn.waiting_since < 3
            )
            return None if is_new else Activity("waiting")
        return Activity("working") if screen.is_busy else None if turn else Activity("idle")

    async def is_busy(self, session: Session) -> bool:
        return (screen := await self._terminal(session).look()).is_busy and screen.dialog is None

    async def screen(self, session: Session) -> Screen:
        return (await self._terminal(session).look_settled()).for_any_kind()

    def read_screen(self, coloured: str) -> Screen:
        return read_screen(coloured).for_any_kind()

    def reset_time(self, said: str, after: float) -> float | None:
        return reset_named_in(said, after, self._zone)

    def read_team_news(self, name: str, payload: Mapping[str, Any]) -> tuple[dict[str, Any], str, str] | None:
        return None

    def as_prompt(self, words: str) -> str:
        return as_prompt(words)

    async def deliver(self, session: Session, text: str, progress: Progress) -> bool:
        # The screen can look idle for a moment between a tool and the next reply.
        if self._cursor(session).turn:
            screen = await self._terminal(session).look()
            raise Held(Hold.DIALOG if screen.dialog and not screen.limit else Hold.BUSY)
        note = self._mailbox.root / session.tag / "meant"
        if (typed := await self._as_typed(session, text)) == text:
            noting = self._host.remove(note)
        else:
            noting = self._host.write(note, json.dumps({essence(typed): text}))
        return await self._terminal(session).submit(typed, progress, noting)

    async def deliver_again(self, session: Session, text: str) -> None:
        await self._terminal(session).submit_again(await self._as_typed(session, text))

    async def take_back(self, session: Session, text: str) -> bool:
        if (await self._terminal(session).look_settled()).dialog:
            raise Held(Hold.DIALOG)
        return await self.remove_returned(session, text)

    async def remove_returned(self, session: Session, text: str, seconds: float = 0) -> bool:
        return await self._terminal(session).take_back(await self._as_typed(session, text), seconds)

    async def pull_back(self, session: Session, text: str) -> bool:
        return False

    async def shows_refusal(self, session: Session, text: str) -> bool:
        return False

    def read_ask(self, payload: Mapping[str, Any]) -> Ask:
        return read_ask(payload)

    async def is_asking(self, session: Session, request: Request) -> bool | None:
        if not (turn := self._cursor(session).turn) or turn.asking != request.key:
            return False
        try:
            if (screen := await self._terminal(session).look()).is_unclear:
                return None
        except ToolUnusable:
            return None if session.pid and await self._host.process(session.pid) else False
        return screen.dialog is not None and turn.is_asking_in(screen.dialog)

    async def answer(self, session: Session, request: Request, mode: Mode | None = None) -> Outcome:
        assert request.outcome
        if request.outcome in (Outcome.ELSEWHERE, Outcome.BY_HOOK):
            return request.outcome
        try:
            async with (terminal := self._terminal(session)).keyboard() as keyboard:
                is_this_request = partial(self._is_dialog_of, session, request)
                is_at_rest = partial(self._is_at_rest, session)
                outcome = await Answering(terminal, keyboard, request, is_this_request, is_at_rest).give()
        except ToolUnusable:
            return Outcome.ENDED if request.outcome is Outcome.ENDED else Outcome.UNSURE
        # No hook announces the next dialog, or that a refusal has ended the turn.
        self._on_news(session.tag)
        # After a crash, the key that closed it may have been ours.
        return Outcome.UNSURE if outcome is Outcome.ELSEWHERE and request.is_handed_over else outcome

    def pausing_tools(self, session: Session) -> AbstractAsyncContextManager[None]:
        return pausing_tools(self._host, self._mailbox.root / session.tag)

    async def leave_note(self, session: Session, note: str) -> None:
        output = {"hookSpecificOutput": {"hookEventName": "BeforeAgent", "additionalContext": note}}
        with contextlib.suppress(OSError):
            await self._host.write(self._mailbox.root / session.tag / "note", json.dumps(output))

    async def interrupt(self, session: Session, *, is_stopping: bool) -> bool | None:
        terminal = self._terminal(session)
        screen = await terminal.look_until(lambda now: now.is_idle, 3 if is_stopping else 0)
        if screen.is_idle or not (screen.dialog or screen.is_busy or self._cursor(session).turn):
            return True if is_stopping else None
        has_stopped = await terminal.cancel()
        self._on_news(session.tag)
        return has_stopped

    async def stay_stopped(self, session: Session) -> None:
        """It never carries on by itself."""

    async def switch_model(self, session: Session, model: str, progress: Progress) -> str:
        """Gemini would take any name, and fail only with the next prompt."""
        name = re.sub(r"^gemini-(?!\d)", "", "-".join(model.casefold().replace("light", "lite").split()))
        if not _MODEL.fullmatch(name := f"gemini-{name}" if name[:1].isdigit() else name):
            choices = "There are: auto, pro, flash and flash lite. A full name such as gemini-2.5-pro works too."
            raise Refused(f"{session.name} has no such model.", choices)
        await self.deliver(session, f"/model set {name}", progress)
        done = f"Model set to {name}"
        screen = await self._terminal(session).look_until(lambda now: now.output.endswith(done), DRAW_SECONDS)
        if not screen.output.endswith(done):
            raise Refused("Gemini CLI did not switch.", f"Say “show {session.name}'s screen”.")
        return name

    async def switch_mode(self, session: Session, mode: Mode) -> None:
        if await self._terminal(session).switch_mode(mode) is not mode:
            cure = f"Say “show {session.name}'s screen” to see which it is in."
            raise Refused(f"Gemini CLI does not offer {session.name} that mode.", cure)

    async def press(self, session: Session, key: str) -> Screen:
        async with (terminal := self._terminal(session)).keyboard() as keyboard:
            before = await terminal.look()
            await keyboard.press(key)
            return (await terminal.look_until(lambda now: now.fingerprint != before.fingerprint, 1)).for_any_kind()

    async def fill_form(self, session: Session, words: str) -> Screen | None:
        return None

    def _terminal(self, session: Session) -> Terminal:
        if session.pane is None:
            raise ToolUnusable(f"{session.name} has no terminal yet.", "Try again in a moment.")
        return self._terminals.setdefault(session.tag, Terminal(self._tmux, session.pane))

    def _cursor(self, session: Session) -> Cursor:
        return Cursor.of(self._cursors.get(session.tag, session.cursor))

    async def _as_typed(self, session: Session, text: str) -> str:
        return await as_typed(self._host, session.folder, text)

    async def _is_dialog_of(self, session: Session, request: Request, dialog: Dialog) -> bool:
        """A hook runs before each dialog opens. Until that is read, this could be a later one just like it."""
        for _ in range(50):
            calls, _ = await self._mailbox.calls(session.tag, (cursor := self._cursor(session)).calls)
            if not any(call.event == "Notification" for call in calls) and cursor == self._cursor(session):
                return bool(cursor.turn and cursor.turn.asking == request.key and cursor.turn.is_asking_in(dialog))
            self._on_news(session.tag)
            await asyncio.sleep(0.1)
        return False

    async def _is_at_rest(self, session: Session) -> bool:
        process = await self._host.process(session.pid) if session.pid else None
        return process is None or not (process.is_busy or process.is_suspended)

    async def _stop_at_limit(self, session: Session) -> None:
        """Its dialog fires no hook. Someone at the desk can choose for themselves, and perhaps another model."""
        assert session.pane
        with contextlib.suppress(ToolUnusable):
            if (
                there := await self._tmux.presence(session.pane)
            ) and time.time() - there.active_at < _AT_THE_DESK_SECONDS:
                return
            async with (terminal := self._terminal(session)).keyboard() as keyboard:
                screen = await terminal.look_alone(keyboard)
                if screen.dialog and screen.limit and (key := screen.dialog.key_for("Stop")):
                    await keyboard.press(key)
                    await terminal.look_until(lambda now: not now.limit, DRAW_SECONDS)

    async def _with_plan(self, session: Session, report: Report) -> Report:
        """Its hooks have only the name of the plan's file."""
        if not isinstance(report, Asked) or report.payload["details"]["type"] != "exit_plan_mode":
            return report
        name = Path(str(report.payload["input"].get("plan_filename"))).name
        plans = session.transcript and session.transcript.parent.parent / session.id / "plans"
        plan = await self._host.read_text(plans / name) if plans else None
        return replace(report, payload={**report.payload, "plan": plan or f"I could not read {name}. See the screen."})
