"""How an agent stands, in words."""

import time

from bridge.wording.phrases import duration
from core.agents import Agent, Reason, State
from core.crew import Crew
from core.kinds.request import RequestKind

WINDOWS = {"five_hour": "five-hour", "seven_day": "weekly"}
_NEEDS: dict[str, str] = {
    RequestKind.PERMISSION: "needs your permission",
    RequestKind.QUESTION: "needs your answer to a question",
    RequestKind.PLAN: "needs your approval of a plan",
    Reason.TRUST: "needs you to trust the folder",
}
STATES = {
    State.WAITING: ("needs you", "need you"),
    State.WORKING: ("is working", "are working"),
    State.STARTING: ("is starting", "are starting"),
    State.IDLE: ("is idle", "are idle"),
}
_FAILURES = {
    "rate_limit": "hit a usage or rate limit",
    "authentication_failed": "can't work: {program}'s log-in was refused",
    "billing_error": "can't work: the account has a billing problem",
    "server_error": "stopped: the API is overloaded or failing",
    "overloaded": "stopped: the API is overloaded",
    "invalid_request": "stopped: the API refused the request",
    "max_output_tokens": "stopped: the reply ran past the output limit",
    "stopped_by_hook": "was stopped by one of your hooks",
}


def doing(crew: Crew, agent: Agent) -> str:
    if agent.ending:
        return "is shutting down"
    if agent.state is State.WAITING:
        requests = crew.agents.requests.open(agent)
        return _NEEDS.get(requests[0].kind if requests else agent.reason or "", "needs you at a dialog")
    if agent.state is State.WORKING:
        return f"has been working for {duration(time.time() - (agent.turn_started_at or agent.since))}"
    return STATES[agent.state][0]


def agent_line(crew: Crew, agent: Agent) -> str:
    facts = [doing(crew, agent)]
    if agent.state in (State.WAITING, State.IDLE):
        facts[0] += f" ({duration(time.time() - agent.since)})"
    elif agent.activity:
        facts.append(agent.activity)
    if context := agent.context:
        facts.append(f"context {context.percent_used}%")
    kind = ", on GLM" if agent.profile.glm else ", adopted" if agent.profile.adopted else ""
    return f"{agent.name} ({agent.project}{kind}) {', '.join(facts)}"


def failure(crew: Crew, agent: Agent, error: str) -> str:
    what = _FAILURES.get(error, "stopped on an API error").format(program=crew.agents.kind.title)
    return f"{agent.name} {what}."
