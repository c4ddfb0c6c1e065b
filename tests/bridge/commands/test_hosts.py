"""Choosing a host, and saying where things are. The hosts are rows, and none is reached."""

import time
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from bridge.conversation.meant_project import project_of
from bridge.messages.message import Message
from bridge.setup.host_changes import remove_host
from core.agents import State
from core.agents.roster import CALL_SIGNS
from core.errors import HostOutOfReach, HostRefused
from core.machines.links import Outage
from core.machines.records import HostRecord
from core.teammates.teammate import Status
from intents import Command, Intent
from tests.rig.simulated_day import PAT, SimulatedDay


class Day(SimulatedDay):
    def host(self, name, *projects, limit=20, kinds=("claude",)):
        crew = self.ctx.crew
        if name != "local":
            crew.machines.records.save(HostRecord(name, name, Path(f"/home/{name}/.crewcall/1"), "", limit))
            crew.machines.refresh()
        machine = crew.machines.named(name)
        machine.is_ready, machine.limit = True, limit
        machine.kinds.installed = [machine.kinds[kind] for kind in kinds]
        for project in projects:
            crew.projects.add(Path("/srv") / project, host=name)

    def lose(self, name):
        self.ctx.crew.machines.named(name).is_ready = False
        outage = Outage(self.now - 600, f"{name} is not answering.", "Check that it is on.")
        self.store.set_fact(f"outage:{name}", asdict(outage))

    def start(self, words):
        """The host of the new agent, or else the refusal."""
        before = self.roster.live()
        self.say(words)
        new = [agent.host for agent in self.roster.live() if agent not in before]
        return new[0] if new else self.shown

    @property
    def shown(self):
        return f"{self.said[-1].reply.headline}\n{self.said[-1].reply.detail}"


@pytest.fixture
def day(tmp_path, monkeypatch):
    day = Day(tmp_path)
    monkeypatch.setattr(time, "time", lambda: day.now)
    with closing(day.store):
        yield day


def test_an_agent_goes_to_the_host_that_is_named_or_else_the_least_busy(day):
    day.host("local", "zephyr")
    day.host("build", "zephyr", "billing-api")
    day.host("gpu-1", "Zephyr", kinds=("claude", "codex"))
    assert day.ctx.crew.projects.names() == ["billing-api", "zephyr"]
    assert day.start("start an agent for billing api") == "build"
    assert [day.start("start an agent for zephyr") for _ in range(2)] == ["local", "gpu-1"]
    day.roster.move(day.roster.live_on("local")[0], State.WORKING)
    assert day.start("start an agent for zephyr") == "build"
    assert day.start("start an agent for zephyr on the build box") == "build"
    assert day.start("start a codex agent for zephyr") == "gpu-1"
    assert day.start("start an agent for zephyr locally") == "local"
    day.lose("gpu-1")
    assert [day.start("start an agent for zephyr") for _ in range(3)] == ["local", "build", "local"]


def test_a_host_that_cannot_take_it_is_never_replaced_in_silence(day):
    day.host("local", "zephyr", limit=1)
    day.host("build", "zephyr", "billing-api", limit=1)
    day.host("nas", "zephyr")
    day.lose("nas")
    assert day.start("start an agent for billing api on nas").startswith("billing-api is not on nas.\nIt is on build.")
    assert (
        day.start("start an agent for zephyr on nas")
        == "nas is out of reach.\nnas is not answering. Check that it is on."
    )
    assert "Which host: local, build or nas?" in day.start("start an agent for zephyr on hetzner")
    assert day.start("build") == "build"
    assert day.start("start an agent for zephyr on build") == (
        "The limit on agents on build is 1.\nEnd one, or raise it with `crewcall host add build --max-agents N`."
    )
    assert "cannot run on GLM" in day.start("start an agent for billing api on GLM")
    assert "Gemini CLI is not installed on local" in day.start("start a gemini agent for zephyr")
    assert day.start("start an agent for zephyr") == "local"
    refusal = day.start("start an agent for zephyr")
    assert refusal.startswith("No host with zephyr can start that agent now.")
    assert all(part in refusal for part in ("CREWCALL_MAX_AGENTS", "on build is 1", "nas is out of reach"))


def test_a_failed_teammate_is_tried_again_on_its_own_host(day):
    day.host("local", "zephyr")
    day.host("build", "zephyr")
    (project,), records = day.ctx.crew.projects.on("build"), day.ctx.crew.teammates.records
    where = {"project_id": project.id, "folder": project.path, "in_place": False}
    teammate = records.add(task_id="coder-1", role="coder", task="add", part="alone", **where)
    records.move(teammate, Status.FAILED)
    day.say("/result")
    (again,) = day.said[-1].reply.buttons
    assert (again.label, again.call.arguments["commands"][0]["host"]) == ("Try again", "build")


