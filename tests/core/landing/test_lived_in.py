"""Landing in a repository that has a history of its own, and changing one's mind."""

import socket

import pytest

pytestmark = pytest.mark.anyio


async def test_a_question_tells_the_persons_commits_and_the_remotes_from_the_agents(shop):
    shop.sh("git commit -q --allow-empty -m Theirs; git push -q origin main; git reset -q --hard HEAD^")
    shop.sh("git commit -q --allow-empty -m Unpushed")
    alex = await shop.agent(worktree=True)
    shop.sh("echo two > a.txt; git commit -qam Two", alex.folder)
    behind = "Merge Alex's 1 commit into main, which is 1 commit behind origin/main, with no check?"
    assert (await shop.say("merge Alex")).headline == behind
    shop.sh("echo KEY=1 > .env", alex.folder)
    assert (await shop.say("push Alex")).headline == (
        "Push Alex's 1 commit and 1 uncommitted file, with 1 commit of main, to origin, though .env may hold secrets?"
    )

    assert (await shop.say("push main")).headline == "Push 1 commit of main to origin?"
    assert (await shop.say("push Alex's work to main")).headline.startswith("Push Alex's 1 commit")
    await shop.say('commit Alex with the message "Add the key"')
    assert shop.sh("git log -1 --format=%s", alex.folder) == "Add the key"
    await shop.agree("make a new project called atlas")
    assert (await shop.say("what's not merged in atlas")).headline.startswith("Nothing in atlas is waiting")
    assert (await shop.say("what's not merged in zephyr")).headline == "Not merged yet: the work of Alex."

    betty = await shop.agent()
    shop.sh("git branch -qM main trunk; git switch -qc mine; git commit -q --allow-empty -m Mine")
    shop.sh("git branch main trunk; git update-ref -d refs/remotes/origin/main")
    await shop.turn(betty, "echo two > b.txt")
    expected = "Merge Betty's 1 uncommitted file, with 1 commit of mine, into main, with no check?"
    assert (await shop.say("merge Betty")).headline == expected


async def test_a_base_that_is_being_rebased_is_left_and_one_that_was_renamed_is_found(shop):
    alex = await shop.agent(worktree=True)
    shop.sh("echo two > a.txt; git stash -q; echo three > a.txt; git commit -qam 3; git stash pop || :", alex.folder)
    assert "still has conflict markers" in (await shop.say("commit Alex's changes")).headline
    shop.sh("echo both > a.txt", alex.folder)

    shop.sh("git commit -q --allow-empty -m Mine; git rebase -q --exec false HEAD^ || :")
    assert (await shop.say("merge Alex")).headline == "A rebase of main is under way in your checkout."
    shop.sh("git rebase --abort; echo 2 > b.txt; git stash -q; echo 3 > b.txt; git commit -qam 3; git stash pop || :")
    assert ":\nb.txt\n" in (await shop.say("merge Alex")).detail
    shop.sh("git reset -q; git branch -m trunk")
    assert (await shop.agree("merge Alex")).headline == "Merged Alex's work into trunk."
    assert shop.sh("cat a.txt") == "both"
    await shop.turn(alex, "echo more > a.txt")
    assert (await shop.say("undo Alex")).headline.endswith("without undoing the merge?")


async def test_nothing_that_is_removed_was_only_there(shop):
    shop.sh(f"git -c protocol.file.allow=always submodule add -q {shop.bare} lib; git commit -qm Lib")
    alex, betty, third = await shop.agent(worktree=True), await shop.agent(worktree=True), await shop.agent()
    shop.sh("echo inner > lib/a.txt; git -C lib commit -qam Inner; git commit -qam Outer", alex.folder)
    shop.end(alex)
    assert "tidied away" in (await shop.agree("merge Alex")).detail
    assert shop.sh("git -C lib show $(git rev-parse main:lib):a.txt") == "inner"

    shop.sh("git commit -q --allow-empty -m Left; git switch -q --detach HEAD^", betty.folder)
    shop.sh(f"git worktree add -q ~/look {betty.branch}")
    assert "is checked out in look" in (await shop.say("discard Betty's work")).headline
    shop.sh("git worktree remove ~/look")
    kept = (await shop.agree("discard Betty's work")).detail.split("NAME ")[1][:10]
    assert "Left" in shop.sh(f"git log --format=%s {kept}")

    shop.sh("echo private > notes")
    await shop.turn(third, "mkdir docs; mv notes b.txt docs")
    refusal = await shop.say(f"discard {third.name}'s work")
    assert "mixed with yours" in refusal.headline and ":\ndocs/notes\n\n" in refusal.detail


