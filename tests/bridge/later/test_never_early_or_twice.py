"""Whenever the service dies, no deferred command runs early, twice, or after it was taken back."""

import contextlib
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from bridge.later import firing
from bridge.later.deferrals import Deferrals
from bridge.messages.message import Kind
from tests.rig.simulated_day import SimulatedDay

NAMES = ("Alex", "Betty")
AWAITED = st.sampled_from(NAMES)


class Killed(BaseException):
    pass


@dataclass
class Promise:
    """The test's own account of one command."""

    due_at: float | None = None
    awaits: str | None = None
    may_run: bool = False
    is_taken_back: bool = False


class Deferring(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = contextlib.ExitStack()
        self.day = SimulatedDay(Path(self.cleanup.enter_context(TemporaryDirectory())))
        self.cleanup.callback(self.day.store.close)
        self.cleanup.enter_context(patch.object(time, "time", lambda: self.day.now))
        self.day.enlist(3)
        self.promises, self.tokens = {}, {}

    def teardown(self):
        self.cleanup.close()

    def give(self, when, promise):
        self.promises[task := f"task{len(self.promises)}"] = promise
        assert task in self.day.say(f"{when}, tell Cleo to do {task}")
        entry = next(entry for entry in reversed(self.day.said) if task in entry.reply.voiced)
        self.tokens[task] = next(entry.token(one) for one in entry.reply.buttons if one.label.startswith("Cancel"))

    def runs(self):
        return Counter(prompt.split()[-1] for prompt in self.day.prompts())

    @rule(minutes=st.sampled_from([2, 30, 600]))
    def put_off_until_a_time(self, minutes):
        self.give(f"in {minutes} minutes", Promise(due_at=self.day.now + 1 + minutes * 60))

    @rule(name=AWAITED)
    def put_off_until_done(self, name):
        self.give(f"when {name} is done", Promise(awaits=name))

    @initialize()
    def begin_with_one_of_each(self):
        self.put_off_until_a_time(30)
        for name in NAMES:
            self.put_off_until_done(name)

    @rule(name=AWAITED, end=st.sampled_from(["asked", "finished", "failed", "interrupted", None]))
    def take_a_turn(self, name, end):
        self.day.begin(name)
        self.day.look()
        self.runs_once_when_due_or_still_waits()
        for promise in self.promises.values():
            promise.may_run |= end == "finished" and promise.awaits == name
        if end:
            self.day.end(name, "Which one?" if end == "asked" else "Done.", end.replace("asked", "finished"))

    @rule(seconds=st.sampled_from([-2, 1, -3600, 40_000]), dies=st.booleans())
    def move_the_clock(self, seconds, dies):
        """To around the next time that is due. It may die after it has given a command, and before the commit."""
        ahead = [one.due_at for one in self.promises.values() if one.due_at and one.due_at > self.day.now]
        self.day.now = min(ahead, default=self.day.now) + seconds
        if dies:
            run = firing.run

            def run_and_die(*arguments):
                run(*arguments)
                raise Killed

            with patch.object(firing, "run", run_and_die), contextlib.suppress(Killed):
                self.day.look()
            self.day.restart()
        self.day.look()

    @rule(data=st.data())
    def take_back(self, data):
        task = data.draw(st.sampled_from(sorted(self.promises)))
        said = self.day.say(self.tokens[task], kind=Kind.TAP)
        self.promises[task].is_taken_back |= said.startswith("Cancelled")

    @precondition(lambda self: Deferrals(self.day.ctx.crew).open())
    @rule()
    def send_the_oldest_now(self):
        task = Deferrals(self.day.ctx.crew).open()[0].commands[0].text.split()[-1]
        self.day.begin("Cleo")
        self.day.say("what's queued")
        self.promises[task].may_run = True
        self.day.tap("Send 1 now")
        assert self.runs()[task] == 1

    @invariant()
    def runs_once_when_due_or_still_waits(self):
        runs = self.runs()
        waiting = {one.commands[0].text.split()[-1]: one for one in Deferrals(self.day.ctx.crew).open()}
        for task, promise in self.promises.items():
            promise.may_run |= promise.due_at is not None and self.day.now >= promise.due_at
            assert runs[task] <= (promise.may_run and not promise.is_taken_back)
            assert runs[task] + promise.is_taken_back + (task in waiting) == 1
            if task in waiting and promise.due_at and self.day.now > promise.due_at + 1:
                assert waiting[task].doubt


TestDeferring = Deferring.TestCase
TestDeferring.settings = settings(
    max_examples=20,
    stateful_step_count=20,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
