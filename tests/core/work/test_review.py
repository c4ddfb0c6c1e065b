import time
from datetime import UTC, datetime

import pytest

from bridge.commands.review import for_a_phone
from core.kinds.reports import Said
from intents.times.past import past_period
from tests.rig.workshop import CHAT

pytestmark = pytest.mark.anyio


async def test_a_branch_is_reviewed_from_its_base_committed_or_not(shop):
    shop.sh("seq 50 > long; git add long; git commit -qm Long")
    alex = await shop.agent(worktree=True)
    shop.sh("echo later > theirs; git add theirs; git commit -qm Later")
    await shop.turn(
        alex,
        r"""git mv long renamed; echo two >> a.txt; git commit -qam 'Fix it'; git merge -q --no-edit main; rm b.txt
        printf '\0\1\2' > logo.png; echo KEY=hush > .env; mkdir src; seq 2000 > src/a.txt""",
    )
    shop.end(alex)
    attached = []
    shop.ctx.outbox.subscribe(lambda entry: attached.append(entry.reply.attachment))
    review = await shop.say("what has Alex changed")
    assert review.headline == "6 files changed by Alex: 2,002 lines added, 1 removed."
    for line in ("src/a.txt +2000 −0 (new)", "renamed +0 −0 (was long)", "logo.png binary, 3 bytes (new)", "• Fix it"):
        assert line in review.detail.split("\n")
    assert b"+two" in attached[0].content and b"hush" not in attached[0].content
    assert [button.label for button in review.buttons] == ["src/a.txt", ".env", "a.txt", "b.txt", "logo.png", "renamed"]

    assert (await shop.say("/diff Alex .env")).detail == "── line 1 ──\n+KEY=hush"
    assert (await shop.say("what did Alex change in b dot txt")).detail == "── line 1 ──\n-one"
    long = await shop.say("/diff Alex src/a.txt")
    assert len(long.detail) < 3100 and any(file and file.content.endswith(b"+2000\n") for file in attached[1:])
    assert "not among the files" in (await shop.say("/diff Alex ../../etc/passwd")).headline


async def test_in_a_shared_checkout_the_persons_changes_are_told_apart(shop):
    shop.sh("echo mine >> a.txt; echo mine > notes")
    alex = await shop.agent()
    await shop.turn(alex, "echo his >> a.txt; echo his >> b.txt; git commit -qm Fix b.txt")
    review = await shop.say("what has Alex changed")
    assert review.detail.split("\n") == ["a.txt +1 −0", "b.txt +1 −0", "notes +1 −0 (new, not from Alex's turns)"]
    shop.end(alex)
    assert (await shop.say("what has Alex changed")).headline == "2 files changed by Alex: 2 lines added, 0 removed."


async def test_history_lists_ended_agents_and_finds_one_whose_name_was_used_again(shop):
    agents, store = shop.crew.agents, shop.crew.store
    for prompt, at in (("add a rate limiter", time.time() - 3 * 86400), ("build a dark mode", time.time())):
        agent = await shop.agent(worktree=True)
        await shop.turn(agent, f"echo {prompt} > '{prompt}'; git add .; git commit -qm Done")
        agents.turns.add_from_transcript(agent, Said(at, "user", prompt, prompt, None))
        agents.roster.change_profile(agent, branch=agent.branch)
        shop.end(agent)
        store.update("agents", agent.id, name="Alex", task=prompt, since=at)
    today = await shop.say("what did we do today")
    assert today.headline == "Today, 1 agent worked in zephyr. The work of 1 is not merged yet."
    assert "Alex (zephyr), “build a dark mode”: ended at" in today.detail and "limiter" not in today.detail
    assert "rate limiter" in (await shop.say("show me past agents")).detail
    assert "rate limiter”: 1 commit on crewcall/alex-1" in (await shop.say("catch me up")).detail

    shop.sh(f"git merge -q --squash {agent.branch}; git commit -qm Squashed")
    unmerged = (await shop.say("what's not merged yet")).detail
    assert "rate limiter" in unmerged and "dark mode" not in unmerged
    shop.sh("echo later >> 'build a dark mode'; git commit -qam Later")
    assert "dark mode" not in (await shop.say("what's not merged yet")).detail
    asked = await shop.say("bring back the one that did the rate limiter")
    assert asked.headline == "Bring back Alex, who was on “add a rate limiter”?"
    assert asked.buttons[0].call.arguments == {"agent": 1}


async def test_work_from_the_last_release_has_its_base_worked_out(shop):
    alex, start = await shop.agent(worktree=True), shop.sh("git rev-parse HEAD")
    await shop.turn(alex, "echo his >> a.txt; git commit -qam Fix")
    shop.sh("git commit -qm Later --allow-empty; git checkout -q --detach")
    shop.crew.store.execute("DELETE FROM works")
    work = await shop.crew.works.of_agent(alex)
    assert (work.base, work.start, (await shop.crew.works.standing(work)).commits) == ("main", start, 1)


def test_a_line_that_looks_like_a_header_is_still_shown():
    patch = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -7,2 +9 @@ def f\n--- a comment\n+" + "x" * 300
    assert for_a_phone(patch) == ("── line 9 ──\n--- a comment\n+" + "x" * 199 + "…", False)


@pytest.mark.parametrize(
    ("said", "days"),
    {
        "what did we do yesterday": ("03-10", "03-11"),
        "the day before yesterday": ("03-09", "03-10"),
        "what got done on Wednesday?": ("03-04", "03-05"),
        "since Monday": ("03-09", "03-11"),
        "last week": ("03-02", "03-09"),
        "last month": ("02-01", "03-01"),
        "over the weekend": ("03-07", "03-09"),
        "three days ago": ("03-08", "03-09"),
        "in the past couple of days": ("03-09", "03-12"),
        "past agents": None,
    }.items(),
)
def test_the_days_that_a_question_means(said, days):
    period = past_period(said, datetime(2026, 3, 11, 15, tzinfo=UTC))
    assert (period and (f"{period[0]:%m-%d}", f"{period[1]:%m-%d}")) == days


async def test_a_plans_branch_is_reviewed_a_page_at_a_time(shop):
    shop.sh(
        "git checkout -qb crewcall/dark; seq 14 | xargs touch; git add .; git commit -qm Dark; git checkout -q main"
    )
    project = shop.crew.projects.named("zephyr")
    shop.crew.plans.records.add(
        {}, b"", capacity=1, project_id=project.id, file="dark-mode.md", context="", branch="crewcall/dark"
    )
    review = await shop.say("what has the zephyr plan changed")
    assert review.headline == "14 files changed by the zephyr plan: 0 lines added, 0 removed."
    entry = shop.ctx.outbox.latest(CHAT, 1)[0]
    more = await shop.ctx.handlers.buttons["review.page"].run(shop.ctx, entry.reply.buttons[-1].call.arguments)
    assert [button.label for button in more.buttons] == ["8", "9"]
    assert "The zephyr plan, “dark mode”: 1 commit" in (await shop.say("what's not merged yet")).detail


async def test_changes_inside_a_submodule_are_reviewed_and_not_undone(shop):
    shop.sh(f"git -c protocol.file.allow=always submodule add -q {shop.bare} lib; git commit -qm Lib")
    alex = await shop.agent()
    await shop.turn(alex, "echo his >> lib/a.txt; git -C lib commit -qam His; echo his >> b.txt")
    assert "lib/a.txt +1 −0" in (await shop.say("what has Alex changed")).detail
    assert "Restores: b.txt\nNot covered: lib" in (await shop.say("undo Alex")).detail
