"""Commit, check, merge and discard, as a person asks for them."""

import pytest

from core.agents.orders import Kind
from tests.rig.workshop import CHAT

pytestmark = pytest.mark.anyio
SIGNING = """ssh-keygen -q -t ed25519 -N '' -f ~/key; echo "pat@example.com $(cat ~/key.pub)" > ~/signers
git config gpg.format ssh; git config user.signingKey ~/key; git config gpg.ssh.allowedSignersFile ~/signers
git config commit.gpgSign true"""


def prompts(shop, agent):
    return [order.text for order in shop.crew.agents.orders.unfinished(agent) if order.kind is Kind.PROMPT]


async def test_a_worktree_is_merged_signed_and_checked_around_the_persons_own_work(shop):
    alex = await shop.agent(worktree=True)
    shop.sh("echo two > a.txt; git commit -qam 'Change a'; echo new > out.log; git add -f out.log", alex.folder)
    shop.sh(f"{SIGNING}; echo mine > b.txt; echo mine > out.log; echo mine > notes")
    shop.hook("commit-msg", 'echo "\nHooked: yes" >> "$1"')
    refusal = await shop.say("merge Alex")
    assert "in the way" in refusal.headline and "out.log" in refusal.detail and "b.txt" not in refusal.detail

    # The check passes only on the merged result, and moves main the first time that it runs.
    move = f"cd {shop.checkout}; test -e late || {{ touch late; git add late; git commit -qm Late late; }}"
    shop.set_check(f"test -e early -a -e out.log -a -e ready; echo $? $(ls late) >> ~/checks; {move}", "touch ready")
    shop.sh("rm out.log; touch early; git add early; git commit -qm Early; echo staged > c.txt; git add c.txt")
    question = await shop.say("merge Alex")
    assert question.headline == "Merge Alex's 1 commit and 1 uncommitted file into main if the check passes?"
    shop.sh("echo newer > out.log", alex.folder)
    assert (await shop.say("yes")).headline.startswith("Things have changed since I asked")
    assert (await shop.say("yes")).headline == "Merged Alex's work into main. The check passed."
    assert shop.sh("cat ~/checks") == "0\n0 late"
    assert shop.sh("cat a.txt out.log b.txt notes c.txt").split() == ["two", "newer", "mine", "mine", "staged"]
    assert shop.sh("git status --short; git stash list") == " M b.txt\nA  c.txt\n?? notes"
    made = shop.sh("git show -s --format='%G? %s %(trailers:separator=)' main main^2").splitlines()
    assert made == ["G Merge branch 'crewcall/alex-1' Hooked: yes", "G Fix the login Hooked: yes"]
    assert "nothing that is not on main" in (await shop.say("merge Alex")).headline

    assert alex.folder.exists()
    shop.end(alex)
    await shop.until(lambda: shop.sh("git branch --format='%(refname:short)'") == "main")
    assert len(shop.sh("git worktree list").splitlines()) == 1
    assert (await shop.agree("push Alex's work")).headline == "Pushed main to origin."
    assert shop.sh("git rev-parse main", shop.bare) == shop.sh("git rev-parse main")


async def test_a_conflict_goes_to_the_agent_which_is_resumed_and_the_base_need_not_be_checked_out(shop, monkeypatch):
    monkeypatch.setattr(type(shop.crew.coordinator), "start", lambda *_, **__: None)
    alex = await shop.agent(worktree=True)
    shop.sh("echo theirs > a.txt", alex.folder)
    shop.sh("echo ours > a.txt; git commit -qam Ours; git switch -qc wip; echo mine > a.txt")
    main = shop.sh("git rev-parse main")
    shop.end(alex)
    conflict = await shop.agree("merge Alex")
    assert (conflict.headline, conflict.detail) == ("Not merged. It conflicts with main. Hand it to Alex?", "a.txt")
    shop.send("yes")
    await shop.until(lambda: prompts(shop, alex))
    assert "Run `git merge main`" in prompts(shop, alex)[0] and shop.crew.agents.roster.get(alex.id).is_live

    shop.sh("git merge -q main || true", alex.folder)
    assert "still has conflict markers" in (await shop.agree("merge Alex")).headline
    assert shop.sh("git rev-parse main") == main
    shop.sh("echo both > a.txt", alex.folder)
    assert (await shop.say("merge Alex and push it")).headline.endswith("with no check and then push main to origin?")
    assert (await shop.say("yes")).headline == "Pushed main to origin."
    assert shop.sh("git show main:a.txt", shop.bare) == "both"
    assert (shop.sh("cat a.txt; git branch --show-current"), shop.sh("git status -s", alex.folder)) == ("mine\nwip", "")


