"""Forgets what is old and finished with. Nothing that still waits for something is touched."""

import asyncio

from core.plans.records import Records
from core.store import Store
from core.teammates.publishing import MOST_LISTED

# Enough for `read` and `resume`, however long ago the agent spoke.
TURNS_ALWAYS_KEPT = 20
ROWS_AT_A_TIME = 200
_LONG_GONE = "SELECT id FROM agents WHERE state = 'ended' AND since < ?1"
_OLD_TEAMMATES = "SELECT id FROM teammates WHERE since < ?1 AND settled"
_AGENT_FACTS = ("usage", "progress")
_OLD_ROWS = {
    "events": "at < ?1",
    "orders": "since < ?1 AND state IN ('done', 'failed', 'unsure')",
    "requests": "asked_at < ?1 AND released",
    "turns": f"""timestamp < ?1 AND timestamp < (
        SELECT timestamp FROM turns AS own WHERE own.agent_id = turns.agent_id
        ORDER BY timestamp DESC LIMIT 1 OFFSET {TURNS_ALWAYS_KEPT - 1})""",
    "facts": f"""substr(key, 1, instr(key, ':') - 1) IN {_AGENT_FACTS}
        AND CAST(substr(key, instr(key, ':') + 1) AS INTEGER) IN ({_LONG_GONE})""",
    "teammate_messages": f"teammate_id IN ({_OLD_TEAMMATES})",
    "teammate_patches": f"""teammate_id IN ({_OLD_TEAMMATES}
        AND coalesce(patch_state, '') NOT IN ('offered', 'wanted', 'applying')
        AND (lead_id IS NULL OR lead_id IN ({_OLD_TEAMMATES})))""",
    # `team-status.json` is written from the latest, and nothing reads the others.
    "hooked_tasks": f"""?1 AND id < (
        SELECT id FROM hooked_tasks AS own WHERE own.project_id = hooked_tasks.project_id
        ORDER BY id DESC LIMIT 1 OFFSET {MOST_LISTED - 1})""",
}
# Its last event is its end, and its worktrees are gone.
_OLD_PLANS = """SELECT id FROM plans WHERE NOT pruned AND status IN ('completed', 'cancelled') AND started_at < ?
    AND id NOT IN (SELECT plan_id FROM plan_benches)
    AND id NOT IN (SELECT json_extract(data, '$.plan') FROM events WHERE kind = 'coordinator.statusChanged')"""


async def prune_records(store: Store, plans: Records, before: float) -> None:
    """A little at a time: after a month with the service down, nearly everything is old."""
    for table, condition in _OLD_ROWS.items():
        last = 0
        page = f"SELECT rowid FROM {table} WHERE rowid > ?2 AND {condition} ORDER BY rowid LIMIT {ROWS_AT_A_TIME}"
        while rows := [row[0] for row in store.all(page, before, last)]:
            store.execute(f"DELETE FROM {table} WHERE rowid IN ({', '.join('?' * len(rows))})", *rows)
            last = rows[-1]
            await asyncio.sleep(0)
    for row in store.all(_OLD_PLANS, before):
        plans.prune(plans.plan(row["id"]))
        await asyncio.sleep(0)
