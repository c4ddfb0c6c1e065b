"""A machine that is named is carried or asked about, and a task that has a machine's name in it stays a task."""

from dataclasses import replace

import pytest

from intents import KnownAgent, Outcome, understand
from tests.intents.crew import CREW, gist

FLEET = replace(
    CREW,
    projects=(*CREW.projects, "atlas"),
    hosts=("local", "build", "gpu-box", "server", "laptop", "dev2", "atlas"),
)
START = "start an agent for zephyr"


def placed(text, world=FLEET):
    reading = understand(text, world, spoken=text[0].isupper())
    return " @".join([gist(reading), *(command.host for command in reading.commands if command.host)])


@pytest.mark.parametrize(
    ("words", "host"),
    [
        ("on the build box", "build"),
        ("on the build server", "build"),
        ("on the buildbox", "build"),
        ("on host build", "build"),
        ("on the GPU machine", "gpu-box"),
        ("on dev two", "dev2"),
        ("on atlas", "atlas"),
        ("here", "local"),
        ("locally", "local"),
        ("on this machine", "local"),
        ("on localhost", "local"),
        ("on the server, no wait, on the laptop", "laptop"),
    ],
)
def test_a_known_machine_is_carried(words, host):
    assert placed(f"{START} {words}") == f"run: create zephyr @{host}"
    assert placed(f"Start an agent for Zephyr {words} and have it lint.") == f"run: create zephyr lint. @{host}"
    assert placed(f"run the plan for zephyr {words}") == f"run: plan_run zephyr @{host}"


@pytest.mark.parametrize(
    "words", ["on dev3", "on build 2", "on the staging server", "on hetzner", "on host foo", "on the box", "remotely"]
)
@pytest.mark.parametrize("form", [f"{START} {{}}", f"{START} {{}} and have it fix the tests"])
def test_an_unknown_machine_is_asked_about(form, words):
    reading = understand(form.format(words), FLEET)
    assert reading.gap and (reading.gap.slot, reading.gap.candidates) == ("host", FLEET.hosts)
    assert words.endswith(reading.gap.heard)


@pytest.mark.parametrize("words", ["on the cpu box", "on mars", "on production and have it fix the tests"])
def test_what_may_be_another_machine_does_not_run(words):
    assert understand(f"{START} {words}", FLEET).outcome is Outcome.CONFIRM


@pytest.mark.parametrize(
    "task", ["on the login bug", "on the build failure", "on the server crash", "to fix the tests on the server"]
)
def test_a_task_is_no_machine(task):
    (command,) = understand(f"{START} {task}", FLEET).commands
    assert (command.project, command.host, command.text) == ("zephyr", None, task.removeprefix("to "))


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Which projects do I have on this machine?", "projects"),
        ("What agents are running on this computer?", "status"),
    ],
)
def test_a_spoken_question_about_this_machine_is_one_command(text, intent):
    for world, host in ((replace(CREW, hosts=()), None), (FLEET, "local")):
        assert [(one.intent, one.host) for one in understand(text, world, spoken=True).commands] == [(intent, host)]


@pytest.mark.parametrize("words", ["here", "locally", "on this machine"])
def test_with_one_machine_there_is_nothing_to_choose(words):
    alone = replace(CREW, hosts=())
    assert placed(f"{START} {words} and have it fix the tests", alone) == "run: create zephyr fix the tests"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("start a codex agent on server for billing api", "run: create billing-api @server"),
        ("on the laptop spin up an agent for zephyr", "run: create zephyr @laptop"),
        (f"{START} on build and one for tldraw on the laptop", "run: create zephyr + create tldraw @build @laptop"),
        ("start an agent on atlas", "run: create atlas"),
        ("start an agent on atlas for zephyr", "run: create zephyr @atlas"),
        ("Which hosts are up?", "run: hosts"),
        ("Is the build box reachable?", "run: hosts"),
        ("is atlas reachable", "run: hosts"),
        ("is the build green", "run: ci Cleo"),
        ("/new zephyr on build fix the tests", "run: create zephyr fix the tests @build"),
        ("/new zephyr on dev3 fix the tests", "clarify: create zephyr fix the tests"),
        ("/new zephyr build the docs", "run: create zephyr build the docs"),
        ("/teammate coder zephyr on build write the notes", "run: teammate coder zephyr write the notes @build"),
        ("/plan_run zephyr on the server", "run: plan_run zephyr @server"),
    ],
)
def test_other_places_for_a_machine(text, expected):
    assert placed(text) == expected


SPREAD = replace(
    FLEET,
    agents=(
        KnownAgent("Alex", "tldraw", host="build"),
        KnownAgent("Betty", "zephyr", host="build"),
        KnownAgent("Cleo", "zephyr"),
    ),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kill all agents on build", "confirm: kill Alex + kill Betty"),
        ("/kill all on build", "confirm: kill Alex + kill Betty"),
        ("kill everyone on build except Alex", "confirm: kill Betty"),
        ("kill all agents in zephyr on the build box", "confirm: kill Betty"),
        ("kill all local agents", "confirm: kill Cleo"),
        ("kill all agents on hetzner", "clarify: kill"),
        ("stop everything on build", "run: interrupt Alex + interrupt Betty"),
        ("stop everyone on the laptop", "clarify: interrupt"),
        ("tell everyone on build main is red", "run: tell Alex main is red + tell Betty main is red"),
        ("/tell all on this machine rebase", "run: tell Cleo rebase"),
        ("tell the zephyr agent on build to rebase", "run: tell Betty rebase"),
        ("tell everyone to lint on build", "run: tell all lint on build"),
        ("what is everyone on build doing", "run: status @build"),
        ("Alex run the tests on the staging box", "run: tell Alex run the tests on the staging box"),
        ("make a new project on the build box called todo app", "run: add_project todo app @build"),
    ],
)
def test_a_machine_narrows_a_command(text, expected):
    assert placed(text, SPREAD) == expected


def test_the_build_is_not_the_build_box():
    assert "hosts" not in placed("is the build working")


@pytest.mark.parametrize("text", ["is the server running", "is my server up", "is the server down?"])
def test_just_after_an_answer_the_server_is_the_agents(text):
    assert placed(text) == "run: hosts"
    assert placed(text, replace(FLEET, speaker="Betty")) == f"run: tell Betty {text}"


@pytest.mark.parametrize("text", ["is the build server up", "is dev2 up", "is the server reachable", "hosts"])
def test_a_host_can_still_be_asked_after_then(text):
    assert placed(text, replace(FLEET, speaker="Betty")) == "run: hosts"
