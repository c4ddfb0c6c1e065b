"""A service with ten hosts beside a service with one: what an idle host costs, and `status` while one hangs."""

import sys
import time
from collections import Counter
from contextlib import closing, suppress

import psutil

from benchmarks.hosts.service import WithHosts
from benchmarks.speed.result import Result, milliseconds, ratio_of_medians
from tests.rig import processes

HOSTS = 10
REST_SECONDS = 10
IDLE_SECONDS = 30
STATUS_SAMPLES = 21
QUIET_SECONDS = 0.3
# The link is encrypted, so the service itself notes each request to a host.
_COUNTING = """#!{python}
from bridge.cli.main import main
from core.hosts.ssh.link import Link

def counted(link, *arguments, send=Link.send, notes=open({notes!r}, "a", buffering=1), **options):
    print(link.name, file=notes)
    return send(link, *arguments, **options)

Link.send = counted
main()
"""


def many():
    with closing(WithHosts()) as one, closing(WithHosts()) as ten:
        for crewcall, count in ((one, 1), (ten, HOSTS)):
            crewcall.rig.program = program = crewcall.rig.folder / "counting"
            program.write_text(_COUNTING.format(python=sys.executable, notes=f"{program}.notes"))
            program.chmod(0o755)
            crewcall.start_with(count)
            # The last of the ten has no agent.
            for host in crewcall.hosts[: HOSTS - 1]:
                crewcall.add_agent_on(host)
        ten.wait_until_quiet(REST_SECONDS)
        yield from _idle(one, ten)
        yield _status(one, ten)


def _idle(one, ten):
    calls_before, used_before = _calls(ten), [_processor_seconds(crewcall) for crewcall in (one, ten)]
    time.sleep(IDLE_SECONDS)
    calls, per_minute = _calls(ten) - calls_before, 60 / IDLE_SECONDS
    used = [_processor_seconds(crewcall) - before for crewcall, before in zip((one, ten), used_before, strict=True)]
    families = [processes.family(crewcall.service.pid) for crewcall in (one, ten)]
    megabytes = [sum(process.memory_full_info().pss for process in family) / 1e6 for family in families]
    files = [crewcall.service.num_fds() for crewcall in (one, ten)]

    def each(figures):
        return (figures[1] - figures[0]) / (HOSTS - 1)

    yield (
        f"       each further idle host: {each(megabytes):.1f} MB, {each([*map(len, families)]):.1f} processes, "
        f"{each(files):.1f} open files, {each(used) * per_minute:.2f} s of CPU a minute"
    )
    with_agent, without = (calls[host.name] * per_minute for host in (ten.hosts[0], ten.hosts[-1]))
    yield f"       calls a minute to an idle host: {without:.0f} with no agent, {with_agent:.0f} with one"


def _status(one, ten):
    """It begins as the link freezes, and goes on past the moment when the service gives that host up."""
    ten.hosts[0].link.freeze()
    seconds = {one: [], ten: []}
    for _ in range(STATUS_SAMPLES):
        for crewcall, samples in seconds.items():
            time.sleep(QUIET_SECONDS)
            calls_before, sent = len(crewcall.telegram.calls), time.time()
            crewcall.phone.say("status")
            samples.append(crewcall.shown("idle", after=calls_before).time - sent)
    few, more = seconds.values()
    is_noticed = "out of reach" in ten.phone.ask("status", "idle").text
    return Result(
        f"status with {HOSTS} hosts, one of them hung, against 1",
        f"{milliseconds(more)} against {milliseconds(few)}",
        ratio_of_medians(more, few),
        at_most=2,
        fault="" if is_noticed else "The hung host's agent is not shown as out of reach.",
    )


def _calls(crewcall):
    return Counter(crewcall.rig.program.with_suffix(".notes").read_text().split())


def _processor_seconds(crewcall):
    """With that of its `ssh` clients."""
    total = 0
    for process in processes.family(crewcall.service.pid):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total
