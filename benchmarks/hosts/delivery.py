"""From a message to the model: an agent on another host against one here, and over a slow link against a quick one."""

import statistics
from collections import defaultdict
from contextlib import closing

from benchmarks.hosts.service import WithHosts
from benchmarks.speed.result import Result, milliseconds, ratio_of_medians

SAMPLES = 7
ROUND_TRIP = 0.3
QUIET_SECONDS = 0.7
# Claude Code is given it in five pastes.
LONG = " ".join(f"Then look at part {number} of the billing code, and say what is wrong." for number in range(14))


def delivery():
    seconds = defaultdict(list)
    with closing(WithHosts()) as crewcall:
        crewcall.start_with(1)
        [host] = crewcall.hosts
        here, there = crewcall.add_agent(), crewcall.add_agent_on(host)
        cases = [(here, "", 0), *((there, more, delay) for more in ("", LONG) for delay in (0, ROUND_TRIP))]
        for agent in (here, there):
            crewcall.answer_shown(crewcall.ask(agent)[0])
        for _ in range(SAMPLES):
            for agent, more, delay in cases:
                host.link.delay = delay / 2
                crewcall.wait_until_quiet(QUIET_SECONDS)
                number, sent = crewcall.ask(agent, more)
                seconds[agent, more, delay].append(crewcall.reached_model(number) - sent)
                host.link.delay = 0
                crewcall.answer_shown(number)
    local, remote = seconds[here, "", 0], seconds[there, "", 0]
    figures = f"{milliseconds(remote)} against {milliseconds(local)}"
    yield Result("message to the model, remote against local", figures, ratio_of_medians(remote, local), at_most=2)
    for more, title in (("", "a short prompt"), (LONG, f"a prompt of {len(LONG)} characters")):
        slow, quick = seconds[there, more, ROUND_TRIP], seconds[there, more, 0]
        figures = f"{milliseconds(slow)} with round trips of {ROUND_TRIP * 1000:.0f} ms, {milliseconds(quick)} without"
        trips = (statistics.median(slow) - statistics.median(quick)) / ROUND_TRIP
        yield Result(f"round trips to {title}", figures, trips, at_most=4)
