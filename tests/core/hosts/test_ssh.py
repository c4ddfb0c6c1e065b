"""What only a host at the end of a link must do. Each test has a real sshd."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import OutOfReach
from core.hosts.programs import Ending
from core.hosts.ssh import SshHost
from core.kinds.clocks import on_hosts_clock
from tests.rig import processes
from tests.rig.sshd import Sshd
from tests.rig.waiting import until

pytestmark = pytest.mark.anyio
SERVICE = """
import asyncio, os, sys
from pathlib import Path
from core.hosts.ssh import SshHost
async def main():
    host = SshHost("build", "build", sys.argv[2:], Path(sys.argv[1]), os.environ)
    async with host.lock(Path("/tmp/locked")):
        print("locked", flush=True)
        await asyncio.sleep(300)
asyncio.run(main())
"""


@pytest.fixture
async def hosts():
    made = []
    yield lambda host: made.append(host) or host
    await asyncio.gather(*(host.close() for host in made))


@pytest.fixture
def host(sshd, hosts):
    return hosts(sshd.host())


async def refusal(host):
    with pytest.raises(OutOfReach) as caught:
        await host.reach()
    assert not host.is_reachable and not caught.value.may_have_acted and caught.value.cure
    return str(caught.value)


async def test_the_rig_shares_no_folder(sshd, host, tmp_path):
    (tmp_path / "ours").touch()
    await host.write(theirs := sshd.home / "theirs", "")
    assert sshd.exists(theirs) and not theirs.exists()
    assert [await host.exists(path) for path in (tmp_path, Path(__file__), sshd.folder)] == [False] * 3


async def test_each_way_of_not_getting_in_is_named_with_its_cure(sshd, hosts, tmp_path):
    known = sshd.known_hosts.read_text()
    with sshd.config.open("a") as config:
        config.write("StrictHostKeyChecking accept-new\nNoHostAuthenticationForLocalhost yes\nLogLevel QUIET\n")
    host = hosts(sshd.host())
    sshd.known_hosts.write_text("")
    assert "host key is not known" in (said := await refusal(host)) and f"{sshd.config}" in said
    assert sshd.known_hosts.read_text() == ""
    sshd.known_hosts.write_text(f"{known.split()[0]} {(sshd.folder / 'etc/key.pub').read_text()}")
    assert "host key has changed" in await refusal(host)
    sshd.known_hosts.write_text("")
    await hosts(sshd.host("-o", "StrictHostKeyChecking=accept-new")).reach()
    sshd.known_hosts.write_text(known)
    assert "refused your key" in await refusal(hosts(sshd.host("-o", "PubkeyAuthentication=no")))
    await host.reach()

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "refused the connection" in await refusal(hosts(sshd.host("-p", str(deaf.getsockname()[1]))))
    assert "cannot be run" in await refusal(hosts(SshHost("b", "build", [str(tmp_path / "ssh")], tmp_path, {})))
    option = f"-oProxyCommand=touch {tmp_path}/ran"
    assert "not an ssh destination" in await refusal(hosts(SshHost("b", option, sshd.command, tmp_path, os.environ)))
    with closing(Sshd(shell="/bin/false")) as locked:
        assert "did not start a shell" in await refusal(hosts(locked.host()))


async def test_the_persons_configuration_and_start_up_files_neither_break_it_nor_leak(hosts, tmp_path):
    with closing(Sshd(shell="/bin/bash")) as sshd:
        with sshd.config.open("a") as config:
            config.write(
                f"SendEnv *\nRemoteCommand exit\nRequestTTY force\nControlMaster auto\nControlPath {tmp_path}/theirs\n"
                f"LocalForward {sshd.link.port} 127.0.0.1:{sshd.link.port}\n"
                "ExitOnForwardFailure yes\nControlPersist yes\n"
            )
        sshd.write(".bashrc", "echo Welcome; echo 'Connection refused' >&2; [[ $- = *i* ]] && export FROM_RC='a\nb'\n")
        sshd.write(".bash_profile", ". ~/.profile; . ~/.bashrc; printf 'no newline'; read -r answer; sleep 60 &\n")
        local = {"PATH": os.environ["PATH"], "LC_SECRET": "ours", "SSH_AUTH_SOCK": str(tmp_path / "agent")}
        host = hosts(SshHost("build", "build", sshd.command, tmp_path / ("a long, odd: %h folder " * 6), local))
        await host.reach()
        assert (host.environment["FROM_RC"], host.user_folder, host.user_id) == ("a\nb", sshd.home, os.getuid())
        assert not {"LC_SECRET", "SSH_AUTH_SOCK"} & set(host.environment)
        assert await host.which("git") == "/run/bin/git"
        sshd.write(".bashrc", "echo Welcome; sleep 60 &\n")
        await host.write(sshd.home / "large", large := bytes(2_000_000))
        assert await host.read(sshd.home / "large", 3_000_000) == large


async def test_a_strict_server_with_its_own_variables_is_reached_through_a_wrapper(hosts, tmp_path):
    settings = "MaxSessions 1\nSetEnv HOME=/home/build/projects PATH=/opt/site/bin:/usr/bin:/bin\n"
    with closing(Sshd(shell="/bin/bash", settings=settings)) as sshd:
        sshd.write("projects/.profile", "export VIRTUAL_ENV=~/venv PATH=~/venv/bin:/usr/bin:/bin\n")
        (wrapper := tmp_path / "wrapper").write_text(f'ssh -F {sshd.config} -o ControlMaster=no "$@"\n')
        host = hosts(SshHost("build", "build", ["sh", str(wrapper)], tmp_path, {"PATH": os.environ["PATH"]}))
        await host.write((home := sshd.projects) / "large", large := os.urandom(1_200_000))
        assert await host.read(home / "large", 2_000_000) == large
        path = f"{home}/venv/bin:/usr/bin:/bin:/opt/site/bin:{home}/.local/bin"
        done = await host.run(["sh", "-c", 'echo "$(pwd) $VIRTUAL_ENV $PATH"'])
        assert done.output == f"{home} {home}/venv {path}\n"


async def test_the_folders_of_links_that_were_killed_outright_are_removed(sshd, host):
    sshd.run("mkdir /tmp/crewcall-link.new /tmp/crewcall-link.old && touch -t 200001010000 /tmp/crewcall-link.old")
    await host.reach()
    await until(lambda: not sshd.exists("/tmp/crewcall-link.old"))
    (shell,) = sshd.run("ls /tmp/crewcall-link.*/shell.*").split()
    sshd.run('cd /tmp; for one in crewcall-link.*/watchdog.* crewcall-link.*/shell.*; do kill -9 "${one##*.}"; done')
    await until(lambda: not sshd.exists(Path(shell).parent))
    assert sshd.exists("/tmp/crewcall-link.new")


async def test_a_lost_link_is_no_news_of_the_host_and_mends_itself(sshd, host):
    changes, rings, mailbox = [], [], host.mailbox(sshd.home / "mail")
    host.watch_link(lambda: changes.append(host.is_reachable))
    await mailbox.listen(rings.append)
    sshd.run("mkdir -p mail/t/spool; echo one >mail/t/spool/Stop.1.1")
    (first,), _ = await mailbox.calls("t", ())
    boot = host.boot
    async with host.scratch_folder() as scratch:
        running = asyncio.create_task(host.run(["sleep", "61"], seconds=90))
        await until(lambda: sshd.runs("sleep", "61"))
        sshd.link.cut()
        with pytest.raises(OutOfReach) as caught:
            await running
        assert caught.value.may_have_acted
    for look in (host.status(sshd.home), host.read(sshd.home, 1), host.files_in(sshd.home), host.process(1)):
        with pytest.raises(OutOfReach, match="was closed") as caught:
            await look
        assert not caught.value.may_have_acted
    await until(lambda: not sshd.runs("sleep", "61"))
    sshd.run("echo two >mail/t/spool/Stop.1.2; echo t 1<>mail/bell")

    sshd.link.mend()
    await until(lambda: rings and not sshd.exists(scratch))
    assert (changes, host.boot) == ([True, False, True], boot)
    assert [call.text for call in (await mailbox.calls("t", [first.identity]))[0]] == ["two\n"]
    assert not sshd.exists("mail/t/spool/Stop.1.1")

    sshd.reboot()
    await until(lambda: len(changes) == 5)
    assert host.boot != boot and await host.exists(sshd.home / "mail/t/spool/Stop.1.2")


async def test_what_was_sent_over_a_frozen_link_never_acts_late(sshd, host):
    await host.reach()
    (shell,) = sshd.run("ls /tmp/crewcall-link.*/shell.*").split()
    sshd.link.freeze()
    late = [
        host.write(sshd.home / "written", "x"),
        host.run(["touch", "run"]),
        host.tmux(str(sshd.home / "tmux"), "new-session", "-d"),
        host.make_folder(sshd.home / "made"),
    ]
    for error in await asyncio.gather(*late, return_exceptions=True):
        assert isinstance(error, OutOfReach) and error.may_have_acted and "not answering" in error.cause
    # No new link may be what stops them.
    await host.close()
    sshd.link.mend()
    await until(lambda: not sshd.exists(shell))
    assert sorted(path.name for path in sshd.path(".").iterdir()) == [".profile", "projects"]


async def test_a_link_that_the_host_believes_in_steals_no_ring_and_keeps_no_lock(sshd, host):
    rings, mailbox = [], host.mailbox(sshd.home / "mail")
    await mailbox.listen(rings.append)
    changes = []
    host.watch_link(lambda: changes.append(host.is_reachable))
    async with host.lock(sshd.home):
        sshd.link.strand()
        await until(lambda: changes == [False, True])
        with pytest.raises(OutOfReach):
            await host.write(sshd.home / "unguarded", "")
    async with host.lock(sshd.home):
        sshd.run("for tag in a b c d e f; do echo $tag 1<>mail/bell; done")
        await until(lambda: len(rings) == 6)
    assert rings == list("abcdef")


async def test_the_host_keeps_a_time_limit_by_itself(sshd, host):
    script = "trap 'echo >told; exit' TERM; sleep 62 & echo >began; wait"
    running = asyncio.create_task(host.run(["sh", "-c", script], seconds=2, ending=Ending.TERMINATED))
    await until(lambda: sshd.exists("began"))
    sshd.link.freeze()
    # Less than the time in which the host gives up a silent link.
    await until(lambda: sshd.exists("told") and not sshd.runs("sleep", "62"), 30)
    sshd.link.cut()
    await asyncio.gather(running, return_exceptions=True)


async def test_a_killed_service_leaves_no_ssh_and_no_lock(sshd, host):
    words = [sys.executable, "-c", SERVICE, str(sshd.folder / "own"), *sshd.command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as service:
        try:
            assert await asyncio.to_thread(service.stdout.readline) == b"locked\n"
            await host.reach()
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(0.3), host.lock(Path("/tmp/locked")):
                    pass
            family = processes.family(service.pid)
        finally:
            service.send_signal(signal.SIGKILL)
    await until(lambda: not any(map(processes.is_alive, family)))
    async with asyncio.timeout(30), host.lock(Path("/tmp/locked")):
        assert not list((sshd.folder / "own").iterdir())


async def test_clocks_may_differ_by_minutes_and_jump(sshd, host, monkeypatch):
    real_time, identities = time.time, set()
    sshd.run("mkdir -p mail/t/spool; echo >mail/t/spool/Stop.1.1")
    for ahead in (300, -600):
        monkeypatch.setattr(time, "time", lambda ahead=ahead: real_time() + ahead)
        await host.write(sshd.home / "file", "")
        assert -ahead - 5 < host.clock_offset <= -ahead + 0.01
        (call,), _ = await host.mailbox(sshd.home / "mail").calls("t", ())
        times = (call.at, (await host.status(sshd.home / "file")).modified_at, (await host.process(1)).started_at)
        assert all(abs(at - time.time()) < 100 for at in times)
        identities.add(call.identity)
    assert len(identities) == 1


async def test_the_clock_that_counts_is_the_one_that_the_persons_programs_see(hosts, tmp_path):
    (date := tmp_path / "date").write_text("#!/bin/sh\nperl -e 'print time + $ENV{AHEAD}, qq(\\n)'\n")
    date.chmod(0o755)
    with closing(Sshd(mounts={"/usr/bin/date": date}, environment={"AHEAD": "300"})) as sshd:
        host = hosts(sshd.host())
        await host.write(sshd.home / "mail/t/spool/Stop.1.1", "")
        (call,), _ = await host.mailbox(sshd.home / "mail").calls("t", ())
        assert abs(call.at - time.time()) < 100
        assert [host.clock_offset, on_hosts_clock([call])[0].at - call.at] == pytest.approx([300, 300], abs=30)


async def test_calls_within_one_whole_second_come_in_the_order_of_their_hooks(sshd, host):
    names = ["UserPromptSubmit.7.98", "PreToolUse.7.99+", "Stop.7.100"]
    sshd.run(f"mkdir -p mail/t/spool && cd mail/t/spool && touch -t 202001010000 {' '.join(names)}")
    assert [call.name for call in (await host.mailbox(sshd.home / "mail").calls("t", ()))[0]] == names


async def test_an_answer_that_is_malformed_drops_the_link(hosts, tmp_path):
    (stat := tmp_path / "stat").write_text("#!/bin/sh\necho many words of nonsense here\n")
    stat.chmod(0o755)
    with closing(Sshd(mounts={"/usr/bin/stat": stat})) as sshd:
        host = hosts(sshd.host())
        with pytest.raises(OutOfReach, match="cannot read"):
            await host.status(sshd.home)
        assert not host.is_reachable
