"""What agents have asked and wait for, and the answers."""

from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter

from bridge.channels.web.bodies import Body, NotNow, moment
from bridge.channels.web.site import Id, TheCaller, TheCrew
from bridge.wording import requests as wording
from core.agents import Agent
from core.kinds.request import Request, RequestKind
from core.permissions.hazards import hazards_of

router = APIRouter(tags=["requests"])


class OptionView(Body):
    label: str
    description: str


class QuestionView(Body):
    number: int
    of: int
    text: str
    options: list[OptionView]
    several: bool


class RequestView(Body):
    id: int
    agent_id: int
    agent: str
    project: str
    kind: RequestKind
    tool: str
    asked_at: datetime
    wish: str
    warning: str
    """Empty unless it would do something dangerous."""
    particulars: str
    is_diff: bool
    always: str | None
    question: QuestionView | None


class Allowance(Body):
    always: bool = False


class Denial(Body):
    reason: str | None = None


class Answer(Body):
    number: int
    answer: str


@router.get("/requests")
async def list_requests(crew: TheCrew) -> list[RequestView]:
    agents = crew.agents
    return [_view(request, agents.roster.get(request.agent_id)) for request in agents.requests.open()]


@router.post("/requests/{request_id}/allow", status_code=HTTPStatus.NO_CONTENT)
async def allow(request_id: Id, crew: TheCrew, caller: TheCaller, how: Allowance | None = None) -> None:
    with caller.acting() as origin:
        crew.agents.requests.allow(request_id, origin, always=bool(how and how.always))


@router.post("/requests/{request_id}/deny", status_code=HTTPStatus.NO_CONTENT)
async def deny(request_id: Id, crew: TheCrew, caller: TheCaller, why: Denial | None = None) -> None:
    with caller.acting() as origin:
        crew.agents.requests.deny(request_id, why.reason if why else None, origin)


@router.post("/requests/{request_id}/answer", status_code=HTTPStatus.NO_CONTENT)
async def answer(request_id: Id, given: Answer, crew: TheCrew, caller: TheCaller) -> None:
    """`number` is the open question's, so that an answer sent twice does not answer the next one."""
    requests = crew.agents.requests
    if requests.require_open(request_id).kind is not RequestKind.QUESTION:
        raise NotNow("That request is not a question.", "Allow or deny it.")
    with caller.acting() as origin:
        requests.answer(request_id, given.number, given.answer, origin)


def _view(request: Request, agent: Agent) -> RequestView:
    saved = wording.always_allows(request.rules)
    is_question = request.kind is RequestKind.QUESTION
    return RequestView(
        id=request.id,
        agent_id=agent.id,
        agent=agent.name,
        project=agent.project,
        kind=request.kind,
        tool=request.tool,
        asked_at=moment(request.asked_at),
        wish="ask you something" if is_question else wording.requested_action(request),
        warning=wording.warning(hazards_of(request, agent.works_in)),
        particulars="" if is_question else wording.particulars(request),
        is_diff=request.is_diff,
        always="accept all edits (for this session)" if request.kind is RequestKind.PLAN else saved or None,
        question=_open_question(request) if is_question else None,
    )


def _open_question(request: Request) -> QuestionView:
    number = len(request.answers)
    question = request.questions[number]
    return QuestionView(
        number=number,
        of=len(request.questions),
        text=question.text,
        options=[OptionView(label=option.label, description=option.description) for option in question.options],
        several=question.several,
    )
