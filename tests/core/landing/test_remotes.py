"""Pushes, pull requests and clones."""

import socket
from contextlib import closing

import pytest

from core.errors import CrewError
from core.hosts.local import LocalHost
from core.landing import pull_requests, remotes
from core.landing.checks import failing_part, propose_check
from core.landing.new_projects import read_new_project
from tests.rig.forge import SITE, Forge

pytestmark = pytest.mark.anyio


async def test_a_pull_request_is_opened_once_and_each_push_ends_in_one_message(shop, monkeypatch):
    for name in ("SHORTEST_PAUSE", "SETTLING_SECONDS"):
        monkeypatch.setattr(pull_requests, name, 0.1)
    told = []
    shop.crew.events.subscribe(lambda event: event.kind == "landing.checks_ended" and told.append(event.outcome))
    alex = await shop.agent(worktree=True)
    shop.sh(f"git remote set-url origin {SITE}.git; git remote set-url --push origin {shop.bare}")
    shop.sh("echo two > a.txt", alex.folder)
    with closing(Forge(shop.bare)) as forge:
        login = forge.log_in(shop.folder)
        assert "I can't open it myself" in (await shop.say("open a pull request with Alex's work")).detail
        assert (await shop.say("yes")).detail == f"{SITE}/compare/main...crewcall/alex-1?expand=1"

        shop.environment |= login
        assert "has no pull request" in (await shop.say("is CI green on Alex's branch")).headline
        forge.report(alex.branch, "lint")
        forge.report(alex.branch, "test", "FAILURE", "##[group]Run\nexpected 2\n##[error]Exit code 1.\nCleaning up")
        await shop.agree("open a pull request with Alex's work")
        await shop.until(lambda: told)
        assert shop.last.headline == "The check test failed on Alex's pull request. Hand it to Alex?"
        assert shop.last.detail == "Run\nexpected 2\nExit code 1."
        assert "open already" in (await shop.say("open a pull request with Alex's work")).headline
        assert "1 check failed" in (await shop.say("is CI green")).headline

        shop.sh("echo three > a.txt", alex.folder)
        assert f"{SITE}/pull/1" in (await shop.agree("push Alex")).detail
        forge.report(alex.branch, "test", "SUCCESS")
        await shop.until(lambda: not shop.background.is_busy(("checks", f"agent:{alex.id}")))
        assert (told, [pull["title"] for pull in forge.pulls]) == (["failed", "passed"], ["Fix the login"])

        forge.pulls[0]["state"] = "MERGED"
        shop.end(alex)
        assert "was merged" in (await shop.say("is CI green on Alex's branch")).headline
        await shop.until(lambda: not alex.folder.exists())
        assert not forge.refused


async def test_a_push_is_never_forced_hangs_on_nothing_and_shows_no_credential(shop, monkeypatch):
    alex = await shop.agent(worktree=True)
    shop.sh("echo two > a.txt", alex.folder)
    shop.hook("pre-push", "echo 'no tests were added'; exit 1")
    assert "no tests were added" in (await shop.agree("push Alex")).detail
    shop.hook("pre-push", "true")
    shop.sh(f"git commit -q --allow-empty -m Other; git push -q origin main:{alex.branch}")
    shop.sh("git config remote.origin.push '+refs/heads/*:refs/heads/*'")
    assert "I never force-push" in (await shop.agree("push Alex")).headline
    assert shop.sh(f"git log -1 --format=%s {alex.branch}", shop.bare) == "Other"

    monkeypatch.setattr(remotes, "PROMPT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        shop.sh(f"git remote set-url origin http://pat:hush@127.0.0.1:{silent.getsockname()[1]}/a/b.git")
        assert "I can't answer prompts" in (await shop.agree("push Alex")).detail
    shop.sh("git config commit.gpgSign true; git config gpg.program false; echo more > a.txt", alex.folder)
    assert "could not sign" in (await shop.say("commit Alex's changes")).headline
    assert "hush" not in str([tuple(row) for row in shop.crew.store.all("SELECT reply FROM outbox")])


async def test_a_project_is_made_or_cloned_after_a_yes(shop):
    await shop.say("make a new project called Notes App")
    assert not (shop.root / "notes-app").exists()
    assert (await shop.say("yes")).headline == "Made notes app. Say “start an agent for notes app”."
    assert shop.sh("git log --format=%s", shop.crew.projects.named("notes app").path) == "Initial commit"
    assert "already" in (await shop.say("make a new project called zephyr")).headline
    assert "could not clone" in (await shop.agree(f"/add_project file://{shop.folder}/missing.git")).headline
    assert (await shop.agree(f"clone file://{shop.bare}")).headline.startswith("Cloned bare.")
    assert sorted(path.name for path in shop.root.iterdir()) == ["bare", "notes-app", "zephyr"]
    assert (shop.root / "bare/a.txt").exists()


def test_no_name_or_url_is_an_option_or_leaves_the_root():
    refused = (
        "--template=x",
        "..",
        "../up",
        "a/b",
        ".git",
        "-u@localhost:a",
        "ssh://-oProxyCommand=x/a",
        "ext::sh -c x",
        f"https://ghp_{'hush' * 9}@localhost/a/b.git",
    )
    for words in (*refused, "http://localhost/a/../", "http://localhost/-x", "http://pat:hush@localhost/a", "x" * 81):
        with pytest.raises(CrewError) as refusal:
            read_new_project(words)
        assert "hush" not in str(refusal.value)
    for words in ("git@localhost:acme/widgets.git", "forge.localhost/acme/widgets.", "ssh://git@localhost:22/widgets/"):
        assert read_new_project(words).name == "widgets"


@pytest.mark.parametrize(
    ("files", "check", "setup"),
    [
        (
            {"package.json": '{"scripts": {"test": "x"}, "dependencies": {}}', "yarn.lock": ""},
            "yarn test",
            "yarn install",
        ),
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}', "go.mod": ""}, "go test ./...", None),
        ({"package.json": "[", "Makefile": "test := 1\ncheck: a\n"}, "make check", None),
        ({"test_a.py": "", "uv.lock": ""}, "uv run pytest", None),
    ],
)
async def test_a_check_is_proposed_from_the_files(tmp_path, files, check, setup):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    found = await propose_check(LocalHost({}), tmp_path)
    assert (found.check, found.setup) == (check, setup)


def test_the_failing_part_is_found_ahead_of_a_long_tail():
    part = failing_part("ok\n" * 100 + "\x1b[31m--- FAIL: TestLogin\x1b[0m\n" + "coverage\n" * 100 + "exit 1")
    assert "--- FAIL: TestLogin\n" in part and part.endswith("exit 1") and len(part.splitlines()) <= 40
