import asyncio
import json
import time
import uuid
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.agents import Agents
from core.agents.orders import Kind, Stage
from core.agents.startup import AgentOptions
from core.hosts.local import LocalHost
from core.kinds.claude.transcript import read_line
from core.kinds.kind import Batch
from core.kinds.reports import Asked, PromptSubmitted, Said, TurnEnded
from core.kinds.request import Outcome
from core.kinds.timeline import BYTES_AT_A_TIME
from core.projects import Projects
from core.store import EventLog, Store
from tests.rig.machines import only_machine

NOW = float(int(time.time()))


class CountingHost(LocalHost):
    bytes_read = 0

    async def read(self, path, size, offset=0):
        content = await super().read(path, size, offset)
        self.bytes_read += len(content or b"")
        return content


class Conversation:
    def __init__(self, folder):
        store, self.host = Store(folder / "store.db"), CountingHost({})
        machines = only_machine(store, self.host, folder)
        self.kind = machines.local.kinds["claude"]
        self.agents = Agents(store, EventLog(store), None, machines, AgentOptions(None), lambda: False)
        self.file = folder / "transcript.jsonl"
        self.file.touch()
        agent = self.agents.roster.enlist(Projects(store).add(folder), folder, "", None)
        self.agents.roster.note(agent, transcript=str(self.file), cursor=json.dumps({"settled_at": NOW + 1000}))
        self.agent = self.agents.roster.get(agent.id)

    def write(self, *lines):
        with self.file.open("a") as file:
            file.writelines(lines)

    def hook(self, role, text, at=0):
        return self.agents.turns.add_from_hook(self.agent, role, text, NOW + at)

    def turns(self):
        asyncio.run(self.agents.catch_up(self.agent))
        return self.agents.turns.of(self.agent)


def line(at, **fields):
    stamp = datetime.fromtimestamp(NOW + at, UTC).isoformat().replace("+00:00", "Z")
    return json.dumps({"uuid": str(uuid.uuid4()), "timestamp": stamp, **fields}) + "\n"


def user(text, at=0):
    return line(at, type="user", origin={"kind": "human"}, message={"content": text})


def assistant(text, at=0, message_id=None, **flags):
    message = {"id": message_id or str(uuid.uuid4()), "content": [{"type": "text", "text": text}]}
    return line(at, type="assistant", message=message, **flags)


@pytest.fixture
def conversation(tmp_path):
    return Conversation(tmp_path)


def test_the_transcript_corrects_times_and_adds_missing_turns_and_leaves_state_alone(conversation):
    conversation.hook("user", "run the tests", 1)
    assert [(turn.timestamp_source, turn.jsonl_entry_hash) for turn in conversation.turns()] == [("hook", None)]
    conversation.write(user("run the tests", 0.25), assistant("Running them.", 2))

    turns = conversation.turns()
    assert [(turn.role, turn.text, turn.timestamp - NOW) for turn in turns] == [
        ("user", "run the tests", 0.25),
        ("assistant", "Running them.", 2),
    ]
    assert {turn.timestamp_source for turn in turns} == {"jsonl"}
    after = conversation.agents.roster.get(conversation.agent.id)
    assert (after.state, after.since) == (conversation.agent.state, conversation.agent.since)


def test_a_turn_whose_question_the_phone_answered_is_the_phones_however_late_its_prompt_is_written(conversation):
    agents, agent = conversation.agents, conversation.agent
    agents.roster.note(agent, cursor="{}")
    agents.requests.receive(agent, Asked(NOW + 1, "hook", {"tool_name": "Bash", "tool_input": {"command": "ls"}}))
    agents.requests.allow(agents.requests.open(agent)[0].id, "message:7")
    conversation.write(user("list the files", 0))
    conversation.turns()
    assert (agents.roster.get(agent.id).at_desk, agents.roster.get(agent.id).origin) == (False, "message:7")


@pytest.mark.anyio
async def test_a_decision_is_told_before_the_end_of_the_turn_that_it_let_go_on(conversation, monkeypatch):
    agents, agent, has_ended = conversation.agents, conversation.agent, asyncio.Event()

    async def read(session):
        has_ended.set()
        return Batch([TurnEnded(NOW + 2, "Done.", 0)])

    monkeypatch.setattr(conversation.kind, "read", read)
    agents.requests.receive(agent, Asked(NOW + 1, "hook", {"tool_name": "Bash", "tool_input": {"command": "ls"}}))
    (request,) = agents.requests.open(agent)
    agents.requests.allow(request.id, "message:7")
    agents.requests.mark_handed_over(request)
    following = asyncio.create_task(agents.catch_up(agent))
    await has_ended.wait()
    assert agents.turns.last_reply(agent) is None
    agents.requests.close(request, Outcome.ALLOWED)
    await following
    assert agents.turns.last_reply(agent).text == "Done."


