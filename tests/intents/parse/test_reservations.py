"""Sentences that hold the words of a risky command and do not mean it, and their neighbours that do."""

from dataclasses import replace

import pytest

from intents import RISKY, Intent, KnownAgent, Outcome, World, understand, yes_or_no

CREW = (KnownAgent("Cleo", "zephyr"), KnownAgent("Betty", "billing-api"))
ASKING = World(("zephyr", "billing-api"), CREW, last_agent="Cleo", pending=("Cleo",))
NOT_MEANT = """
I'll approve it in a minute
show me Cleo's screen and then I'll approve
one sec, I'll approve
I'll approve the next one
approve... let me think
kill Betty in a minute
no edits allowed
no approval given
give Cleo no permission
no, let her carry on
no shutdown please
don't ask again
no, don't ask again
No. Don't ask again.
nope, stop asking me about this
absolutely not, don't ask me again
not now, never ask again
yeah that is not okay, don't ask again
deny it and don't ask again
don't ask again, the answer is no
no, always allow that
stop bugging me about Cleo
deny it. don't ask me about her again
no more permission prompts, deny them all
deny it and let her continue
ugh I have to approve this every time
do I have to approve this every time
stop trusting Cleo, I want to approve everything she does
I want to approve Cleo's edits first
approve what
can we trust Cleo?
would you approve this plan?
is Betty done? then kill her
is CI green? then approve it
cancel that, plan first
scrap it and plan again
already approved
"kill Betty"
> approve
❌ approve
no auto mode for Cleo
Cleo in auto mode?
axe auto mode for Cleo
nuke the auto mode for Cleo
auto mode for Cleo is too risky
switch Cleo back from auto mode
Cleo's in auto mode
take her off this
trust Cleo this once
wow Cleo can do anything
approve what command
I want to approve her edits
just say "kill Betty"
I trust her
I really trust Cleo
I always allow that
would you approve that?
thanks, would you approve this?
would you let Cleo do that
accept edits
Cleo can do that, right
Cleo can do that I think
approve it, right?
we can merge Betty's work, right
system down
the whole thing's down
everything's down
system's off
stop and compact Cleo
stop, plan mode for Cleo
no plan mode for Cleo
"""
MEANT = {
    "I'll allow it": Intent.APPROVE,
    "could you approve that?": Intent.APPROVE,
    "I want to approve Cleo's request": Intent.APPROVE,
    "no problem, approve it": Intent.APPROVE,
    "deny Betty and approve Cleo": Intent.APPROVE,
    "approve it and tell her to do the next one in a minute": Intent.APPROVE,
    "yes, and don't ask again": Intent.TRUST,
    "approve and don't ask again": Intent.TRUST,
    "always allow that": Intent.TRUST,
    "kill Cleo, no, Betty": Intent.KILL,
    "switch Betty off": Intent.KILL,
    "approve what she asked for": Intent.APPROVE,
    "would you please approve that": Intent.APPROVE,
    "would you approve that, please": Intent.APPROVE,
    "approve, that's right": Intent.APPROVE,
    "kill Betty right now": Intent.KILL,
    "shut down": Intent.STOP,
    "shut everything down": Intent.STOP,
    "system off": Intent.STOP,
    "I need to kill Betty": Intent.KILL,
    "cancel the zephyr plan": Intent.PLAN_CANCEL,
    "put Cleo in auto mode": Intent.MODE,
    "can you put Cleo in plan mode?": Intent.MODE,
}


@pytest.mark.parametrize("text", NOT_MEANT.strip().splitlines())
def test_nothing_is_granted_or_ended_unasked(text):
    for world in (ASKING, replace(ASKING, speaker="Cleo")):
        reading = understand(text, world)
        intents = {command.intent for command in reading.commands}
        assert reading.outcome is not Outcome.RUN or intents.isdisjoint({*RISKY, Intent.MODE})


@pytest.mark.parametrize(("text", "intent"), MEANT.items())
def test_what_is_plainly_meant_still_runs(text, intent):
    reading = understand(text, ASKING)
    assert reading.outcome is Outcome.RUN and intent in [command.intent for command in reading.commands]


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ("turn auto mode off for Cleo", "default mode"),
        ("drop auto mode for Cleo", "default mode"),
        ("get rid of auto mode for Cleo", "default mode"),
        ("revoke accept edits for Cleo", "default mode"),
        ("cancel Cleo's auto mode", "default mode"),
        ("take auto mode away from Cleo", "default mode"),
        ("kick Cleo out of auto mode", "default mode"),
        ("no auto mode for Cleo", "default mode"),
        ("Cleo out of auto mode", "default mode"),
        ("no, auto mode for Cleo", "auto mode"),
        ("leave plan mode for Cleo", "default mode"),
        ("leave plan mode on for Cleo", "plan mode"),
        ("enough, plan mode for Cleo", "plan mode"),
        ("cancel that, plan mode for Cleo", "plan mode"),
        ("leave Cleo in plan mode", "plan mode"),
        ("drop Cleo into plan mode", "plan mode"),
    ],
)
def test_leaving_a_mode_is_told_from_entering_it(text, mode):
    (command,) = understand(text, ASKING).commands
    assert (command.intent, command.text) == (Intent.MODE, mode)


@pytest.mark.parametrize("text", ["yeah right", "ok so...", "okay well", "ok...", "👍?", "ok 🤔", "ok 🛑"])
def test_a_hesitation_is_no_yes(text):
    assert yes_or_no(text) is None
