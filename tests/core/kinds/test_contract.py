"""What every kind of agent must do, against its real program and a scripted model."""

import asyncio
import contextlib
import json
import os
import signal
from dataclasses import replace

import pytest
from PIL import Image

from core.hosts import Tmux
from core.kinds import reports
from core.kinds.kind import Held, Hold, Launch, Session, Startup, Step
from core.kinds.registry import KindOptions, make_kinds
from core.kinds.request import Outcome, Request, RequestKind
from tests.rig.kinds import ADAPTERS
from tests.rig.round_trips import CountingHost
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.anyio


class Driven:
    """Keeps one session as the store would."""

    def __init__(self, rig, name):
        self.adapter = rig.add_kind(name)
        self._rig, self.tmux = rig, Tmux(CountingHost(rig.claude_environment))
        self.kind = make_kinds(self.tmux, rig.folder / "run", KindOptions({name: self.adapter.command}))[name]
        self.session = Session("Alex", "tag", rig.add_project("work", trusted=False), None, None, "", None, {}, False)
        self._unread, self._last_said = [], ""
        self.round_trips = []
        """For each prompt, those before the step of submitting it."""

    async def start(self, *, resumes=False):
        launch = Launch(resumes, "default", False, (), {}, self._rig.cwd)
        script, new_id = await self.kind.prepare(self.session, launch)
        pane = await self.tmux.open(str(self._rig.socket), "tag", "Alex", script)
        self.session = replace(self.session, pane=pane, pid=None, id=new_id or self.session.id)
        stages = []
        async with asyncio.timeout(180):
            while Startup.READY not in stages:
                await asyncio.sleep(0.15)
                await self._read()
                stages.append((await self.kind.startup(self.session, on_glm=False, is_slow=False))[0])
                if stages[-1] is Startup.ASKS_FOR_TRUST:
                    await self.kind.trust(self.session)
        self._rig.remember_processes()
        return stages

    async def say(self, words):
        def progress(step):
            if step is Step.SUBMITTING:
                self.round_trips.append(self.tmux.host.round_trips - before)
            return True

        async with asyncio.timeout(30):
            while True:
                before = self.tmux.host.round_trips
                with contextlib.suppress(Held):
                    if not (has_left := await self.kind.deliver(self.session, words, progress)):
                        # As the worker does when a program has swallowed the Enter.
                        await self.kind.deliver_again(self.session, words)
                    return has_left
                await self._read()

    async def next(self, *wanted):
        """Passes over the reports of other sorts that come first."""
        async with asyncio.timeout(30):
            while not (self._unread and isinstance(report := self._unread.pop(0), wanted)):
                if not self._unread:
                    await self._read()
        return report

    async def request(self):
        asked = await self.next(reports.Asked)
        unanswered = {"answers": [], "ticked": [], "outcome": None, "reason": None, "is_handed_over": False}
        known = {"id": 1, "agent_id": 1, "key": asked.key, "payload": asked.payload, "asked_at": asked.at}
        await self.until_it_is("waiting")
        return Request(**vars(self.kind.read_ask(json.loads(json.dumps(asked.payload)))), **known, **unanswered)

    async def until_it_is(self, state):
        async with asyncio.timeout(30):
            while not (seen := await self.kind.activity(self.session, may_look=True)) or seen.state != state:
                await asyncio.sleep(0.05)

    async def _read(self):
        await asyncio.sleep(0.06)
        # As after a crash before the commit: what was read and not stored comes again.
        lost, batch = await self.kind.read(self.session), await self.kind.read(self.session)
        assert len(batch.reports) >= len(lost.reports)
        await self.kind.acknowledge(self.session, batch)
        self.session = replace(self.session, cursor=json.loads(json.dumps(batch.cursor)))
        for report in batch.reports:
            if isinstance(report, reports.SessionStarted):
                self.session = replace(self.session, id=report.session_id, transcript=report.transcript, pid=report.pid)
            elif isinstance(report, reports.Said):
                self._last_said = report.text
            elif isinstance(report, reports.TurnEnded) and report.text is None:
                report = replace(report, text=self._last_said)
            self._unread.append(report)


@pytest.fixture(params=ADAPTERS)
async def agent(rig, request):
    agent = Driven(rig, request.param)
    await agent.kind.listen(lambda tag: None)
    assert await agent.kind.check()
    # The answer restarts some programs, so only the test that resumes is asked.
    if not (is_asked := "resumed" in request.node.name):
        agent.adapter.trust(agent.session.folder)
    assert (Startup.ASKS_FOR_TRUST in await agent.start()) == is_asked
    yield agent
    agent.kind.close()


