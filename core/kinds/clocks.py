"""A program writes times by its host's clock, which may be minutes from ours.

A decoder and its cursor keep to the host's clock throughout, since the offset is only an estimate and changes with each
link. Only the reports that come out are put on our clock.
"""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts import LOCAL, Host
from core.hosts.mailbox import HookCall
from core.kinds.reports import GaugesRead, Report


def on_hosts_clock(calls: Iterable[HookCall]) -> list[HookCall]:
    return [replace(call, at=float(call.stamp) + call.lead) if call.stamp else call for call in calls]


def on_our_clock(reports: Iterable[Report], clock_offset: float) -> list[Report]:
    def moved(report: Report) -> Report:
        if isinstance(report, GaugesRead):
            report = replace(report, gauges=replace(report.gauges, at=report.gauges.at - clock_offset))
        return replace(report, at=report.at - clock_offset)

    return list(map(moved, reports) if clock_offset else reports)


async def zone_of(host: Host) -> tzinfo | None:
    """In which its programs name a time of day. None stands for this machine's."""
    if host.name != LOCAL:
        with contextlib.suppress(ToolUnusable, ValueError):
            return datetime.strptime((await host.run(["date", "+%z"], Path("/"))).output.strip(), "%z").tzinfo
    return None
