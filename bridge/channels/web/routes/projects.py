from fastapi import APIRouter

from bridge.channels.web.caller import LARGEST_ID, TheSite
from bridge.channels.web.shape import Shape
from core.crew import Crew
from core.errors import UnknownProject
from core.projects import Project

router = APIRouter(tags=["projects"])


class ProjectView(Shape):
    id: int
    name: str
    path: str


class InProject(Shape):
    project_id: int | str


async def usable_project(crew: Crew, project_id: int | str) -> Project:
    await crew.refresh_projects()
    number = str(project_id)
    if number.isdecimal() and len(number) < len(str(LARGEST_ID)):
        project = crew.projects.get(int(number))
        # First, because a root's project drops off the list as soon as its folder goes.
        project.require_folder()
        if project in crew.projects.all():
            return project
    raise UnknownProject("There is no such project.")


@router.get("/projects")
async def list_projects(site: TheSite) -> list[ProjectView]:
    await site.crew.refresh_projects()
    return [ProjectView(id=one.id, name=one.name, path=str(one.path)) for one in site.crew.projects.all()]
