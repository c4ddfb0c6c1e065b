"""What every host must do. Only the host is used to look at it."""

import asyncio
import os
import random
import signal
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from core.errors import LimitExceeded, ToolUnusable
from core.hosts.local import LocalHost
from core.hosts.programs import KEPT_ERRORS, Ending, Finished, Keep
from tests.rig.sshd import Sshd
from tests.rig.waiting import until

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


async def test_many_files_are_looked_at_together(host):
    async with host.scratch_folder() as folder:
        await host.write(folder / AWKWARD, "four")
        await host.run(["sh", "-c", "mkdir -- -d; ln -s gone broken; touch $(seq 600)"], folder)
        await host.run(["touch", "-t", "200102030405", AWKWARD], folder)
        odd, many = [AWKWARD, "-d", "broken"], [str(number) for number in range(600, 0, -1)]
        found = await host.statuses(folder, [*odd, "gone", f"{AWKWARD}/below", *many])
        assert list(found) == [*odd, *many]
        for name in odd:
            alone = await host.status(folder / name, follow_links=False)
            # The estimate of the host's clock may move between two looks.
            assert found[name] == replace(alone, modified_at=pytest.approx(alone.modified_at, rel=0, abs=5))
        assert await host.statuses(folder / "gone", many) == {}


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
        await until(lambda: has_ended(host, pid))


@pytest.mark.skipif(psutil.MACOS, reason="psutil cannot tell there")
async def test_a_busy_process_is_told_from_one_that_waits(host):
    async def is_busy():
        return (await host.process(pid)).is_busy

    async def waits():
        return not await is_busy()

    async with host.scratch_folder() as folder:
        script = "(until [ -e rest ]; do :; done; exec sleep 60) >/dev/null 2>&1 & echo $!"
        pid = int((await host.run(["sh", "-c", script], folder)).output)
        try:
            await until(is_busy)
            await host.write(folder / "rest", "")
            await until(waits)
        finally:
            await host.send_signal(pid, signal.SIGKILL)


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
        await until(lambda: host.exists(folder / "ready"))
        reader, writer = await asyncio.open_connection(sock=await host.connect(link))
        writer.write(b"hello\n")
        assert await reader.read() == b"HELLO\n"
        writer.close()
        await serving
        with pytest.raises(ConnectionRefusedError):
            await host.connect(link)


async def test_any_bytes_survive_as_a_name_a_word_a_variable_and_content(host):
    name = os.fsdecode(bytes(range(1, 256)).replace(b"/", b"")[40:]) + "\n"
    word = "-" + os.fsdecode(bytes(range(1, 256))) + "\n"
    async with host.scratch_folder() as folder:
        for content in (b"", b"-v", bytes(range(256)) + b"\\0%s\x001\n\n", random.Random(1).randbytes(20_000_000)):
            await host.write(file := folder / "-n" / name, content)
            await host.append(file, content[:200_000])
            assert await host.read_bytes(file, 30_000_000) == content + content[:200_000]
            assert await host.read(file, len(content), 1) == (content + content[:200_000])[1 : len(content) + 1]
            done = await host.run(["cat"], stdin=content[:3_000_000])
            assert os.fsencode(done.output) == content[:3_000_000]
        await host.link(folder / "link", Path("-n") / name)
        assert await host.real_path(folder / "link") == await host.real_path(folder) / "-n" / name
        assert await host.files_in(folder / "-n") == [file]
        variables = {"found": word, "odd.name": word, "PATH": "/usr/bin:/bin", "IFS": "x", "UID": "7"}
        printed = (await host.run(["env", "-0"], variables=variables)).output.split("\0")
        assert {f"{name}={value}" for name, value in variables.items()} <= set(printed)
        assert not any(line.startswith(("LC_ALL=", "TZ=", "SSH_CONNECTION=")) for line in printed)
        assert (await host.run(["printf", "%s|", word, ""])).output == f"{word}||"
        assert await host.status(folder / "a\0b") is None


async def test_a_change_that_fails_says_why(host):
    async with host.scratch_folder() as folder:
        await host.write(file := folder / "file", "kept")
        for change, error in (
            (lambda: host.write(folder, "x"), IsADirectoryError),
            (lambda: host.append(folder, "x"), IsADirectoryError),
            (lambda: host.make_folder(file / "below"), NotADirectoryError),
            (lambda: host.make_folder(file), FileExistsError),
            (lambda: host.link(folder, file), FileExistsError),
            (lambda: host.create(folder / "gone" / "new", "x"), FileNotFoundError),
        ):
            with pytest.raises(error):
                await change()
        await host.copy(folder / "gone", folder / "copy")
        assert await host.files_in(folder) == [file] and await host.read_text(file) == "kept"
        for words, where in ((["no-such-program"], folder), (["true"], folder / "gone"), ([str(file)], None)):
            with pytest.raises(ToolUnusable, match="cannot be run"):
                await host.run(words, where)
        assert [(await host.run(["sh", "-c", f"exit {status}"])).status for status in (127, 199, 255)] == [
            127,
            199,
            255,
        ]


async def test_patterns_are_pathlibs(host):
    tree = "mkdir -p a/.git a/b/c .h é; touch a/x.lock a/b/c/y.lock .h/Z.md 'é/[q]' é/É; ln -s a l; ln -s no broken"
    async with host.scratch_folder() as folder:
        await host.run(["sh", "-c", tree], folder)
        for pattern, expected in {
            "*": ".h a broken l é",
            "*/.git": "a/.git l/.git",
            "a/**/*.lock": "a/b/c/y.lock a/x.lock",
            "*/[zZ].[mM]?": ".h/Z.md",
            "?/[éÉ]": "é/É",
            "é/[[]q]": "é/[q]",
            "[!a-k.]": "l é",
            "a/x.lock": "a/x.lock",
            "$(echo a)": "",
        }.items():
            assert await host.files_in(folder, pattern) == [folder / name for name in expected.split()], pattern
        assert await host.files_in(folder / "gone") == [] == await host.links_under(folder / "gone")


