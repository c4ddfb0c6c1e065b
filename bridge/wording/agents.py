"""How an agent stands, in words."""

import time
from zoneinfo import ZoneInfo

from bridge.wording.gist import gist
from bridge.wording.hosts import on_host
from bridge.wording.phrases import aloud, duration, spoken_time
from bridge.wording.requests import spoken_action, warning
from bridge.wording.summary import closing_question
from core.agents import Agent, Reason, State
from core.crew import Crew
from core.kinds.kind import FIRST_KIND
from core.kinds.request import RequestKind
from core.permissions.hazards import hazards_of

WINDOWS = {"five_hour": "five-hour", "seven_day": "weekly"}
_QUESTION_WORDS = 25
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
OUT_OF_REACH = ("is out of reach", "are out of reach")
_ACTIVITIES = {
    "running a command": "Bash PowerShell",
    "waiting for a command": "BashOutput TaskOutput Monitor",
    "reading files": "Read NotebookRead",
    "searching the code": "Grep Glob LS LSP",
    "editing files": "Edit MultiEdit Write NotebookEdit",
    "looking on the web": "WebFetch WebSearch",
    "waiting for a subagent": "Task Agent",
    "planning": "TodoWrite TaskCreate TaskUpdate TaskList EnterPlanMode ExitPlanMode",
    "following a skill": "Skill",
    "asking a question": "AskUserQuestion",
    "compacting": "compacting",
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
    if agent.out_of_reach:
        return OUT_OF_REACH[0]
    if agent.ending:
        return "is shutting down"
    if agent.state is State.WAITING:
        requests = crew.agents.requests.open(agent)
        return _NEEDS.get(requests[0].kind if requests else agent.reason or "", "needs you at a dialog")
    if agent.state is State.WORKING:
        return f"has been working for {duration(time.time() - (agent.turn_started_at or agent.since))}"
    return "is stopped by a limit" if is_limited(crew, agent) else STATES[agent.state][0]


def on_task(agent: Agent, joined_by: str = " on") -> str:
    return f"{joined_by} “{agent.task}”" if agent.task else ""


def is_limited(crew: Crew, agent: Agent) -> bool:
    return agent.state is State.IDLE and crew.health.limit_stops.of(agent) is not None


def doing_in_full(crew: Crew, agent: Agent, zone: ZoneInfo) -> str:
    """With what it needs, what it is on, or when its limit ends."""
    said, task = doing(crew, agent), f"“{agent.task}”" if agent.task else ""
    if agent.out_of_reach:
        return said + _when_last_seen(crew, agent)
    if agent.ending:
        return said
    if agent.state is State.WAITING:
        return said + _for_what(crew, agent) + (task and f", for {task}")
    if agent.state is not State.IDLE:
        return said + (task and f" on {task}")
    if (stop := crew.health.limit_stops.of(agent)) is None:
        question = left_asking(crew, agent)
        return said + (task and f" after {task}") + (question and f", and asked “{question}”")
    is_ahead = stop.resets_at and stop.resets_at > time.time()
    resets = f" that resets {spoken_time(stop.resets_at or 0, time.time(), zone)}" if is_ahead else ""
    return said + resets + (task and f", in the middle of {task}") + ", and will carry on by itself" * stop.carries_on


def _when_last_seen(crew: Crew, agent: Agent) -> str:
    if agent.ending not in (None, Reason.RELAUNCHING):
        return ", and is to be ended"
    if agent.ready_at is None:
        return ", and has yet to start"
    if crew.agents.requests.open(agent):
        return f", and was asking{_for_what(crew, agent) or ' for approval'}"
    return f", and was last seen {agent.state}{on_task(agent, ' after' if agent.state is State.IDLE else ' on')}"


def left_asking(crew: Crew, agent: Agent) -> str:
    """The question that its last answer ended with, if nothing has been said to it since."""
    turns = crew.agents.turns
    turn = turns.last_reply(agent)
    return closing_question(turn.text, _QUESTION_WORDS) if turn and turns.ids_of(agent, last=1) == [turn.id] else ""


def _for_what(crew: Crew, agent: Agent) -> str:
    for request in crew.agents.requests.open(agent)[:1]:
        if request.kind is RequestKind.PERMISSION:
            careful = warning(hazards_of(request, agent.works_in)).strip(" .")
            return f" to {spoken_action(request)}" + (careful and f" ({careful})")
        if request.kind is RequestKind.QUESTION and request.questions:
            return f", “{gist(request.questions[0].text, 14)}”"
    return ""


def activity(agent: Agent) -> str | None:
    """What its running tool does, in words."""
    if agent.state is not State.WORKING or agent.out_of_reach or not (tool := agent.activity):
        return None
    if tool.startswith("mcp__"):
        return f"using {aloud(tool.split('__')[1])}"
    return next((words for words, tools in _ACTIVITIES.items() if tool in tools.split()), f"using its {tool} tool")


def runs_on(crew: Crew, agent: Agent) -> str:
    """Such as ", on Codex". Claude Code goes without saying, until another kind is in use."""
    if agent.profile.glm:
        return ", on GLM"
    in_use = {agent.kind, crew.agents.kinds.default.name, *(other.kind for other in crew.agents.roster.live())}
    return "" if in_use == {FIRST_KIND} else f", on {crew.agents.kind_of(agent).title}"


def agent_line(crew: Crew, agent: Agent, zone: ZoneInfo) -> str:
    facts = [doing_in_full(crew, agent, zone)]
    if agent.state in (State.WAITING, State.IDLE) and not agent.out_of_reach:
        facts[0] += f" ({duration(time.time() - agent.since)})"
    elif now := activity(agent):
        facts.append(f"now {now}")
    if context := agent.context:
        facts.append(f"context {context.percent_used}%")
    kind = runs_on(crew, agent) + ", adopted" * agent.profile.adopted
    return f"{agent.name} ({agent.project}{on_host(crew, agent.host)}{kind}) {', '.join(facts)}"


def failure(crew: Crew, agent: Agent, error: str) -> str:
    what = _FAILURES.get(error, "stopped on an API error").format(program=crew.agents.kind_of(agent).title)
    return f"{agent.name} {what}."
