"""What every host must do. Only the host is used to look at it."""

import asyncio
import os
import signal
from contextlib import closing

import pytest

from core.errors import ToolUnusable
from core.hosts.local import LocalHost
from tests.rig.sshd import Sshd

pytestmark = pytest.mark.anyio
AWKWARD = "a b'c\"$HOME\n*é"
ECHO = """$server = IO::Socket::UNIX->new(Local => "socket", Listen => 1); mkdir "ready";
          $client = $server->accept; print $client uc(scalar <$client>)"""
VARIABLES = {"KEPT": "1", "WITHHELD": "2"}


@pytest.fixture(scope="module")
def sshd():
    with closing(Sshd(environment=VARIABLES)) as sshd:
        yield sshd


@pytest.fixture(params=["local", "ssh"])
async def host(request, tmp_path):
    if request.param == "local":
        host = LocalHost({"PATH": os.defpath, "HOME": str(tmp_path), **VARIABLES})
    else:
        host = request.getfixturevalue("sshd").host()
    yield host
    await host.close()


async def test_a_program_gets_its_words_input_and_environment_exactly(host):
    script = 'printf "%s|" "$1" "$KEPT" "${WITHHELD-none}" "$ADDED"; cat; echo oops >&2; exit 3'
    variables = {"WITHHELD": None, "ADDED": AWKWARD}
    done = await host.run(["sh", "-c", script, "sh", AWKWARD], stdin=b"in", variables=variables)
    assert (done.status, done.output, done.errors) == (3, f"{AWKWARD}|1|none|{AWKWARD}|in", "oops\n")
    assert await host.which("sh") and await host.which("no-such-program") is None
    with pytest.raises(ToolUnusable, match="did not finish"):
        await host.run(["sleep", "30"], seconds=0.1)


async def test_files_are_written_read_listed_and_removed(host):
    async with host.scratch_folder() as folder:
        file = folder / "new" / AWKWARD
        await host.write(file, b"one\n\xff", 0o640)
        await host.append(file, "\ntwo")
        assert (await host.read(file, 3, 4), await host.read_bytes(file, 9)) == (b"\xff\nt", b"one\n\xff\ntwo")
        assert await host.read_bytes(file, 8) is None and await host.read(folder, 1) is None
        assert (await host.status(file)).mode == 0o640
        await host.copy(file, folder / "copy")
        assert await host.files_in(folder, "**/*") == [folder / "copy", folder / "new", file]
        await host.remove(folder / "new", folder / "never there")
        assert await host.files_in(folder) == [folder / "copy"]
    assert not await host.exists(folder)


async def test_no_link_leads_out_of_a_folder_unseen(host):
    async with host.scratch_folder() as folder:
        await host.run(
            ["sh", "-c", "mkdir in; ln -s .. out; ln -s in fine; ln -s loop loop; ln -s gone broken"], folder
        )
        inside = [await host.resolve_inside(folder, path) for path in ("fine/new", "out/x", "../x", "loop/../out/x")]
        assert [str(path) for path in inside] == ["in/new", "None", "None", "None"]
        assert await host.exists(folder / "broken") and not await host.is_file(folder / "broken")
        await host.run(["ln", "-s", "..", f"in/{AWKWARD}"], folder)
        links = [str(link.relative_to(folder)) for link in await host.links_under(folder)]
        assert links == ["broken", "fine", f"in/{AWKWARD}", "loop", "out"]


async def test_creating_a_file_touches_nothing_that_is_there(host):
    async with host.scratch_folder() as folder:
        await host.run(["ln", "-s", "gone", "broken"], folder)
        made = [await host.create(folder / name, name, 0o600) for name in (AWKWARD, AWKWARD, "broken")]
        assert made == [True, False, False] and not await host.exists(folder / "gone")
        assert (await host.read_text(folder / AWKWARD), (await host.status(folder / AWKWARD)).mode) == (AWKWARD, 0o600)


async def test_a_lock_has_one_holder_and_a_waiter_can_give_up(host):
    async def count():
        async with host.lock(folder / "new"):
            before = await host.read_text(folder / "count") or ""
            await asyncio.sleep(0)
            await host.write(folder / "count", before + "x")

    async with host.scratch_folder() as folder:
        async with host.lock(folder / "new"):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(count(), 0.05)
        await asyncio.gather(*(count() for _ in range(5)))
        assert await host.read_text(folder / "count") == "xxxxx"


async def test_lines_come_whole_and_an_endless_one_in_pieces(host, monkeypatch):
    monkeypatch.setattr("core.hosts.host.LONGEST_LINE", 10)
    async with host.scratch_folder() as folder:
        await host.write(file := folder / "transcript", b"x" * 15 + b"\nnext\nhalf")
        assert await host.read_lines(file, 0, 5) == ([b"x" * 10], True)
        assert await host.read_lines(file, 10, 100) == ([b"xxxxx\n", b"next\n"], False)


async def test_a_process_is_seen_signalled_and_not_confused_with_an_earlier_one(host):
    async with host.scratch_folder() as folder:
        pid = int((await host.run(["sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!"], folder)).output)
        try:
            process = await host.process(pid)
            assert process.folder == await host.real_path(folder) and not process.is_suspended
            assert await host.running(pid, process.started_at) and not await host.running(pid, process.started_at - 60)
        finally:
            await host.send_signal(pid, signal.SIGKILL)
        async with asyncio.timeout(20):
            while await host.process(pid):
                await asyncio.sleep(0.02)


async def test_a_hooks_call_rings_waits_for_its_answer_and_is_read_until_it_is_done(host):
    hook = """mkfifo t/gates/Ask.7.a; exec 3<>t/gates/Ask.7.a; echo hello >t/spool/Ask.7.a; echo t >bell
              read -r _ <&3; cat t/gates/Ask.7.a.decision"""
    async with host.scratch_folder() as folder:
        mailbox, rings = host.mailbox(folder), asyncio.Queue()
        await host.run(["mkdir", "-p", "t/spool", "t/gates"], folder)
        await mailbox.listen(rings.put_nowait)
        waiting = asyncio.create_task(host.run(["sh", "-c", hook], folder))
        assert await asyncio.wait_for(rings.get(), 20) == "t"
        (call,), _ = await mailbox.calls("t", ())
        assert (call.event, call.pid, call.text) == ("Ask", 7, "hello\n")
        (again,), has_more = await mailbox.calls("t", ())
        assert again.identity == call.identity and not has_more and await mailbox.is_waiting("t", call.name)
        await mailbox.release("t", call.name, "yes")
        assert (await waiting).output == "yes" and not await mailbox.is_waiting("t", call.name)
        assert await mailbox.calls("t", [call.identity]) == ([], False)
        mailbox.close()


async def test_a_socket_is_reached_through_a_link_of_any_length(host):
    async with host.scratch_folder() as folder:
        link = folder / ("long" * 40)
        await host.run(["ln", "-s", "socket", str(link)], folder)
        with pytest.raises(FileNotFoundError):
            await host.connect(link)
        serving = asyncio.create_task(host.run(["perl", "-MIO::Socket::UNIX", "-e", ECHO], folder))
        async with asyncio.timeout(20):
            while not await host.exists(folder / "ready"):
                await asyncio.sleep(0.02)
        reader, writer = await asyncio.open_connection(sock=await host.connect(link))
        writer.write(b"hello\n")
        assert await reader.read() == b"HELLO\n"
        writer.close()
        await serving
