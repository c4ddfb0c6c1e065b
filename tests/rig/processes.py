"""Ending the processes that a test started."""

from contextlib import suppress
from pathlib import Path

import psutil

from tests.rig.waiting import wait_for


def family(pid):
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def listing(pid):
    lines = []
    for process in family(pid):
        with suppress(psutil.Error):
            lines.append(f"{process.pid} {process.status()} {' '.join(process.cmdline())[-200:]}")
    return "\n".join(lines)


def with_home(home):
    """A scratch HOME is given only to what one test has started."""
    return [one for one in psutil.process_iter(["environ"]) if (one.info["environ"] or {}).get("HOME") == home]


def is_alive(process):
    """A container may have no init that reaps orphans, so a zombie counts as ended."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def end(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_for(lambda: not any(map(is_alive, processes)), "the test's processes to end")


def executable_name(process):
    with suppress(psutil.Error):
        return Path(process.exe()).name
    return None
