"""One run: real agents, a person who keeps sending and allowing, a saboteur, and a typist at the desk."""

import random
import time
from dataclasses import dataclass

from tests.rig.faults.audit import Audit
from tests.rig.faults.line_cutter import LineCutter
from tests.rig.faults.saboteur import Saboteur
from tests.rig.faults.traffic import Witness, write_notes
from tests.rig.faults.typist import Typist
from tests.rig.rig import READY, START_UP_SECONDS

CLAUDE_ALONE = ("claude",) * 3
HOST_NAMES = ("build", "garage", "studio", "attic", "cellar")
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


def fault_run(rig, messages, seed, kinds=CLAUDE_ALONE, hosts=0):
    """With `hosts`, there is one Claude Code agent on each of that many other hosts, and none here."""
    chance, began = random.Random(seed), time.monotonic()
    if hosts:
        placed = _start_agents_on_hosts(rig, hosts)
        projects = [host.path(host.projects / "billing-api") for host in placed.values()]
        desks = {agent: host.desk(_socket_on(host)) for agent, host in placed.items()}
    else:
        for kind in kinds:
            rig.add_kind(kind)
        placed, projects = {}, [rig.add_project("billing-api")]
        desks = dict.fromkeys(_start_agents(rig, kinds), rig)
    notes = write_notes(messages, list(desks), chance)
    typist, cutter = Typist(desks, random.Random(seed)), LineCutter(placed, random.Random(seed))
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
        cutter.message_sent(note.agent)
        saboteur.message_sent()
        next_at = time.monotonic() + chance.expovariate(1 / SECONDS_BETWEEN_MESSAGES)
        while time.monotonic() < next_at:
            saboteur.act()
            cutter.act()
            typist.act()
            tick()
    saboteur.kill()
    saboteur.relent()
    cutter.relent()
    typist.leave()

    before, deadline = None, 0
    while any((missing := Audit(notes, witness, rig.phone, projects).outstanding()).values()) or not _is_at_rest(rig):
        if missing != before:
            before, deadline = missing, time.monotonic() + PATIENCE_SECONDS
        elif time.monotonic() > deadline:
            break
        tick()
        time.sleep(0.2)

    audit = Audit(notes, witness, rig.phone, projects)
    faults = {"kill -9": saboteur.kills, "keys at the desk": typist.keys, "submitted at the desk": typist.submitted}
    faults |= {f"Telegram: {name}": hits for name, hits in saboteur.strikes.items()}
    faults |= {f"link: {name}": hits for name, hits in sorted(cutter.strikes.items())}
    violations = audit.violations() | {"tracebacks in the log": ["Traceback"] * rig.log.count("Traceback")}
    return Outcome(audit.figures() | faults | {"seconds": round(time.monotonic() - began)}, violations)


def _start_agents(rig, kinds):
    rig.start()
    for kind in kinds:
        rig.phone.say(f"start a {kind} agent for billing api")
    names = sorted(READY.search(rig.phone.expect(READY, 2 * START_UP_SECONDS).text)[1] for _ in kinds)
    rig.remember_processes()
    return names


def _start_agents_on_hosts(rig, count):
    """The hosts, by their agents' names."""
    hosts = [rig.add_host(name, "billing-api") for name in HOST_NAMES[:count]]
    return {rig.agent(host=host.name): host for host in hosts}


def _socket_on(host):
    return host.run("echo ~/.crewcall/*/tmux.sock").strip()


def _is_at_rest(rig):
    """A repeat would come after the last new thing, so the run ends only once the restarted service has gone quiet."""
    last_call = rig.telegram.calls[-1]
    return rig.has_polled and not rig.telegram.updates.pending and time.time() - last_call.time > 2
