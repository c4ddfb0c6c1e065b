"""The one place where a failure becomes a status, a code and a sentence."""

import re
import sqlite3
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from bridge.channels.web.shape import Shape
from bridge.speech.errors import SpeechError
from core import errors
from core.plans.records import UnknownPlan
from core.teammates.records import UnknownTeammate


class Failure(Shape):
    code: str
    message: str


class NoTmuxPane(errors.CrewError):
    pass


class NotNow(errors.CrewError):
    pass


class AlreadyDone(errors.CrewError):
    def __init__(self) -> None:
        super().__init__("A call with that Idempotency-Key was already taken, so I did nothing.")


_STATUSES = (
    ((errors.UnknownProject, errors.UnknownAgent, UnknownPlan, UnknownTeammate), HTTPStatus.NOT_FOUND),
    ((errors.ProjectPathGone, errors.EmptyText), HTTPStatus.UNPROCESSABLE_ENTITY),
    ((errors.ToolUnusable, errors.StoreUnusable, SpeechError), HTTPStatus.SERVICE_UNAVAILABLE),
    ((errors.CrewError,), HTTPStatus.CONFLICT),
)
EXPECTED = (errors.CrewError, SpeechError, RequestValidationError, HTTPException)


def failure(status: int, code: str, message: str) -> JSONResponse:
    return JSONResponse(Failure(code=code, message=message).model_dump(), status)


async def explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return _invalid(error)
    if isinstance(error, HTTPException):
        response = failure(error.status_code, HTTPStatus(error.status_code).name.lower(), f"{error.detail}.")
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, sqlite3.Error):
        return failure(
            HTTPStatus.SERVICE_UNAVAILABLE, "store_unusable", f"That was not stored: {error}. Check the disk."
        )
    for classes, status in _STATUSES:
        if isinstance(error, classes):
            return failure(status, re.sub(r"\B(?=[A-Z])", "_", type(error).__name__).lower(), str(error))
    return failure(HTTPStatus.INTERNAL_SERVER_ERROR, "broken", "That failed on my side. The cause is in crewcall.log.")


def _invalid(error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    if fault["loc"][:1] == ("path",):
        return failure(HTTPStatus.NOT_FOUND, "not_found", "Nothing has that id.")
    where = ".".join(map(str, fault["loc"])) or "body"
    return failure(HTTPStatus.UNPROCESSABLE_ENTITY, "invalid_request", f"{where}: {fault['msg']}.")
