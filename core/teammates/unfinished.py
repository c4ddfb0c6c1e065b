"""What a teammate had written when the coordinator stopped. Its worktree is about to go, so it is kept as a patch."""

from core.hosts.git import Git
from core.projects.worktrees import WorktreeGone
from core.teammates import patches
from core.teammates.parts import Parts, worktree_name
from core.teammates.teammate import STOPPED, Patch, Teammate, TeamPart


async def keep_unfinished_work(parts: Parts, teammate: Teammate) -> None:
    if teammate.cause != STOPPED or teammate.in_place or parts.records.patch(teammate):
        return
    if patch := await (_of_team if teammate.part is TeamPart.LEAD else _of_one)(parts, teammate):
        parts.records.keep_patch(teammate, patch)


async def _of_one(parts: Parts, teammate: Teammate) -> Patch | None:
    # One that writes has a base, and it has no messages until its worktree is whole.
    if not (parts.records.get(teammate.lead_id or teammate.id).base and parts.records.messages(teammate)):
        return None
    try:
        folder = await parts.open_worktree(teammate, has_work=True)
    except WorktreeGone:
        return None
    return await patches.staged_patch(Git(parts.host, folder), await parts.base_of(teammate))


async def _of_team(parts: Parts, lead: Teammate) -> Patch | None:
    records = parts.records
    await records.changed.until(lambda: all(member.settled for member in records.members(lead)), None)
    if not (written := [patch for member in records.members(lead) if (patch := records.patch(member))]):
        return None
    base = await parts.base_of(lead)
    await parts.worktrees.remove(parts.projects.get(lead.project_id), worktree_name(lead))
    git = Git(parts.host, await parts.open_worktree(lead))
    for patch in written:
        # One that conflicts is still in its member's own folder under .ralph/.
        await patches.merge(git, patch)
    return await patches.staged_patch(git, base)