async def test_a_commit_of_one_agents_work_is_not_taken_for_anothers(shop):
    alex, betty = await shop.agent(worktree=True), await shop.agent()
    await shop.turn(alex, "echo one > a.txt")
    await shop.turn(betty, "echo two > b.txt")
    assert "commit Betty's 1 uncommitted file and push main" in (await shop.say("commit Alex and push Betty")).headline


async def test_in_the_persons_checkout_only_the_agents_own_files_land(shop):
    shop.sh("echo mine > b.txt; git add b.txt; echo mine > notes; echo 'cat a.txt; grep -q two a.txt' > test.sh")
    shop.sh("chmod +x test.sh; git add test.sh; git commit -qm Test test.sh")
    alex, main = await shop.agent(), shop.sh("git rev-parse main")
    await shop.turn(alex, "echo wrong > a.txt; mkdir docs; echo new > 'docs/-a b'")
    assert "./test.sh" in (await shop.say("merge Alex")).detail
    failure = await shop.say("yes")
    assert "The check fails" in failure.headline and failure.detail.startswith("wrong")
    assert shop.sh("git for-each-ref --format='%(objectname)' refs/heads") == main
    assert shop.crew.projects.named("zephyr").check is None

    await shop.turn(alex, "echo two > a.txt")
    shop.hook("pre-commit", "git add notes")
    assert "so I took the commit back" in (await shop.say("commit Alex's changes")).headline
    shop.hook("pre-commit", "echo 'a.txt: too short'; exit 1")
    assert "a.txt: too short" in (await shop.agree("merge Alex")).detail
    assert shop.sh("git rev-parse main") == main
    shop.hook("pre-commit", "true")
    assert (await shop.agree("merge Alex")).headline.startswith("Merged")
    assert (
        shop.sh("git diff --name-only HEAD^ HEAD; git status -s; git branch")
        == "a.txt\ndocs/-a b\nM  b.txt\n?? notes\n* main"
    )
    assert (await shop.say("run the tests in zephyr")).headline == "The check passes in zephyr."

    await shop.turn(alex, "git mv a.txt c.txt; echo more >> c.txt")
    await shop.say("commit Alex's work: Rename a")
    assert shop.sh("git log -1 --format=%s; git status -s") == "Rename a\nM  b.txt\n?? notes"

    await shop.turn(alex, "rm -r docs; echo junk > junk; echo junk >> c.txt")
    assert (await shop.agree("discard Alex's work")).headline == "Discarded Alex's work."
    assert shop.sh("git status -s") == "M  b.txt\n?? notes"
    await shop.turn(alex, "echo his >> notes")
    for words in ("commit Alex's changes", "merge Alex", "push Alex", "discard Alex's work"):
        assert "mixed with yours" in (await shop.say(words)).headline


@pytest.mark.parametrize(("away", "back"), [("rm notes; git checkout a.txt", None), ("git stash -u", "git stash pop")])
async def test_the_persons_work_is_still_theirs_once_it_has_been_taken_away_and_brought_back(shop, away, back):
    shop.sh("echo mine > notes; echo mine >> a.txt")
    alex = await shop.agent()
    await shop.turn(alex, away)
    await (shop.turn(alex, back) if back else shop.agree("undo Alex's last turn"))
    for words in ("commit Alex's changes", "discard Alex's work"):
        assert "mixed with yours" in (await shop.say(words)).headline
    assert shop.sh("git status -s") == " M a.txt\n?? notes"


async def test_discarded_commits_outlive_a_clean_up_however_old_they_are(shop):
    alex = await shop.agent(worktree=True)
    shop.sh("echo old > old.txt; git add .; git commit -qm Old", alex.folder)
    shop.sh("find .git/objects -type f -exec touch -t 202001010000 {} +")
    shop.end(alex)
    kept = (await shop.agree("discard Alex's work")).detail.split("NAME ")[1][:10]
    assert shop.sh(f"git gc -q; git show {kept}:old.txt") == "old"