def test_the_names_run_out_across_hosts(day):
    day.host("local", "zephyr")
    day.host("build", "zephyr")
    for project in day.ctx.crew.projects.all() * (len(CALL_SIGNS) // 2):
        day.roster.enlist(project, project.path, "", None)
    assert day.start("start an agent for zephyr") == "All 32 names for agents are in use.\nEnd one first."
    assert day.ctx.agents.room("build") == 0


def test_a_task_is_not_lost_to_a_host_that_is_unknown(day):
    def first_prompt():
        return day.ctx.agents.orders.unfinished(day.roster.live()[-1])[0].text

    day.host("local", "zephyr")
    assert "so it would run here" in day.start("/new zephyr on the server fix the crash")
    assert (day.start("yes"), first_prompt()) == ("local", "on the server: fix the crash")
    assert day.say("run the tests on the server").endswith("Send it to Alex?")
    day.say("no")
    day.host("build", "zephyr")
    assert "Or is it the task?" in day.start("start an agent for zephyr on oauth")
    assert (day.start("it's the task"), first_prompt()) == ("build", "work on oauth")
    day.start("start an agent for zephyr on oauth and have it add tests")
    assert (day.start("that is part of the task"), first_prompt()) == ("local", "on oauth: add tests")


def test_everyone_on_a_host_leaves_out_the_others(day):
    day.host("local", "zephyr")
    day.host("build", "zephyr")
    day.host("nas")
    assert [day.start("start an agent for zephyr") for _ in range(4)] == ["local", "build"] * 2
    day.say("what is everyone on build doing")
    assert day.shown.startswith("On build: Betty and Dexter are") and "Alex" not in day.shown
    assert day.say("who is on nas") == "No agents are on nas."
    assert day.say("stop everyone on nas").startswith("No agent fits “everyone on nas”.")
    day.say("no")
    assert day.say("kill all agents on build").endswith("Kill Betty and kill Dexter?")
    day.say("yes")
    assert [agent.name for agent in day.roster.live() if not agent.ending] == ["Alex", "Cleo"]


def test_only_with_several_hosts_do_replies_say_where(day):
    day.host("local", "zephyr")
    day.enlist(1)
    for words in ("status", "how is Alex doing", "projects"):
        day.say(words)
        assert "local" not in day.shown
    assert day.say("hosts").startswith("Agents run only on this machine.")
    assert day.start("start an agent for zephyr on the build box").startswith("I know no host called “build box”")

    day.host("build", "zephyr", limit=4)
    day.host("nas")
    day.start("start an agent for zephyr on build")
    day.lose("nas")
    day.say("status")
    assert "Alex (zephyr on local)" in day.shown
    assert "Betty (zephyr on build)" in day.shown
    day.say("projects")
    assert day.shown == "You have 1 project: zephyr.\nzephyr on local: /srv/zephyr\nzephyr on build: /srv/zephyr"
    assert day.say("which projects are on nas").startswith("There are no projects on nas yet.")
    assert day.say("/hosts") == "nas is out of reach. local and build are in reach."
    assert "build: in reach\n1 of 4 agents: Betty\nProjects: zephyr" in day.shown
    assert "nas: out of reach since 11:50 am\nnas is not answering. Check that it is on." in day.shown
    assert day.say("is the build box up?", spoken=True) == "build is in reach, with 1 agent."
    assert day.say("can you reach nas") == "nas has been out of reach for 10 minutes."


def test_other_work_goes_where_the_person_has_been_working(day):

    day.host("local", "zephyr")
    day.host("build", "zephyr")

    def host_of(**slots):
        day.say("status")
        ctx = replace(day.ctx, cause=Message(PAT, day.now, sender=PAT.id))
        return project_of(ctx, Command(Intent.CHECK, project="zephyr", **slots)).host

    assert (host_of(), host_of(host="build")) == ("local", "build")
    day.start("start an agent for zephyr on build")
    assert (host_of(), host_of(host="local")) == ("build", "local")
    day.lose("build")
    with pytest.raises(HostOutOfReach):
        host_of()
    assert "not on local, so I did nothing" in day.say("run the tests on Alex's work locally")


def test_a_resume_waits_for_the_only_host_that_has_the_conversation(day):
    day.host("build", "zephyr")
    day.start("start an agent for zephyr")
    day.roster.move(day.roster.named("Alex"), State.ENDED)
    day.lose("build")
    assert "out of reach" in day.say("resume Alex")
    assert day.roster.named("Alex").state is State.STARTING


def test_a_host_that_is_gone_for_good_is_given_up_with_what_waited_for_it(day):
    day.host("build", "zephyr")
    day.start("start an agent for zephyr and have it fix the login")
    day.lose("build")
    crew = day.ctx.crew
    with pytest.raises(HostRefused, match=r"build still has Alex\. .* remove build --force"):
        remove_host(day.store, crew.machines.records.named("build"), force=False)
    remove_host(day.store, crew.machines.records.named("build"), force=True)
    before = len(day.said)
    crew.machines.refresh()
    crew._give_up_removed_hosts()
    told = day.look(before)
    assert "I no longer follow Alex, since its host build was removed." in told
    assert "Alex's host was removed. This was not delivered" in told
    assert "fix the login" in " ".join(entry.reply.headline + entry.reply.detail for entry in day.said[before:]), told
    assert (day.roster.live(), crew.projects.all()) == ([], [])
    assert day.say("resume Alex").startswith("The host build was removed.")
