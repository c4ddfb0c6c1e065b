import asyncio

import pytest

from core.agents import worker
from core.agents.orders import Kind, Stage
from core.kinds.kind import Held
from tests.core.agents.test_turns import Conversation

RULE = "─" * 80
BOX, NO_BOX = f"{RULE}\n❯\xa0run the tests\n{RULE}\n", f"{RULE}\n"


def prompts_submitted_again(folder, monkeypatch, *screens):
    """After an Enter of which nothing has been heard."""
    conversation, looks, submitted = Conversation(folder), iter(screens), []
    agents, agent, kind = conversation.agents, conversation.agent, conversation.kind

    async def screen(session):
        return kind.read_screen(next(looks))

    async def deliver_again(session, text):
        submitted.append(text)

    monkeypatch.setattr(kind, "screen", screen)
    monkeypatch.setattr(kind, "deliver_again", deliver_again)
    monkeypatch.setattr(worker, "_LOOK_AGAIN_SECONDS", 0)
    monkeypatch.setattr(worker, "RECEIPT_SECONDS", 3600)
    agents.orders.add(agent, Kind.PROMPT, "run the tests", None)
    agents.orders.mark(order := agents.orders.unfinished(agent)[0], Stage.ATTEMPTING)
    asyncio.run(agents._worker._settle(agent, order))
    return submitted


def test_a_half_drawn_screen_is_no_dialog(tmp_path, monkeypatch):
    assert prompts_submitted_again(tmp_path, monkeypatch, NO_BOX, BOX) == ["run the tests"]


def test_a_dialog_that_stays_holds_the_prompt(tmp_path, monkeypatch):
    with pytest.raises(Held, match="dialog"):
        prompts_submitted_again(tmp_path, monkeypatch, NO_BOX, NO_BOX)
