import pytest

from core.agents import Agents, Profile
from core.agents.startup import AgentOptions
from core.errors import Refused
from core.glm.settings import GlmSettings
from core.hosts.local import LocalHost
from core.kinds.registry import KindOptions
from core.projects import Projects
from core.store import EventLog, Store
from tests.rig.machines import only_machine


def test_the_request_comes_before_the_project_and_that_before_the_setting(tmp_path):
    store = Store(tmp_path / "store.db")
    machines = only_machine(store, LocalHost({}), tmp_path, KindOptions({}, "codex", GlmSettings("key", "", "", "")))
    agents = Agents(store, EventLog(store), None, machines, AgentOptions(None), lambda: False)
    project = (projects := Projects(store)).add(tmp_path)

    def kind_of(**wanted):
        return agents.create(projects.get(project.id), None, Profile(**wanted)).kind

    assert kind_of() == "codex"
    projects.set_kind(project, "gemini")
    assert [kind_of(), kind_of(kind="claude"), kind_of(glm=True)] == ["gemini", "claude", "claude"]
    with pytest.raises(Refused, match="cannot run on GLM"):
        kind_of(kind="gemini", glm=True)
    # As the last release stored one.
    assert agents.roster.enlist(project, tmp_path, "", None).kind == "claude"