async def test_times_are_on_our_clock_and_a_copy_keeps_them(host):
    async with host.scratch_folder() as folder:
        before = time.time()
        await host.run(["sh", "-c", "touch new; touch -t 200102030405 old"], folder)
        await host.copy(folder / "old", folder / "copy")
        new, old, copy = [(await host.status(folder / name)).modified_at for name in ("new", "old", "copy")]
        assert before - 1 < new < time.time() + 5 and abs(old - copy) < 5 and old < 1e9
        assert (await host.disk_space(folder)).free > 0 and await host.disk_space(folder / "gone") is None
        assert host.boot and host.is_reachable


async def test_output_is_bounded(host):
    endless = ["sh", "-c", "while echo 0123456789; do :; done"]
    assert await host.run(endless, keep=Keep("start", 5)) == Finished(0, "01234", "", is_cut=True)
    with pytest.raises(LimitExceeded):
        await host.run(endless, keep=Keep("all", 5))
    done = await host.run(
        ["sh", "-c", "for to in 1 2; do head -c 3000000 /dev/zero >&$to; done; echo end"], keep=Keep("end", 5)
    )
    reopening = ["sh", "-c", "echo one; sleep 30 & echo $! >&2; echo two >/dev/stdout"]
    left = await host.run(reopening, keep=Keep("end", 99))
    await host.send_signal(int(left.errors), signal.SIGKILL)
    assert left.output == "one\ntwo\n"
    assert (done.output, done.is_cut, len(done.errors)) == ("\0end\n", True, KEPT_ERRORS)


async def test_a_program_that_is_given_up_is_ended_with_its_children_as_asked(host):
    script = (
        "trap 'echo >told; exit' TERM; sleep 60 & echo $! >child; while [ ! -e go ]; do sleep 0.05; done; echo >done"
    )

    async def give_up(ending):
        async with host.scratch_folder() as folder:
            running = asyncio.create_task(host.run(["sh", "-c", script], folder, ending=ending))
            child = int(await until(lambda: host.read_text(folder / "child")))
            assert [one.pid for one in await host.children((await host.process(child)).parent)].count(child) == 1
            running.cancel()
            if ending is Ending.FINISHED:
                await host.write(folder / "go", "")
                await host.send_signal(child, signal.SIGKILL)
            await asyncio.wait([running])
            await until(lambda: has_ended(host, child))
            if ending is not Ending.KILLED:
                await until(lambda: host.files_in(folder, "[td]o*"))
            return [path.name for path in await host.files_in(folder, "[td]o*")]

    assert await asyncio.gather(*map(give_up, Ending)) == [[], ["told"], ["done"]]


async def test_many_programs_run_at_once_and_hold_up_nothing(host):
    async with host.scratch_folder() as folder:
        script = "echo >$0.began; until [ -e go ]; do sleep 0.2; done; echo $0"
        runs = asyncio.gather(
            *(host.run(["sh", "-c", script, str(number)], folder, seconds=90) for number in range(15))
        )

        async def all_began():
            return len(await host.files_in(folder)) == 15

        await until(all_began)
        await host.write(folder / "go", "")
        assert [int(done.output) for done in await runs] == list(range(15))


async def test_tmux_gets_its_arguments_exactly_and_its_server_outlives_the_call(host):
    async with host.scratch_folder() as folder:
        socket = str(folder / "tmux")
        assert "No such file" in (await host.tmux(socket, "list-panes")).errors
        try:
            assert await host.tmux(socket, "new-session", "-d", "sleep", "60") == Finished(0, "", "")
            shown = await host.tmux(
                socket, "set-buffer", AWKWARD + "\n\n", ";", "show-buffer", ";", "kill-pane", "-t", "%9"
            )
            assert (shown.status, shown.output) == (1, AWKWARD) and "%9" in shown.errors
            given = await host.tmux(socket, "load-buffer", "-", ";", "show-buffer", stdin=AWKWARD.encode())
            assert given == Finished(0, AWKWARD, "")
        finally:
            await host.tmux(socket, "kill-server")


async def test_calls_come_oldest_first_and_a_name_that_comes_round_again_is_a_new_call(host):
    async with host.scratch_folder() as folder:
        mailbox = host.mailbox(folder)
        assert await mailbox.calls("t", ()) == ([], False)
        hooks = "mkdir -p t/spool; cd t/spool; touch -t 202001010002 A.1.1; touch -t 202001010001 B.1.2; touch .draft"
        await host.run(["sh", "-c", hooks], folder)
        calls, _ = await mailbox.calls("t", ())
        assert [call.event for call in calls] == ["B", "A"]
        await host.run(["touch", "t/spool/A.1.1"], folder)
        assert [call.event for call in (await mailbox.calls("t", [call.identity for call in calls]))[0]] == ["A"]
        await host.run(["mkdir", "t/gates"], folder)
        await host.run(["mkfifo", "t/gates/A.1.1"], folder)
        await mailbox.release("t", "A.1.1", "too late")
        assert not await mailbox.is_waiting("t", "A.1.1") and not await mailbox.is_waiting("t", "gone")
        assert await host.files_in(folder / "t/gates") == [folder / "t/gates/A.1.1"]


async def has_ended(host, pid):
    return await host.process(pid) is None
