"""How teammates are named and listed, in the status and in digests too."""

import time

from bridge.conversation.context import Context
from bridge.wording.phrases import Section, aloud, clipped, count, duration, listed, tokens
from core.digest import Digest
from core.teammates.teammate import STOPPED, Status, Teammate, TeamPart

MOST_LINES = 15


def title(teammate: Teammate) -> str:
    return "team" if teammate.part is TeamPart.LEAD else aloud(teammate.role)


def whereabouts(ctx: Context, teammate: Teammate) -> str:
    return f"the {title(teammate)} in {aloud(ctx.crew.projects.get(teammate.project_id).name)}"


def line(ctx: Context, teammate: Teammate) -> str:
    teammates = ctx.crew.teammates
    facts = ["paused for the quota" if teammates.paused(teammate) else str(teammate.status)]
    if teammate.is_live:
        facts[0] += f" ({duration(time.time() - teammate.since)})"
    if subtasks := teammates.records.members(teammate, TeamPart.SUBTASK):
        facts.append(f"{sum(one.status is Status.COMPLETED for one in subtasks)} of {len(subtasks)} subtasks done")
    facts.append(tokens(teammate.tokens))
    if teammate.patch_state:
        facts.append(f"patch {teammate.patch_state}")
    project = ctx.crew.projects.get(teammate.project_id).name
    return f"#{teammate.id} {title(teammate)} ({project}) {', '.join(facts)}: {clipped(teammate.task, 12, 80)}"


def teammates_in_status(ctx: Context) -> Section | None:
    live = ctx.crew.teammates.live()
    offering = [one for one in ctx.crew.teammates.offering_patches() if is_told(one) or one.cause == STOPPED]
    paused = sum(bool(ctx.crew.teammates.paused(one)) for one in live)
    groups = {"at work": len(live) - paused, "paused": paused, "with a patch for you": len(offering)}
    return _section(ctx, groups, [*live, *offering])


def teammates_in_digest(ctx: Context, digest: Digest) -> Section | None:
    ended = ctx.crew.teammates.ended_between(digest.start.event, digest.end.event)
    done, failed = (sum(one.status is status for one in ended) for status in (Status.COMPLETED, Status.FAILED))
    live = ctx.crew.teammates.live()
    groups = {"done": done, "failed": failed, "cancelled": len(ended) - done - failed, "at work": len(live)}
    return _section(ctx, groups, [*live, *reversed(ended)])


def is_told(teammate: Teammate) -> bool:
    """A plan or the command line gets the result itself."""
    return (teammate.origin or "").startswith("message:")


def _section(ctx: Context, groups: dict[str, int], teammates: list[Teammate]) -> Section | None:
    if not teammates:
        return None
    (first, number), *others = [(what, number) for what, number in groups.items() if number]
    summary = listed([f"{count(number, 'teammate')} {first}", *(f"{number} {what}" for what, number in others)])
    lines = [line(ctx, teammate) for teammate in teammates[:MOST_LINES]]
    if len(teammates) > MOST_LINES:
        lines.append(f"…and {len(teammates) - MOST_LINES} more")
    return Section(summary, f"GLM teammates ({tokens(sum(one.tokens for one in teammates))}):", lines)
