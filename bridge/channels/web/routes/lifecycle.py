"""The coordinator's status, start and stop."""

from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter

from bridge.channels.web.caller import TheCaller, TheSite
from bridge.channels.web.shape import Shape, moment
from core.lifecycle.state import Stats, Status

router = APIRouter(tags=["lifecycle"])


class LifecycleView(Shape):
    status: Status
    started_at: datetime | None
    version: str
    stats: Stats


@router.get("/lifecycle")
async def get_lifecycle(site: TheSite) -> LifecycleView:
    session = site.crew.coordinator.session
    return LifecycleView(
        status=session.status,
        started_at=moment(session.started_at) if session.started_at else None,
        version=site.crew.updates.version,
        stats=session.stats,
    )


@router.post("/lifecycle/start", status_code=HTTPStatus.ACCEPTED)
async def start(site: TheSite, caller: TheCaller) -> LifecycleView:
    with caller.acting() as origin:
        site.crew.coordinator.start(origin)
    return await get_lifecycle(site)


@router.post("/lifecycle/stop", status_code=HTTPStatus.ACCEPTED)
async def stop(site: TheSite, caller: TheCaller) -> LifecycleView:
    """Ends the agents that crewcall started. The service and this API stay up."""
    with caller.acting() as origin:
        site.crew.coordinator.stop(origin)
    return await get_lifecycle(site)
