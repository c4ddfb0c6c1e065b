from core import events
from tests.core.agents.test_turns import Conversation


def test_an_answer_that_comes_before_the_agent_is_seen_to_be_ready_is_held_back(tmp_path, monkeypatch):
    """As with `crewcall claude PROMPT`, when the service is slower than the model."""
    conversation = Conversation(tmp_path)
    agents, agent = conversation.agents, conversation.agent
    agents.roster.note(agent, pane="%0", ready_at=None)
    monkeypatch.setattr(agents.desk, "look_soon", lambda: None)
    finished = events.TurnFinished(id=1, at=2, agent_id=agent.id, turn_id=None, background=0, at_desk=True, began=1)
    assert agents.desk.holds_back(finished)
