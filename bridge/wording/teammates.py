"""How teammates are named and listed, in the status and in digests too."""

import time

from bridge.wording.hosts import on_host, with_host
from bridge.wording.phrases import Section, aloud, at_most, clipped, count, duration, listed, tokens
from core.crew import Crew
from core.digest import Digest
from core.teammates.teammate import STOPPED, Status, Teammate, TeamPart

MOST_LINES = 15


def title(teammate: Teammate) -> str:
    return "team" if teammate.part is TeamPart.LEAD else aloud(teammate.role)


def teammate_name(crew: Crew, teammate: Teammate) -> str:
    return f"the {title(teammate)} in {with_host(crew, crew.projects.get(teammate.project_id))}"


def teammate_line(crew: Crew, teammate: Teammate) -> str:
    teammates = crew.teammates
    facts = ["paused for the quota" if teammates.records.paused(teammate) else str(teammate.status)]
    if teammate.is_live:
        facts[0] += f" ({duration(time.time() - teammate.since)})"
    if subtasks := teammates.records.members(teammate, TeamPart.SUBTASK):
        facts.append(f"{sum(one.status is Status.COMPLETED for one in subtasks)} of {len(subtasks)} subtasks done")
    facts.append(tokens(teammate.tokens))
    if teammate.patch_state:
        facts.append(f"patch {teammate.patch_state}")
    place = crew.projects.get(teammate.project_id)
    project = place.name + on_host(crew, place.host)
    return f"#{teammate.id} {title(teammate)} ({project}) {', '.join(facts)}: {clipped(teammate.task, 12, 80)}"


def teammates_in_status(crew: Crew) -> Section | None:
    live = crew.teammates.live()
    offering = [
        one for one in crew.teammates.records.offering_patches() if was_started_in_chat(one) or one.cause == STOPPED
    ]
    paused = sum(bool(crew.teammates.records.paused(one)) for one in live)
    groups = {"at work": len(live) - paused, "paused": paused, "with a patch for you": len(offering)}
    return _section(crew, groups, [*live, *offering])


def teammates_in_digest(crew: Crew, digest: Digest) -> Section | None:
    ended = crew.teammates.records.ended_between(digest.start.event, digest.end.event)
    done, failed = (sum(one.status is status for one in ended) for status in (Status.COMPLETED, Status.FAILED))
    live = crew.teammates.live()
    groups = {"done": done, "failed": failed, "cancelled": len(ended) - done - failed, "at work": len(live)}
    return _section(crew, groups, [*live, *reversed(ended)])


def was_started_in_chat(teammate: Teammate) -> bool:
    """A plan or the command line gets the result itself."""
    return (teammate.origin or "").startswith("message:")


def _section(crew: Crew, groups: dict[str, int], teammates: list[Teammate]) -> Section | None:
    if not teammates:
        return None
    (first, number), *others = [(what, number) for what, number in groups.items() if number]
    summary = listed([f"{count(number, 'teammate')} {first}", *(f"{number} {what}" for what, number in others)])
    lines = at_most(MOST_LINES, [teammate_line(crew, teammate) for teammate in teammates])
    return Section(summary, f"GLM teammates ({tokens(sum(one.tokens for one in teammates))}):", lines)