async def test_only_discard_removes_unmerged_work_and_it_can_be_had_back(shop):
    alex, betty = await shop.agent(worktree=True), await shop.agent(worktree=True)
    for agent in (alex, betty):
        shop.sh(f"touch {agent.name}; git add .; git commit -qm Add", agent.folder)
    shop.sh(f"git merge -q {betty.branch}; echo loose > {betty.folder}/loose; echo loose > {alex.folder}/loose")
    shop.end(betty)
    question = await shop.say("throw away everything Alex did")
    assert question.headline.startswith(
        "End Alex and throw away Alex's worktree and branch, with 1 unmerged commit and 1"
    )
    kept = (await shop.say("yes")).detail.split("NAME ")[1][:10]
    assert shop.sh(f"git show {kept}:loose") == "loose" and not alex.folder.exists()
    assert not shop.crew.agents.roster.live()

    await shop.crew.landing.prune(0)
    await shop.until(lambda: not shop.background.is_busy(("tidy", f"agent:{betty.id}")))
    (betty.folder / "loose").unlink()
    await shop.crew.landing.prune(0)
    await shop.until(lambda: shop.sh("git branch") == "* main")


async def test_a_plan_that_fails_the_check_is_put_right_by_a_new_agent_and_lands_as_one_commit(shop, monkeypatch):
    monkeypatch.setattr(type(shop.crew.coordinator), "start", lambda *_, **__: None)
    project, records, branch = shop.crew.projects.named("zephyr"), shop.crew.plans.records, "crewcall/plan-ab12"
    # As husky has it: the hooks are ignored files, so no worktree has them.
    shop.sh(
        f"""git switch -qc {branch}; echo '- [x] One' > PLAN.md; git add .; git commit -qm 'Add the plan PLAN.md'
        git switch -q main; echo '- [ ] One' > PLAN.md; mkdir hooks.log; git config core.hooksPath hooks.log
        printf '#!/bin/sh\\necho Hooked >> "$1"' > hooks.log/commit-msg; chmod +x hooks.log/*"""
    )
    plan = records.add({}, b"- [ ] One\n", capacity=1, project_id=project.id, file="PLAN.md", context="", branch=branch)
    assert "has not finished" in (await shop.say("merge the zephyr plan")).headline
    records.note(plan, status="completed")
    shop.set_check("ls fixed")
    shop.sh("touch fixed")
    await shop.say("check zephyr and pause the plan")
    await shop.until(lambda: any("The check passes" in one.reply.headline for one in shop.ctx.outbox.latest(CHAT, 5)))
    shop.sh("rm fixed")
    assert (await shop.say("run the tests on the zephyr plan")).headline == "The check fails. Hand it to a new agent?"
    shop.send("yes")
    await shop.until(shop.crew.agents.roster.live)
    (alex,) = shop.crew.agents.roster.live()
    assert "`ls fixed` fails" in prompts(shop, alex)[0]
    folder = (await shop.crew.machines.local.worktrees.open(project, f"Alex-{alex.id}", branch=alex.branch)).folder
    shop.crew.agents.roster.note(alex, folder=str(folder))
    shop.end(alex)

    shop.sh(f"touch {folder}/fixed; echo '- [ ] Two' >> PLAN.md")
    assert "PLAN.md" in (await shop.say("merge the zephyr plan")).detail and "in the way" in shop.last.headline
    shop.sh("echo '- [ ] One' > PLAN.md; git add PLAN.md")
    assert (await shop.agree("merge the zephyr plan")).headline.startswith("Merged")
    assert shop.sh("git rev-list --count main; cat PLAN.md; git status -s; git branch") == "2\n- [x] One\n* main"
    message = shop.sh("git log -1 --format=%B")
    assert message.startswith("Carry out the plan PLAN.md") and message.endswith("Hooked")


async def test_a_checkout_that_git_left_half_moved_is_completed_and_no_folder_or_hidden_edit_is_overwritten(shop):
    alex = await shop.agent(worktree=True)
    shop.sh(
        "echo two > a.txt; echo two > b.txt; echo file > x.log; mkdir y.log; touch y.log/z; git add -f .", alex.folder
    )
    shop.sh("mkdir x.log; echo mine > x.log/inner; echo mine > y.log")
    assert "x.log/inner\ny.log\n" in (await shop.say("merge Alex")).detail
    shop.sh("rm -r x.log y.log; echo two > a.txt; git update-index --assume-unchanged b.txt; echo mine > b.txt")
    assert "would not move main" in (await shop.agree("merge Alex")).headline
    assert shop.sh("git status -s; cat b.txt") == " M a.txt\nmine"
    shop.sh("git update-index --no-assume-unchanged b.txt; git checkout -q b.txt")
    assert (await shop.agree("merge Alex")).headline.startswith("Merged")
    assert shop.sh("git status -s; cat a.txt b.txt") == "two\ntwo"
