"""Nothing misheard cancels a teammate. The teammates are rows, so none is at work."""

import time
from contextlib import closing

from tests.rig.simulated_day import SimulatedDay


def test_a_spoken_number_is_confirmed_before_that_teammate_is_cancelled(tmp_path, monkeypatch):
    day = SimulatedDay(tmp_path)
    monkeypatch.setattr(time, "time", lambda: day.now)

    def say(words):
        day.say(words, spoken=True)
        return day.said[-1].reply.headline

    with closing(day.store):
        teammates, project = day.ctx.crew.teammates, day.ctx.crew.projects.add(tmp_path)
        columns = {"project_id": project.id, "folder": tmp_path, "role": "coder", "part": "alone", "in_place": False}
        first = teammates.records.add(task_id="coder-1", task="add a test", **columns)
        teammates.records.add(task_id="coder-2", task="fix the login", **columns)
        assert "Which number" in say("Cancel the coder.")
        assert say("2") == "Cancel coder 2, on “fix the login”? Its work would be lost."
        assert len(teammates.live()) == 2
        assert "is cancelled" in say("Yes.")
        assert [one.id for one in teammates.live()] == [first.id]
