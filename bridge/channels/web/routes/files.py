"""A prompt with files, which are saved as the chat's are."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile

from bridge.channels.web.routes.agents import AgentView, TheAgent, agent_view
from bridge.channels.web.site import TheCaller, TheSite
from bridge.conversation.dictation import with_files
from bridge.conversation.uploads import save_file
from core.errors import AgentEnded, ToolUnusable

router = APIRouter(tags=["agents"])
MOST_FILES = 10


@router.post("/agents/{agent_id}/files", status_code=HTTPStatus.ACCEPTED)
async def prompt_with_files(
    agent: TheAgent,
    site: TheSite,
    caller: TheCaller,
    file: Annotated[list[UploadFile], File(max_length=MOST_FILES)],
    text: Annotated[str, Form()] = "",
) -> AgentView:
    """One prompt: the text, and then the path of each file."""
    caller.require_new()
    if not agent.is_live:
        raise AgentEnded(f"{agent.name} has already ended.")
    local, paths = site.crew.machines.local, []
    for one in file:
        try:
            paths.append(await save_file(local.host, local.uploads, one.filename or "", await one.read()))
        except OSError as error:
            raise ToolUnusable(f"The file could not be saved: {error.strerror}.", "Nothing was sent.") from error
    with caller.acting() as origin:
        # A form turns every line break into CRLF.
        site.crew.agents.tell(agent, with_files(text.replace("\r\n", "\n"), paths), origin)
    return agent_view(site, agent)
