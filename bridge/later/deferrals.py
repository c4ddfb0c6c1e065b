"""The commands that were put off, as the store has them."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from bridge.conversation.running import commands_in
from core import events
from core.crew import Crew
from core.store import Repair
from intents import Command, Intent

Json = Mapping[str, Any]
_OPEN = "stage IN ('waiting', 'held')"


class Stage(StrEnum):
    WAITING = "waiting"
    HELD = "held"
    """The person was asked about it, and nothing but their answer moves it."""
    DONE = "done"
    DROPPED = "dropped"


@dataclass(frozen=True)
class Condition:
    kind: str
    """The name of its check, in `conditions.py`."""
    words: str
    """Such as "when Alex is done". Empty for a plain time."""
    state: Json
    """The check's own. `at` is a time to show, and `schedule` makes it recur."""


@dataclass(frozen=True)
class Deferral(Condition):
    id: int
    origin: str
    """Of the message that gave it, which has its chat and its person."""
    deed: str
    """Such as "kill Betty"."""
    terms: Json
    """Its commands, and what they are bound to."""
    follows: int | None
    """The link before it in a chain, until that has been carried out."""
    stage: Stage
    doubt: str
    """What the person was last asked about it."""
    last_run: str | None
    since: float

    @property
    def commands(self) -> list[Command]:
        return commands_in(self.terms)

    @property
    def is_open(self) -> bool:
        return self.stage in (Stage.WAITING, Stage.HELD)

    @property
    def recurs(self) -> bool:
        return "schedule" in self.state

    @property
    def only_creates(self) -> bool:
        return {command.intent for command in self.commands} - {Intent.BUDGET} == {Intent.CREATE}

    @property
    def only_tells(self) -> bool:
        return all(command.intent in (Intent.REMIND, Intent.NOTIFY) for command in self.commands)


class Deferrals:
    REPAIRS = (Repair(f"UPDATE deferrals SET kind = 'damaged' WHERE {_OPEN} AND state NOT LIKE '%\"schedule\"%'"),)

    def __init__(self, crew: Crew) -> None:
        self._store = crew.store
        self._events = crew.events

    def add(self, origin: str, deed: str, terms: Json, condition: Condition, follows: int | None = None) -> Deferral:
        what = {"origin": origin, "deed": deed, "terms": json.dumps(terms), "follows": follows}
        when = {"kind": condition.kind, "words": condition.words, "state": json.dumps(condition.state)}
        row_id = self._store.insert("deferrals", **what, **when, stage=Stage.WAITING, since=time.time())
        self._events.record(events.DeferralChanged(origin=origin, deferral_id=row_id, stage=Stage.WAITING))
        return self._where("id = ?", row_id)[0]

    def get(self, deferral_id: int) -> Deferral | None:
        return next(iter(self._where("id = ?", deferral_id)), None)

    def open(self) -> list[Deferral]:
        return self._where(f"{_OPEN} ORDER BY id")

    def lately_done(self, most: int) -> list[Deferral]:
        return self._where("stage = 'done' ORDER BY id DESC LIMIT ?", most)

    def following(self, link: Deferral) -> list[Deferral]:
        return [one for one in self.open() if one.follows == link.id]

    def note(self, deferral: Deferral, **columns: object) -> None:
        encoded = {name: json.dumps(value) if name == "state" else value for name, value in columns.items()}
        self._store.update("deferrals", deferral.id, **encoded)

    def move(self, deferral: Deferral, stage: Stage, **columns: object) -> None:
        self.note(deferral, stage=stage, since=time.time(), **columns)
        self._events.record(events.DeferralChanged(origin=deferral.origin, deferral_id=deferral.id, stage=stage))

    def prune(self, before: float) -> None:
        self._store.execute(f"DELETE FROM deferrals WHERE since < ? AND NOT {_OPEN}", before)

    def _where(self, condition: str, *values: object) -> list[Deferral]:
        rows = self._store.all(f"SELECT * FROM deferrals WHERE {condition}", *values)
        decoded = ({**row, "terms": json.loads(row["terms"]), "state": json.loads(row["state"])} for row in rows)
        return [Deferral(**{**fields, "stage": Stage(fields["stage"])}) for fields in decoded]
