"""One run: three real agents, a person who keeps sending and allowing, a saboteur, and a typist at the desk."""

import random
import time
from dataclasses import dataclass

from tests.rig.faults.audit import Audit
from tests.rig.faults.saboteur import Saboteur
from tests.rig.faults.traffic import Witness, write_notes
from tests.rig.faults.typist import Typist
from tests.rig.rig import READY, START_UP_SECONDS

CLAUDE_ALONE = ("claude",) * 3
SECONDS_BETWEEN_MESSAGES = 0.2
# With nothing new for this long after the last fault, what is missing counts as lost.
PATIENCE_SECONDS = 45
_TICK_SECONDS = 0.01


@dataclass(frozen=True)
class Outcome:
    figures: dict
    violations: dict

    @property
    def is_clean(self):
        return not any(self.violations.values())


def fault_run(rig, messages, seed, kinds=CLAUDE_ALONE):
    for kind in kinds:
        rig.add_kind(kind)
    project = rig.add_project("billing-api")
    chance, began = random.Random(seed), time.monotonic()
    notes = write_notes(messages, agents := _start_agents(rig, kinds), chance)
    typist = Typist(rig, agents, random.Random(seed))
    rig.model.reply_with(witness := Witness(notes))
    saboteur, tapped = Saboteur(rig, random.Random(chance.random())), set()

    def tick():
        for message in rig.phone.messages:
            if "Allow" in message.buttons and message.id not in tapped:
                tapped.add(message.id)
                rig.phone.tap(message, "Allow", wait=False)
        time.sleep(_TICK_SECONDS)

    for note in notes:
        rig.phone.say(f"/tell {note.agent} {note.words}")
        saboteur.message_sent()
        next_at = time.monotonic() + chance.expovariate(1 / SECONDS_BETWEEN_MESSAGES)
        while time.monotonic() < next_at:
            saboteur.act()
            typist.act()
            tick()
    saboteur.kill()
    saboteur.relent()
    typist.leave()

    before, deadline = None, 0
    while any((missing := Audit(notes, witness, rig.phone, project).outstanding()).values()) or not _is_at_rest(rig):
        if missing != before:
            before, deadline = missing, time.monotonic() + PATIENCE_SECONDS
        elif time.monotonic() > deadline:
            break
        tick()
        time.sleep(0.2)

    audit = Audit(notes, witness, rig.phone, project)
    faults = {"kill -9": saboteur.kills, "keys at the desk": typist.keys, "submitted at the desk": typist.submitted}
    faults |= {f"Telegram: {name}": hits for name, hits in saboteur.strikes.items()}
    violations = audit.violations() | {"tracebacks in the log": ["Traceback"] * rig.log.count("Traceback")}
    return Outcome(audit.figures() | faults | {"seconds": round(time.monotonic() - began)}, violations)


def _start_agents(rig, kinds):
    rig.start()
    for kind in kinds:
        rig.phone.say(f"start a {kind} agent for billing api")
    names = sorted(READY.search(rig.phone.expect(READY, 2 * START_UP_SECONDS).text)[1] for _ in kinds)
    rig.remember_processes()
    return names


def _is_at_rest(rig):
    """A repeat would come after the last new thing, so the run ends only once the restarted service has gone quiet."""
    last_call = rig.telegram.calls[-1]
    return rig.has_polled and not rig.telegram.updates.pending and time.time() - last_call.time > 2
