import time

import pytest

from core.agents import State
from core.kinds import reports
from core.kinds.request import Outcome
from core.work import Ownership, snapshots

pytestmark = pytest.mark.anyio
EVERYTHING = (
    "find . -name .git -prune -o ! -type d -exec ls -ld {} + | cut -c1-10; grep -r --exclude-dir=.git . . | sort"
)


async def begin_turn(shop, agent):
    shop.crew.agents.roster.note(agent, active_at=time.time())
    shop.crew.agents.roster.move(agent, State.WORKING)
    await settled(shop, agent)


def report(shop, agent, reported):
    for listener in shop.crew.agents.tool_listeners:
        listener(agent, reported)


async def settled(shop, agent):
    return await shop.crew.works.ownership(await shop.crew.works.of_agent(agent))


async def test_a_turn_is_undone_to_the_byte_and_the_undo_is_too(shop):
    shop.sh(
        """echo mine >> a.txt; git add a.txt; echo more >> a.txt; echo note > 'my notes'; chmod 600 'my notes'
        mkdir was; echo in > was/folder; echo kept > out.log; echo stashed > b.txt; git stash -q -- b.txt"""
    )
    alex, git_state = await shop.agent(), "git ls-files -s; git stash list; git branch -av; git log --all --oneline"
    before, kept = shop.sh(EVERYTHING), shop.sh(git_state)
    await shop.turn(
        alex,
        r"""echo his >> a.txt; echo his > 'my notes'; mv b.txt ./-rf; rm -r was; ln -s /tmp was; : > .gitignore
        mkdir -p deep/er; printf '\0\1' > "deep/er/$(printf 'odd\n\377*')"; chmod +x a.txt""",
    )
    after = shop.sh(f"({EVERYTHING}) | tr -cd ' -~\n'")

    question = await shop.say("undo Alex's last turn")
    assert question.headline == "Undo Alex's last turn in 8 files?"
    assert "Deletes: -rf, deep/er/odd??*, was\nBrings back: b.txt, was/folder" in question.detail
    assert "git ignores" in question.detail
    assert (await shop.say("yes")).headline == "Undone: 8 files are as before Alex's turn."
    assert sorted(shop.sh(EVERYTHING).split("\n")) == sorted(before.split("\n"))
    assert not (shop.checkout / "deep").exists()
    assert shop.sh(git_state) == kept

    assert (await shop.agree("no, put it back")).headline == "Put back: 8 files are as before the undo."
    assert sorted(shop.sh(f"({EVERYTHING}) | tr -cd ' -~\n'").split("\n")) == sorted(after.split("\n"))


async def test_a_yes_holds_for_what_was_shown_and_never_overwrites_the_persons_change(shop):
    alex = await shop.agent()
    await shop.turn(alex, "echo first >> a.txt")
    await shop.turn(alex, "echo his >> a.txt; echo his >> b.txt")
    await shop.say("undo Alex")
    shop.sh("echo mine >> b.txt")
    assert "Things have changed" in (again := await shop.say("yes")).headline + again.detail
    assert "in a.txt, but leave b.txt, which someone else may have changed?" in again.headline
    await shop.say("yes")
    assert shop.sh("cat a.txt b.txt").split() == ["one", "first", "one", "his", "mine"]

    assert "overwrite other changes to b.txt?" in (await shop.say("overwrite it too")).headline
    await shop.say("yes")
    assert shop.sh("cat b.txt") == "one"
    await shop.agree("undo Alex")
    assert shop.sh("cat b.txt").split() == ["one", "his", "mine"]
    assert await settled(shop, alex) == Ownership(("a.txt",), ("b.txt",))
    await shop.agree("undo Alex")
    await shop.agree("go further back")
    assert shop.sh("git status --short") == ""


