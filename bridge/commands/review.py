"""What an agent or a plan has changed: the whole in a few lines, and one file at a time."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.meant_work import about_work, work_of
from bridge.messages.reply import Attachment, Button, Call, Reply
from bridge.wording.phrases import aloud, at_most, capitalised, clipped, count, first_that_fits, listed
from bridge.wording.work import file_name, owner
from core.projects.changes import LARGEST_PATCH
from core.projects.project_files import FileUnavailable, named_in
from core.text import printable
from core.work import Work
from core.work.review import FileChange, Review, review_of
from intents import Command, Intent

handlers = Handlers()
FILES_TO_A_PAGE = 12
MOST_COMMITS_LISTED = 5
LONGEST_DIFF_SHOWN = 3000
LONGEST_LINE_SHOWN = 200
_STATUSES = {"A": "new", "D": "deleted", "T": "another sort of file"}
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")


@handlers.command(
    Intent.DIFF,
    help="What an agent or a plan has changed",
    describe=lambda ctx, one: f"show {one.agent}'s changes" if one.agent else "show the plan's changes",
    targets=about_work,
    reads_only=True,
)
async def diff(ctx: Context, command: Command) -> Reply:
    review = await review_of(ctx.crew.works, work := await work_of(ctx, command))
    if not (command.text and review.files):
        return await _whole(work, review)
    try:
        paths = set(await named_in([file.path for file in review.files], command.text))
    except FileUnavailable:
        headline = f"“{clipped(command.text, 6, 60)}” is not among the files that {owner(work)} has changed."
        return await _page(work, review, headline)
    found = [file for file in review.files if file.path in paths]
    if len(found) == 1:
        return await _one(ctx, work, found[0])
    return await _page(work, Review(found[:FILES_TO_A_PAGE]), f"{count(len(found), 'file')} fit that. Which one?")


@handlers.button("review.file", repeatable=True)
async def _file(ctx: Context, arguments: Arguments) -> Reply:
    review = await review_of(ctx.crew.works, work := await ctx.crew.works.get(arguments["work"]))
    if file := next((file for file in review.files if file.path == arguments["path"]), None):
        return await _one(ctx, work, file)
    return Reply(f"{file_name(arguments['path'])} is no longer among the changes of {owner(work)}.")


@handlers.button("review.page", repeatable=True)
async def _more(ctx: Context, arguments: Arguments) -> Reply:
    review = await review_of(ctx.crew.works, work := await ctx.crew.works.get(arguments["work"]))
    if not 0 < (first := arguments.get("first", 0)) < len(review.files):
        return await _whole(work, review)
    return await _page(work, review, f"More of the {count(len(review.files), 'file')} of {owner(work)}.", first)


def notes_on(work: Work, review: Review) -> list[str]:
    notes = []
    if review.commits:
        subjects = [f"• {printable(subject)[:100]}" for subject in review.commits]
        heading = f"{count(len(subjects), 'commit')} on {work.branch or 'no branch'}, not on {work.base or 'the base'}:"
        notes += [heading, *at_most(MOST_COMMITS_LISTED, subjects)]
    elif review.has_landed:
        notes.append(f"All that was committed is on {work.base}.")
    elif not (work.is_shared or work.folder or work.plan) and review.files:
        notes.append("It has been merged." if work.outcome else "Its worktree is gone. That is from its checkpoints.")
    if review.left_out:
        notes.append(f"Too large to compare: {', '.join(at_most(5, list(map(printable, review.left_out))))}")
    return notes


def summary(work: Work, review: Review) -> str:
    if not (files := review.files):
        return _nothing(work, review)
    by = f"by {owner(work)}" if all(file.author == "own" for file in files) else f"where {owner(work)} works"
    return f"{count(len(files), 'file')} changed {by}: {_lines(files)}."


async def _whole(work: Work, review: Review) -> Reply:
    name, files, notes, headline = owner(work), in_order(review), notes_on(work, review), summary(work, review)
    if not files:
        return Reply(headline, "\n".join(notes), agent_id=work.agent.id if work.agent else None)
    if (patch := await review.patch()) is None:
        notes.append(f"The patch is over {LARGEST_PATCH // 1_000_000} MB, so it is not attached.")
    elif secret := [printable(file.path) for file in files if file.may_hold_secrets]:
        notes.append(f"Not in the patch, since it may hold secrets: {', '.join(at_most(5, secret))}")
    authors = Counter(file.author for file in files)
    largest = [file_name(file.path) for file in files if file.author != "others"][:3]
    spoken = [
        headline,
        largest and f"{name}{' changed' if len(largest) == len(files) else ' changed most in'} {listed(largest)}.",
        authors["others"] and f"{authors['others']} of them changed outside {name}'s turns.",
        authors["mixed"] and f"Someone else may have changed {authors['mixed']} of them too.",
        review.commits and f"That is with {count(len(review.commits), 'commit')}, not merged yet.",
    ]
    reply = await _page(work, review, headline)
    return replace(
        reply,
        detail="\n\n".join(filter(None, [reply.detail, "\n".join(notes)])),
        spoken=clipped(" ".join(capitalised(str(part)) for part in spoken if part), 70, 700),
        attachment=Attachment(f"{work.agent.name if work.agent else 'plan'}.patch", patch) if patch else None,
    )


def _nothing(work: Work, review: Review) -> str:
    name, project = owner(work), aloud(work.project.name)
    if review.has_landed or work.outcome:
        return f"The work of {name} has been {'merged' if review.has_landed else work.outcome}."
    if review.left_out or review.commits:
        return f"{capitalised(name)} has no changes that I can show in {project}."
    if work.folder:
        return f"{name} has changed nothing, and has no uncommitted changes in {project}."
    return f"I find no changes of {name}'s in {project}, on a branch or in a folder."


async def _page(work: Work, review: Review, headline: str, first: int = 0) -> Reply:
    ordered = in_order(review)
    files, rest = ordered[first : first + FILES_TO_A_PAGE], len(ordered[first + FILES_TO_A_PAGE :])
    names = Counter(PurePath(file.path).name for file in files)
    labels = [name if names[name := PurePath(file.path).name] == 1 else file.path for file in files]
    buttons = [
        Button(printable(label)[-40:], Call("review.file", {"work": work.key, "path": file.path}))
        for label, file in zip(labels, files, strict=True)
    ]
    lines = [f"{printable(one.path)} {await _size(one)} {_bracketed(remarks_on(work, one))}".rstrip() for one in files]
    if rest:
        lines.append(f"…and {rest:,} more")
        buttons.append(Button("More files", Call("review.page", {"work": work.key, "first": first + len(files)})))
    return Reply(headline, "\n".join(lines), buttons=tuple(buttons), agent_id=work.agent.id if work.agent else None)


async def _one(ctx: Context, work: Work, file: FileChange) -> Reply:
    patch, is_cut = await file.source.diff("--", *file.pathspecs(), most=LARGEST_PATCH)
    # A secret that is cut short would no longer be recognised.
    body, is_whole = await asyncio.to_thread(lambda: for_a_phone(ctx.notifier.redactor.clean(patch)))
    size = await _size(file) if file.is_binary else _lines([file])
    ending = " ".join(filter(None, [size, _bracketed(remarks_on(work, file))]))
    footer = "" if is_whole else "The whole diff is attached."
    if is_cut:
        footer = f"The whole diff is over {LARGEST_PATCH // 1_000_000} MB, so it is not attached."
    attached = Attachment("changes.patch", patch.encode(errors="surrogateescape"))
    return Reply(
        first_that_fits(f"{printable(file.path)}: {ending}.", f"{file_name(file.path)}: {size}."),
        body,
        "code",
        footer,
        spoken=f"{file_name(file.path)}: {size}.",
        attachment=None if is_whole or is_cut else attached,
        agent_id=work.agent.id if work.agent else None,
        about=f"the changes to {printable(str(file.source.git.folder / file.path.removeprefix(file.source.prefix)))}",
    )


def for_a_phone(patch: str) -> tuple[str, bool]:
    """Without git's headers, and cut to one message. With whether nothing was cut."""
    lines: list[str] = []
    length, is_whole, is_in_hunk = 0, True, False
    for line in patch.encode(errors="replace").decode().split("\n", LONGEST_DIFF_SHOWN):
        if hunk := _HUNK.match(line):
            line, is_in_hunk = f"── line {max(int(hunk[2]), 1)} ──", True
        elif line.startswith("diff --git"):
            is_in_hunk = False
        if not (is_in_hunk or line.startswith(("old mode", "new mode"))):
            continue
        if len(line) > LONGEST_LINE_SHOWN:
            line, is_whole = line[:LONGEST_LINE_SHOWN] + "…", False
        if (length := length + len(line) + 1) > LONGEST_DIFF_SHOWN:
            return "\n".join([*lines, "…"]), False
        lines.append(line.rstrip("\r").expandtabs(2))
    return "\n".join(lines).rstrip("\n"), is_whole


def in_order(review: Review) -> list[FileChange]:
    return sorted(review.files, key=lambda file: (file.author == "others", -file.added - file.removed, file.path))


def _lines(files: Sequence[FileChange]) -> str:
    return f"{count(sum(file.added for file in files), 'line')} added, {sum(file.removed for file in files):,} removed"


async def _size(file: FileChange) -> str:
    if not file.is_binary:
        return f"+{file.added} −{file.removed}"
    size = await file.size()
    return "binary, " + (count(size, "byte") if size < 1000 else f"{size / 1000:,.0f} kB")


def remarks_on(work: Work, file: FileChange) -> str:
    remarks = [
        f"was {printable(file.old_path)}" if file.status == "R" else _STATUSES.get(file.status),
        {"mixed": f"maybe not by {owner(work)} alone", "others": f"not from {owner(work)}'s turns"}.get(file.author),
    ]
    return ", ".join(filter(None, remarks))


def _bracketed(words: str) -> str:
    return words and f"({words})"