def test_a_form_of_a_turn_typed_at_the_desk_is_left_there_however_late_its_prompt_is_written(conversation):
    agents, agent = conversation.agents, conversation.agent
    schema = {"properties": {"word": {"type": "string"}}, "required": ["word"]}
    form = {"hook_event_name": "Elicitation", "mcp_server_name": "garden", "message": "?", "requested_schema": schema}
    agents._follower._commit(agent, Batch([PromptSubmitted(NOW, "ask the garden"), Asked(NOW + 1, "hook", form)]))
    (request,) = agents.requests.recent()
    assert request.hides_dialog and request.outcome is Outcome.ELSEWHERE


def test_a_branch_of_the_conversation_has_its_last_reply(conversation):
    conversation.write(assistant("Hello."))
    conversation.turns()
    roster = conversation.agents.roster
    roster.note(conversation.agent, session_id="branch", cursor="{}")
    assert len(conversation.turns()) == 1
    assert conversation.agents.turns.last_reply(roster.get(conversation.agent.id)).text == "Hello."


def test_the_same_words_a_day_later_are_not_the_receipt_of_a_prompt_that_was_given_up(conversation):
    orders, agent = conversation.agents.orders, conversation.agent
    orders.add(agent, Kind.PROMPT, "continue", None)
    orders.mark(orders.unfinished(agent)[0], Stage.UNSURE)
    assert orders.matching(agent, "continue", time.time() + 60, Stage.UNSURE)
    assert not orders.matching(agent, "continue", time.time() + 86_400, Stage.UNSURE)


def test_a_half_written_line_waits_and_what_is_not_conversation_is_passed_over(conversation):
    whole = assistant("Hello.")
    queued = {"type": "queued_command", "prompt": "and this", "origin": {"kind": "human"}}
    conversation.write(
        "not json\n",
        line(0, type="something-new"),
        line(0, type="user", origin={"kind": "task-notification"}, message={"content": "<task-notification>"}),
        assistant("API Error", isApiErrorMessage=True),
        assistant("From a subagent", isSidechain=True),
        line(-1, type="attachment", attachment=queued),
        whole[:40],
    )
    assert [turn.text for turn in conversation.turns()] == ["and this"]
    conversation.write(whole[40:])
    assert [turn.text for turn in conversation.turns()] == ["and this", "Hello."]


def test_a_rewritten_transcript_makes_no_duplicates(conversation):
    lines = [user("hi"), assistant("One.", 1, "m"), assistant("Two.", 2, "m")]
    conversation.write(*lines, line(3, type="mode"))
    before = conversation.turns()
    conversation.file.write_text("".join(lines))
    assert conversation.turns() == before
    assert [turn.text for turn in before] == ["hi", "One.\n\nTwo."]


def test_a_turn_reads_only_what_is_new_however_long_the_transcript(conversation):
    bulk = line(0, type="user", message={"content": [{"type": "tool_result", "content": "x" * 500_000}]})
    conversation.write(*[bulk] * 20)
    asyncio.run(conversation.kind.read(conversation.agent.session))
    assert conversation.host.bytes_read < BYTES_AT_A_TIME + 2 * len(bulk)
    conversation.turns()

    conversation.host.bytes_read = 0
    conversation.write(new := assistant("Done."))
    assert [turn.text for turn in conversation.turns()] == ["Done."]
    assert conversation.host.bytes_read == len(new)


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    replies=st.lists(st.lists(st.sampled_from(["Done.", "Yes."]), min_size=1, max_size=2), min_size=1, max_size=4),
    order=st.randoms(use_true_random=False),
)
def test_hooks_and_transcript_lines_give_the_same_turns_in_any_interleaving(tmp_path_factory, replies, order):
    conversation = Conversation(tmp_path_factory.mktemp("turns"))
    hooks, lines, expected = [], [], []
    for number, blocks in enumerate(replies):
        at = 10 * number
        blocks = [f"Part {number}."] * (len(blocks) - 1) + blocks[-1:]
        hooks += [("user", "go on", at), ("assistant", blocks[-1], at + 3)]
        lines += [user("go on", at), *(assistant(block, at + 1 + n, f"m{number}") for n, block in enumerate(blocks))]
        expected += ["go on", "\n\n".join(blocks)]
    while hooks or lines:
        if hooks and (not lines or order.random() < 0.5):
            conversation.hook(*hooks.pop(0))
        else:
            conversation.write(lines.pop(0))
            conversation.turns()
    assert [(turn.text, turn.timestamp_source) for turn in conversation.turns()] == [
        (text, "jsonl") for text in expected
    ]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["user", "assistant", "human", "text", "2026-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["type", "message", "content", "id", "origin", "kind", "timestamp", "text"]), inner
        )
    ),
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_no_line_is_an_error(raw):
    assert all(report.text for report in read_line(raw) if isinstance(report, Said))
