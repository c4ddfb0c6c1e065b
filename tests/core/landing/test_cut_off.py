"""A service that is killed leaves the disk as it is at that moment. So every such state of a job is copied as the job
runs, and a new service is started on each."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from core.landing.pull_requests import PullRequests
from tests.rig.forge import SITE, Forge
from tests.rig.workshop import Workshop

pytestmark = pytest.mark.anyio
PERSONS_WORK = "echo staged > b.txt; git add b.txt; echo mine > b.txt; echo mine > notes; echo mine > out.log"
RESULT = """git log --format=%s --topo-order main; git status --short; git show :b.txt; cat a.txt b.txt notes out.log
git stash list; git branch; git worktree list | wc -l; cat ~/pushes; git -C ~/bare.git log --all --format=%s"""


def keep_every_state(shop, copies, forge):
    """Before and after each program. A new object alone is no new state, since nothing refers to it yet."""
    host, store, states, seen = shop.crew.machines.local.host, shop.crew.store, [], set()
    run = host.run

    def keep():
        if not (jobs := shop.crew.landing.jobs.unfinished()):
            return
        files = (path for path in shop.folder.rglob("*") if "objects" not in path.parts and ".db" not in path.name)
        contents = frozenset((path, path.read_bytes()) for path in files if path.is_file())
        if (state := (contents, tuple(jobs), len(forge.pulls))) not in seen:
            seen.add(state)
            shutil.copytree(shop.folder, copy := copies / str(len(seen)), ignore=shutil.ignore_patterns("*.db*"))
            with (
                closing(sqlite3.connect(store.path)) as old,
                closing(sqlite3.connect(copy / "data/crewcall.db")) as new,
            ):
                old.backup(new)
            states.append((copy, list(forge.pulls)))

    async def watched(*arguments, **options):
        keep()
        done = await run(*arguments, **options)
        keep()
        return done

    host.run = watched
    return states


@pytest.mark.parametrize(
    ("worktree", "words"),
    [(True, "merge Alex and push it"), (False, "merge Alex"), (False, "push Alex"), (False, "open a PR for Alex")],
)
async def test_a_job_ends_the_same_from_wherever_it_was_cut_off(tmp_path, monkeypatch, worktree, words):
    monkeypatch.setattr(PullRequests, "_kick", lambda *_: None)
    shop = Workshop(tmp_path.resolve() / "world")
    with closing(Forge(shop.bare)) as forge:
        shop.environment |= forge.log_in(shop.folder)
        shop.sh(f"git remote set-url origin {SITE}.git; git remote set-url --push origin {shop.bare}; touch ~/pushes")
        shop.hook("pre-push", "echo pushed >> ~/pushes")
        async with shop.running():
            alex = await shop.agent(worktree=worktree)
            await shop.turn(alex, "echo two > a.txt; echo new > new.txt")
            shop.sh(f"touch moved; git add moved; git commit -qm Moved; {PERSONS_WORK}")
            shop.end(alex)
            shop.set_check("test -e moved -a -e new.txt" if worktree else "")
            states = keep_every_state(shop, tmp_path / "states", forge)
            ending = (await shop.agree(words)).headline
            assert ending.startswith(("Pushed main", "Merged", "The pull request")) and len(states) > 3
            told = len(shop.crew.store.all("SELECT 1 FROM events WHERE kind = 'landing.ended'"))
        result, pulls = shop.sh(RESULT), len(forge.pulls)
        assert "staged\ntwo\nmine\nmine\nmine" in result

        for copy, forge.pulls in states:
            shutil.rmtree(shop.folder)
            copy.rename(shop.folder)
            async with shop.running():
                await shop.until(lambda: not shop.crew.landing.jobs.unfinished())
                assert shop.last.headline == ending, copy.name
                assert len(shop.crew.store.all("SELECT 1 FROM events WHERE kind = 'landing.ended'")) == told
            assert (shop.sh(RESULT), len(forge.pulls)) == (result, pulls), copy.name
        print(len(states), "states")
