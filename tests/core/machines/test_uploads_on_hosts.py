import os
import time

import pytest

from core.crew import make_machine
from core.errors import Refused
from core.hosts.local import LocalHost
from core.kinds.registry import KindOptions
from core.machines.uploads import new_upload_folder, prune_uploads, send_uploads, with_uploads_on

pytestmark = pytest.mark.anyio


@pytest.fixture
def machines(tmp_path):
    def machine(name):
        (host := LocalHost({})).name = name
        return make_machine(host, tmp_path / name / "my home", "", 9, KindOptions({}))

    return [machine(name) for name in ("local", "build", "gpu")]


def sent_by_the_person(local, name, content):
    (folder := new_upload_folder(local.uploads)).mkdir(parents=True)
    (folder / name).write_text(content)
    return folder / name


def files_on(machine):
    return {file.name: file.read_text() for file in machine.uploads.glob("*/*")}


async def deliver(machines, machine, prompt):
    await send_uploads(machines[0], machine, prompt := with_uploads_on(machines, machine, prompt))
    return prompt


async def test_a_file_follows_its_prompt_from_host_to_host_and_is_copied_to_each_once(machines):
    local, build, gpu = machines
    file = sent_by_the_person(local, "app.log", "a line")
    copy = build.uploads / file.relative_to(local.uploads)
    prompt = await deliver(machines, build, f"> {file} (attached)")
    assert (prompt, files_on(build), files_on(gpu)) == (f"> {copy} (attached)", {"app.log": "a line"}, {})

    copy.write_text("as the agent left it")
    await deliver(machines, build, prompt)
    assert await deliver(machines, local, await deliver(machines, gpu, prompt)) == f"> {file} (attached)"
    assert (copy.read_text(), files_on(gpu)) == ("as the agent left it", {"app.log": "a line"})

    os.utime(copy.parent, (0, 0))
    for machine in (build, gpu):
        await prune_uploads(machine.host, machine.uploads, time.time() - 3600)
    assert (files_on(build), files_on(gpu)) == ({}, {"app.log": "a line"})


async def test_words_from_a_host_bring_it_no_file_that_it_was_not_told_of(machines):
    local, build, _ = machines
    told, other = sent_by_the_person(local, "told.txt", "fine"), sent_by_the_person(local, "other.txt", "private")
    (local.home / ".env").write_text("private")
    guesses = (
        "../.env",
        "*/other.txt",
        f"{'0' * 16}/other.txt",
        f"{told.parent.name}/../../.env",
        other.parent.name[:8],
    )
    for uploads in (local.uploads, build.uploads):
        await deliver(machines, build, "\n".join(f"{uploads}/{guess} (attached)" for guess in guesses))
    assert [file.name for file in build.home.rglob("*") if file.is_file()] == ["told.txt"]


async def test_a_prompt_whose_file_cannot_be_copied_is_refused(machines):
    local, build, _ = machines
    build.home.mkdir(parents=True)
    build.uploads.touch()
    with pytest.raises(Refused, match=r"I could not copy app\.log to build"):
        await deliver(machines, build, f"{sent_by_the_person(local, 'app.log', 'a line')} (attached)")