async def test_what_others_write_during_a_turn_is_not_taken_for_the_agents(shop):
    alex, betty = await shop.agent(), await shop.agent()
    await begin_turn(shop, alex)
    report(
        shop, alex, reports.Working(time.time() - 0.5, "Edit", call="1", can_write=True, file=f"{shop.checkout}/a.txt")
    )
    shop.sh("echo his >> a.txt; echo mine >> b.txt")
    assert "is working, so I won't" in (await shop.say("undo Alex")).headline
    await shop.turn(betty, "echo hers > c.txt")
    shop.crew.agents.roster.move(alex, State.IDLE)
    assert await settled(shop, alex) == Ownership(("a.txt",), (), ("b.txt", "c.txt"))
    assert await settled(shop, betty) == Ownership(("c.txt",), (), ("a.txt", "b.txt"))

    await begin_turn(shop, alex)
    report(shop, alex, reports.Working(time.time() - 0.5, "Bash", call="2", can_write=True))
    shop.sh("echo his > d.txt")
    report(shop, alex, reports.ToolFinished(time.time(), "2"))
    shop.sh("sleep 0.05; echo mine > e.txt")
    shop.crew.agents.roster.move(alex, State.IDLE)
    await shop.agree("undo Alex")
    assert shop.sh("ls").split() == ["a.txt", "b.txt", "c.txt", "e.txt"]


async def test_what_the_person_saves_while_a_request_waits_is_theirs_though_it_names_no_call(shop):
    alex, requests = await shop.agent(), shop.crew.agents.requests
    await begin_turn(shop, alex)
    report(shop, alex, reports.Working(time.time(), "Bash", call="unknown to the request", can_write=True))
    shop.sh("echo his >> a.txt")
    payload = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    requests.receive(shop.crew.agents.roster.get(alex.id), reports.Asked(time.time(), "key", payload))
    shop.sh("sleep 0.05; echo mine >> b.txt; sleep 0.05")
    requests.allow((request := requests.open(alex)[0]).id, None)
    requests.close(requests.get(request.id), Outcome.ALLOWED)
    shop.sh("echo his > c.txt")
    shop.crew.agents.roster.move(alex, State.IDLE)
    assert await settled(shop, alex) == Ownership(("a.txt", "c.txt"), ("b.txt",), ())


async def test_a_checkpoint_that_a_tool_got_ahead_of_is_not_trusted(shop):
    alex = await shop.agent()
    await settled(shop, alex)
    shop.sh("echo mine >> a.txt")
    shop.crew.agents.roster.move(alex, State.WORKING)
    report(shop, alex, reports.Working(time.time() - 0.5, "Bash", call="1", can_write=True))
    shop.sh("echo his >> a.txt")
    shop.crew.agents.roster.move(alex, State.IDLE)
    refusal = await shop.say("undo Alex")
    assert "so I undid nothing" in refusal.headline and "I missed the start" in refusal.detail
    assert await settled(shop, alex) == Ownership((), ("a.txt",))


async def test_commits_stay_and_what_no_checkpoint_holds_is_left_alone(shop, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_NEW_FILES", 5)
    monkeypatch.setattr(snapshots, "LARGEST_FILE", 100)
    alex = await shop.agent(worktree=True)
    shop.sh("mkdir many few; touch few/1 many/1 many/2 many/3 many/4 many/5 many/6; seq 100 > large", alex.folder)
    await shop.turn(alex, "echo his >> a.txt; git commit -qam Fix; echo small > large; rm few/1 many/[2-6]")
    shop.end(alex)
    shop.sh("git gc -q --prune=now")
    question = await shop.say("undo Alex")
    assert "Not covered: large, many/" in question.detail and "The 1 commit of that turn will stay" in question.detail
    await shop.say("yes")
    status = shop.sh("git log -1 --format=%s; git status --short -uall", alex.folder)
    assert status.split("\n") == ["Fix", " M a.txt", "?? few/1", "?? large", "?? many/1"]
    shop.sh("git push -q --all origin; git push -q --tags origin")
    assert "refs/crewcall" not in shop.sh("git for-each-ref", shop.bare)


async def test_pruning_keeps_what_shows_whose_the_uncommitted_work_is(shop):
    alex, refs = await shop.agent(), "git for-each-ref refs/crewcall"
    await shop.turn(alex, "echo his >> a.txt")
    shop.end(alex)
    await shop.crew.prune(time.time() + 1)
    assert shop.sh(refs)
    assert (await shop.say("what's not merged yet")).headline == "Not merged yet: the work of Alex."
    shop.sh("git commit -qam Fix")
    await shop.crew.prune(time.time() + 1)
    assert not shop.sh(refs)
    assert "no checkpoint" in (await shop.say("undo Alex")).headline