async def test_words_stay_words_and_each_turn_ends_once_in_its_own_way(agent, rig):
    Image.new("RGB", (9, 9)).save(picture := rig.cwd / "shot.png")
    for words in ("hello\nthere 👍🏽", f"see\n{picture}", "!touch ran", "/clear", "exit"):
        assert await agent.say(prompt := agent.kind.as_prompt(words))
        # A quick turn can be over before its prompt is in the transcript.
        both = [await agent.next(reports.PromptTaken, reports.TurnEnded) for _ in range(2)]
        taken, ended = sorted(both, key=lambda report: isinstance(report, reports.TurnEnded))
        assert (taken.text, taken.is_typed) == (prompt, True)
        assert isinstance(ended, reports.TurnEnded) and words in ended.text and rig.heard()[-1] == prompt
    assert len(rig.heard()) == 5 and not (agent.session.folder / "ran").exists()
    # A program that is slow to draw needs more looks, so the fewest count.
    assert min(agent.round_trips) == {"claude": 2, "codex": 2, "gemini": 3}[agent.kind.name]
    while not (await agent.next(reports.GaugesRead)).gauges.context:
        pass

    await agent.say(agent.adapter.usage_limit)
    assert (await agent.next(reports.TurnFailed, reports.TurnEnded)).error == "rate_limit"

    await agent.until_it_is("idle")
    assert await agent.kind.interrupt(agent.session, is_stopping=False) is None
    await agent.say("MOCK_HOLD long")
    await asyncio.to_thread(wait_for, lambda: "Holding long" in rig.screen("Alex"), "the answer to begin")
    await agent.until_it_is("working")
    assert await agent.kind.interrupt(agent.session, is_stopping=False) is True
    assert isinstance(await agent.next(reports.TurnInterrupted, reports.TurnEnded), reports.TurnInterrupted)

    steps = []
    await agent.kind.deliver(agent.session, "called off", lambda step: steps.append(step) or step is Step.TYPING)
    await agent.say("last")
    await agent.next(reports.TurnEnded)
    assert steps[-1] is Step.SUBMITTING and not any("called off" in text for text in rig.heard())


async def test_requests_are_read_hold_prompts_and_take_their_answers(agent, rig):
    async def answer(request, outcome, **more):
        assert await agent.kind.is_asking(agent.session, request)
        assert await agent.kind.answer(agent.session, replace(request, outcome=outcome, **more)) is outcome
        ended = await agent.next(reports.TurnEnded, reports.TurnInterrupted)
        assert await agent.kind.is_asking(agent.session, request) is False
        return getattr(ended, "text", "")

    async def contest(file, key, outcome, stalled_seconds):
        """A key at the terminal and an answer reach it in the same instant."""
        await agent.say(f"MOCK_BASH touch {file}")
        request = replace(await agent.request(), outcome=outcome)
        await asyncio.to_thread(wait_for, lambda: agent.adapter.permission_dialog in rig.screen("Alex"), "the dialog")
        await asyncio.sleep(0.3)  # A new dialog ignores keys, and shows no sign of when that ends.
        os.kill(agent.session.pid, signal.SIGSTOP)
        rig.press("Alex", key)
        asyncio.get_running_loop().call_later(stalled_seconds, os.kill, agent.session.pid, signal.SIGCONT)
        shown = await agent.kind.answer(agent.session, request)
        await agent.next(reports.TurnEnded, reports.TurnInterrupted)
        return shown, (agent.session.folder / file).exists()

    await agent.say("MOCK_BASH touch refused")
    request = await agent.request()
    assert (request.kind, request.action, request.target) == (RequestKind.PERMISSION, "run", "touch refused")
    with pytest.raises(Held, match=Hold.DIALOG):
        await agent.kind.deliver(agent.session, "yes", lambda step: True)
    assert "not that file" in await answer(request, Outcome.DENIED, reason="not that file") or not request.takes_reason

    await agent.say("MOCK_BASH touch allowed")
    await answer(await agent.request(), Outcome.ALLOWED)
    assert [path.name for path in agent.session.folder.glob("[ar]*")] == ["allowed"]

    shown, has_run = await contest("contested", "Enter", Outcome.DENIED, 0.1)
    assert shown is (Outcome.ELSEWHERE if has_run else Outcome.DENIED)
    if agent.kind.name == "gemini":
        # It is answered by key, and read together with ours these would mean "for this session" and "once".
        assert await contest("once", "Enter", Outcome.DENIED, 0.5) == (Outcome.ELSEWHERE, True)
        assert await contest("never", "3", Outcome.ALLOWED, 0.5) == (Outcome.ELSEWHERE, False)

    await agent.say("MOCK_ASK")
    request = await agent.request()
    assert [option.label for option in request.questions[0].options] == ["Red", "Green", "Blue"]
    assert "Green" in await answer(request, Outcome.ANSWERED, answers=["Green"])

    await agent.say("MOCK_BASH touch at-the-end")
    await agent.request()
    assert await agent.kind.ask_to_exit(agent.session)
    assert (await agent.next(reports.Exited)).is_clean and not (agent.session.folder / "at-the-end").exists()


async def test_a_conversation_is_compacted_cleared_ended_and_resumed(agent, rig):
    await agent.say("first")
    await agent.next(reports.TurnEnded)
    await agent.say("/compact")
    assert (await agent.next(reports.Compacted)).manual
    await agent.until_it_is("idle")
    before = agent.session.id
    await agent.say("/clear")
    while (await agent.next(reports.SessionStarted)).session_id == before:
        pass
    await agent.say("second")
    await agent.next(reports.TurnEnded)
    assert "Scripted reply: second" in (await agent.kind.screen(agent.session)).text

    assert await agent.kind.ask_to_exit(agent.session)
    await agent.next(reports.Exited)
    await agent.kind.forget("tag")
    await asyncio.to_thread(wait_for, lambda: not rig.panes(), "its pane to close")
    assert Startup.ASKS_FOR_TRUST not in await agent.start(resumes=True)
    await agent.say("third")
    assert (await agent.next(reports.TurnEnded)).text == "Scripted reply: third"
    assert len({prompt.session_id for prompt in rig.model.prompts[-2:]}) == 1
