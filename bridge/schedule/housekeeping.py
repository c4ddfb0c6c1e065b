"""Prunes old records, messages and files, every hour."""

import asyncio
import contextlib
import shutil
import time
from pathlib import Path

from bridge.conversation.context import Context
from bridge.later.deferrals import Deferrals
from bridge.schedule.digests import digest_timetable
from core.errors import OutOfReach
from core.machines.uploads import prune_uploads

PRUNE_SECONDS = 3600
_FOLDERS = (
    "attachments",
    ".agents/logs",
    ".agents/output",
    ".agents/coordinated",
    ".claude/agent-coordinator/runtime/logs",
)


async def prune(ctx: Context) -> None:
    crew, before = ctx.crew, time.time() - ctx.settings.keep_days * 86400
    await crew.prune(before)
    crew.store.delete_facts(f"progress:{agent_id}" for agent_id in crew.agents.roster.ids_ended_before(before))
    deferrals = Deferrals(crew)
    deferrals.prune(before)
    # What is still to come goes to the chat of the message that asked for it.
    digests = digest_timetable(ctx).entry
    origins = [*(one.origin for one in deferrals.open()), digests.source if digests else None]
    ctx.inbox.prune(before, keep=list(filter(None, origins)))
    ctx.outbox.prune(before)
    await asyncio.to_thread(_prune_files, ctx.settings.home, before)
    for machine in crew.machines:
        with contextlib.suppress(OutOfReach):
            await prune_uploads(machine.host, machine.uploads, before)


def _prune_files(home: Path, before: float) -> None:
    for path in (path for folder in _FOLDERS for path in (home / folder).glob("*")):
        with contextlib.suppress(OSError):
            if path.lstat().st_mtime >= before:
                continue
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
