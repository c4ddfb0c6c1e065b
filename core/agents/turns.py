"""What was said to and by each agent. Hooks bring a turn at once; the transcript makes it exact and fills the gaps."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from core import events
from core.agents.agent import Agent
from core.kinds.kind import essence
from core.kinds.reports import Role, Said, TokensUsed
from core.store import EventLog, Row, Store

# How far apart a hook and a transcript line may be and still be the same turn. A queued prompt is written late.
_SAME_TURN_SECONDS = {"assistant": 600, "user": 30 * 24 * 3600}
_MOST_CANDIDATES = 200
_MOST_IN_A_TURN = 2000
# Enough for `read` and `resume`, however long ago the agent spoke.
TURNS_ALWAYS_KEPT = 20


@dataclass(frozen=True)
class Turn:
    id: int
    role: Role
    text: str
    timestamp: float
    jsonl_entry_hash: str | None

    @property
    def timestamp_source(self) -> Literal["jsonl", "hook"]:
        return "jsonl" if self.jsonl_entry_hash else "hook"


class Turns:
    def __init__(self, store: Store, events: EventLog) -> None:
        self._store = store
        self._events = events

    def get(self, turn_id: int) -> Turn | None:
        return next(iter(self._where("id = ?", turn_id)), None)

    def of(self, agent: Agent) -> list[Turn]:
        return self._where("agent_id = ? ORDER BY timestamp, id", agent.id)

    def ids_of(self, agent: Agent, last: int = 0) -> list[int]:
        """Oldest first. `last` keeps only that many of the newest."""
        newest = "SELECT id FROM turns WHERE agent_id = ? ORDER BY timestamp DESC, id DESC LIMIT ?"
        return [row["id"] for row in reversed(self._store.all(newest, agent.id, min(last, 2**31) or -1))]

    def has_any(self, agent: Agent) -> bool:
        """Claude Code cannot resume a conversation in which nothing was said."""
        written = "agent_id = ? AND session_id = ? AND jsonl_entry_hash IS NOT NULL LIMIT 1"
        return bool(self._where(written, agent.id, agent.session_id))

    def last_reply(self, agent: Agent) -> Turn | None:
        """In the conversation as it is now: `/clear` starts another."""
        condition = "agent_id = ? AND session_id = ? AND +role = 'assistant' ORDER BY timestamp DESC, id DESC LIMIT 1"
        return next(iter(self._where(condition, agent.id, agent.session_id)), None)

    def last_prompts(self, agent: Agent, most: int) -> list[str]:
        """In the conversation as it is now, oldest first."""
        condition = "agent_id = ? AND session_id = ? AND +role = 'user' ORDER BY timestamp DESC, id DESC LIMIT ?"
        return [turn.text for turn in reversed(self._where(condition, agent.id, agent.session_id, most))]

    def last_prompt_time(self, agent: Agent) -> float:
        prompts = self._where("agent_id = ? AND +role = 'user' ORDER BY timestamp DESC LIMIT 1", agent.id)
        return prompts[0].timestamp if prompts else 0

    def prompts_between(self, agent: Agent, start: float, end: float, most: int = 20) -> list[str]:
        """The last so many, oldest first."""
        condition = (
            "agent_id = ? AND +role = 'user' AND timestamp >= ? AND timestamp < ? ORDER BY timestamp DESC LIMIT ?"
        )
        return [turn.text for turn in reversed(self._where(condition, agent.id, start, end, most))]

    def leading_up_to(self, turn: Turn) -> list[Turn]:
        """What the agent said before this reply in the same turn, between its tool calls. Oldest first."""
        earlier = self._store.all(
            """SELECT id, is_boundary, role FROM turns
               WHERE (agent_id, session_id) = (SELECT agent_id, session_id FROM turns WHERE id = ?1)
               AND timestamp <= ?2 AND id != ?1 ORDER BY timestamp DESC, id DESC LIMIT ?3""",
            *(turn.id, turn.timestamp, _MOST_IN_A_TURN),
        )
        own = [row["id"] for row in takewhile(lambda row: not row["is_boundary"], earlier) if row["role"] != "user"]
        return [said for turn_id in reversed(own) if (said := self.get(turn_id))]

    def end(self, agent: Agent, text: str | None, at: float) -> int | None:
        """Returns the turn's last reply, if it has one."""
        if text is not None and text.strip():
            turn_id = self.add_from_hook(agent, "assistant", text, at)
        elif (last := self.last_reply(agent)) and not self._is_past(agent, last):
            turn_id = last.id
        else:
            return None
        self._store.update("turns", turn_id, is_boundary=True)
        return turn_id

    def remove_unwritten(self, turn_id: int | None) -> None:
        self._store.execute("DELETE FROM turns WHERE id = ? AND jsonl_entry_hash IS NULL", turn_id)

    def add_from_hook(self, agent: Agent, role: Role, text: str, at: float) -> int:
        """A Stop hook has only the reply's last block; the turn has them all if the transcript got there first."""
        text = text.strip()
        written = self._store.all(
            """SELECT * FROM turns WHERE agent_id = ?1 AND role = ?2 AND hooked = 0 AND timestamp > ?3 AND id >
               coalesce((SELECT max(id) FROM turns WHERE agent_id = ?1 AND role = ?2 AND hooked = 1), 0)
               ORDER BY abs(timestamp - ?4) LIMIT ?5""",
            *(agent.id, role, at - _SAME_TURN_SECONDS["assistant"], at, _MOST_CANDIDATES),
        )
        for row in written:
            if _is_same(role, row["text"], text):
                self._store.update("turns", row["id"], hooked=True)
                return int(row["id"])
        return self._insert(agent, role, text=text, timestamp=at, hooked=True)

    def tokens_used(self) -> tuple[int, int]:
        """In and out, over all agents so far. Subagents have transcripts of their own, and are not counted."""
        tokens_in, tokens_out = self._store.fact("tokens", (0, 0))
        return tokens_in, tokens_out

    def count_tokens(self, agent: Agent, used: TokensUsed) -> None:
        tokens_in, tokens_out = self.tokens_used()
        last_id, last_in, last_out = self._store.fact(f"usage:{agent.id}", (None, 0, 0))
        if last_id == used.message_id:
            tokens_in, tokens_out = tokens_in - last_in, tokens_out - last_out
        self._store.set_fact("tokens", (tokens_in + used.tokens_in, tokens_out + used.tokens_out))
        self._store.set_fact(f"usage:{agent.id}", (used.message_id, used.tokens_in, used.tokens_out))

    def add_from_transcript(self, agent: Agent, entry: Said) -> None:
        begun = self._store.one(
            "SELECT * FROM turns WHERE agent_id = ? AND message_id = ?", agent.id, entry.message_id
        ) or self._store.one("SELECT * FROM turns WHERE agent_id = ? AND jsonl_entry_hash = ?", agent.id, entry.hash)
        if begun and begun["session_id"] != agent.session_id:
            # A branch of a conversation begins as a copy of it.
            self._store.update("turns", begun["id"], session_id=agent.session_id)
        if begun and (begun["jsonl_entry_hash"] == entry.hash or f"\n\n{entry.text}\n\n" in f"{begun['text']}\n\n"):
            return
        text = f"{begun['text']}\n\n{entry.text}" if begun else entry.text
        exact = {
            "text": text,
            "timestamp": entry.at,
            "jsonl_entry_hash": begun["jsonl_entry_hash"] if begun else entry.hash,
            "message_id": entry.message_id,
        } | ({"is_boundary": True} if entry.starts_turn else {})
        if reported := self._reported_by_hook(agent, entry):
            if begun:
                self._store.execute("DELETE FROM turns WHERE id = ?", begun["id"])
            self._store.update("turns", reported["id"], **exact)
            if begun:
                self._events.record(events.TurnExtended(agent_id=agent.id, origin=agent.origin, turn_id=reported["id"]))
        elif begun:
            self._store.update("turns", begun["id"], **exact)
        else:
            self._insert(agent, entry.role, hooked=False, **exact)

    async def prune(self, before: float, ended_agents: list[int]) -> None:
        self._store.delete_facts(f"usage:{agent_id}" for agent_id in ended_agents)
        old = f"""timestamp < ? AND timestamp < (
            SELECT timestamp FROM turns AS own WHERE own.agent_id = turns.agent_id
            ORDER BY timestamp DESC LIMIT 1 OFFSET {TURNS_ALWAYS_KEPT - 1})"""
        await self._store.delete_gradually("turns", old, before)

    def _is_past(self, agent: Agent, turn: Turn) -> bool:
        return bool(self._where("agent_id = ? AND timestamp >= ? AND is_boundary LIMIT 1", agent.id, turn.timestamp))

    def _reported_by_hook(self, agent: Agent, entry: Said) -> Row | None:
        unmatched = self._store.all(
            """SELECT * FROM turns WHERE agent_id = ? AND jsonl_entry_hash IS NULL AND +role = ?
               AND abs(timestamp - ?) < ? ORDER BY abs(timestamp - ?) LIMIT ?""",
            *(agent.id, entry.role, entry.at, _SAME_TURN_SECONDS[entry.role], entry.at, _MOST_CANDIDATES),
        )
        return next((row for row in unmatched if _is_same(entry.role, entry.text, row["text"])), None)

    def _insert(self, agent: Agent, role: Role, **columns: object) -> int:
        return self._store.insert("turns", agent_id=agent.id, session_id=agent.session_id, role=role, **columns)

    def _where(self, condition: str, *values: object) -> list[Turn]:
        rows = self._store.all(
            f"SELECT id, role, text, timestamp, jsonl_entry_hash FROM turns WHERE {condition}", *values
        )
        return [Turn(*row) for row in rows]


def _is_same(role: Role, written: str, reported: str) -> bool:
    if written == reported:
        return True
    return written.endswith(f"\n\n{reported}") if role == "assistant" else essence(written) == essence(reported)