async def test_a_plans_button_is_for_that_plan_and_its_branch_is_discarded_in_words(shop):
    project, records = shop.crew.projects.named("zephyr"), shop.crew.plans.records

    def finish_plan(name):
        shop.sh(f"git switch -qc crewcall/{name}; touch {name}; git add .; git commit -qm Done; git switch -q main")
        about = {"project_id": project.id, "file": f"{name}.md", "context": "", "branch": f"crewcall/{name}"}
        records.note(records.add({}, b"", capacity=1, **about), status="completed")

    shop.sh("touch loose", (await shop.agent(worktree=True)).folder)
    assert (await shop.say("discard the zephyr plan's branch")).headline == "No plan has run in zephyr."
    shop.set_check("true")
    finish_plan("first")
    await shop.say("run the tests on the zephyr plan")
    finish_plan("second")
    shop.tap("Merge")
    await shop.until(lambda: shop.last.question)
    await shop.say("yes")
    assert shop.sh("ls").split() == ["a.txt", "b.txt", "first"]

    assert "“discard the zephyr plan's branch”" in (await shop.say("discard the zephyr plan")).detail
    assert (await shop.agree("discard the zephyr plan's branch")).headline == "Discarded the plan's work."
    assert shop.sh("git branch") == "+ crewcall/alex-1\n* main"


async def test_a_discard_leaves_the_checkout_as_it_was_or_says_what_it_could_not(shop):
    listing = "git status -s; find . -name .git -prune -o -print | sort; ls -l b.txt | cut -c1-10"
    shop.sh("chmod 600 b.txt")
    alex, before = await shop.agent(), shop.sh(listing)
    await shop.turn(alex, "echo two > b.txt; rm a.txt; mkdir -p a.txt/deep; echo in > a.txt/deep/in")
    assert "a.txt/deep/in +1" in (await shop.say("what has Alex changed")).detail
    assert (await shop.agree("discard Alex's work")).headline == "Discarded Alex's work."
    assert shop.sh(listing) == before
    assert (await shop.say("what has Alex changed")).headline == "The work of Alex has been discarded."

    await shop.turn(alex, "rm a.txt")
    shop.sh("mkdir a.txt; echo mine > a.txt/mine.log")
    assert "could not put every file back" in (await shop.agree("discard Alex's work")).headline
    assert shop.sh("cat a.txt/mine.log") == "mine"


async def test_a_check_a_merge_and_a_push_can_be_cancelled(shop):
    alex, jobs, main = await shop.agent(worktree=True), shop.crew.landing.jobs, shop.sh("git rev-parse main")
    shop.sh("echo two > a.txt", alex.folder)
    shop.set_check("echo $$ >> ~/checks; exec sleep 600")

    async def cancelled(words, how=shop.send):
        left = len(jobs.unfinished()) - 1
        how(words)
        await shop.until(lambda: len(jobs.unfinished()) == left)
        return shop.last.headline

    await shop.say("merge Alex")
    shop.send("yes")
    await shop.until(lambda: (shop.folder / "checks").exists())
    shop.send("run the tests in zephyr")
    await shop.until(lambda: jobs.unfinished()[1:])
    assert shop.last.headline == "That comes after the merge of Alex's work."
    assert await cancelled("scratch that") == "Cancelled the check."
    assert await cancelled("cancel the merge") == "Cancelled the merge of Alex's work. I did not move main."
    assert shop.sh("! kill -0 $(cat ~/checks) 2>/dev/null; git rev-parse main; git worktree list | wc -l").split() == [
        main,
        "2",
    ]

    shop.send("check Alex's work")
    await shop.until(lambda: len(shop.sh("cat ~/checks").split()) == 2)
    assert await cancelled("Cancel", shop.tap) == "Cancelled the check of Alex's work."

    with socket.create_server(("127.0.0.1", 0)) as silent:
        shop.sh(f"git remote set-url origin http://127.0.0.1:{silent.getsockname()[1]}/a/b.git")
        await shop.say("push Alex")
        shop.send("yes")
        await shop.until(lambda: any(job.progress.commit for job in jobs.unfinished()))
        assert (await cancelled("abort the push")).startswith("Cancelled the push of Alex's work. I can't tell")
    assert (await shop.say("cancel the check")).headline == "I'm running no check."
