"""A real `kill -9` before each program that an undo runs. This file is also the process that is killed."""

import asyncio
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from core.work import undo
from tests.rig.workshop import Workshop

STATE = "git status --short --ignored; cat a.txt b.txt notes"


def test_an_undo_that_is_killed_at_any_step_is_finished_once(tmp_path):
    root = Path(__file__).parents[3]
    subprocess.run(
        [sys.executable, "-m", "tests.core.work.test_kill", tmp_path.resolve()], cwd=root, check=True, timeout=600
    )


async def ask(shop):
    async with shop.running():
        shop.sh("echo mine >> a.txt; echo mine > notes")
        await shop.turn(alex := await shop.agent(), "echo his >> a.txt; rm b.txt; echo his > notes; echo his > new")
        shop.end(alex)
        assert (await shop.say("undo Alex")).question


async def agree_and_die(shop, step):
    async with shop.running():
        host, steps = shop.crew.machines.local.host, itertools.count()
        run = host.run

        async def run_or_die(*arguments, **options):
            if shop.crew.works.checkpoints.undos_due(1) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return await run(*arguments, **options)

        host.run = run_or_die
        await shop.say("yes")


async def recover(shop):
    async with shop.running():
        shop.crew.works.open()
        await shop.until(lambda: not shop.crew.works.checkpoints.undos_due(1))
        assert shop.last.headline == "Undone: 4 files are as before Alex's turn."
        assert len(shop.crew.store.all("SELECT 1 FROM events WHERE kind = 'turn.undone'")) == 1
    assert shop.sh(STATE).split("\n") == [" M a.txt", "?? notes", "one", "mine", "one", "mine"]


def main(folder):
    undo._AT_A_TIME = 1
    shop = Workshop(folder / "world")
    asyncio.run(ask(shop))
    shop.folder.rename(folder / "asked")
    for step in itertools.count():
        shutil.copytree(folder / "asked", shop.folder)
        if not (child := os.fork()):
            asyncio.run(agree_and_die(shop, step))
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        asyncio.run(recover(shop))
        shutil.rmtree(shop.folder)
        if status != -signal.SIGKILL:
            assert (status, step > 12) == (0, True)
            break


if __name__ == "__main__":
    main(Path(sys.argv[1]))
