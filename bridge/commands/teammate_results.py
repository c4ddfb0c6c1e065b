"""What a teammate answered, why it failed or paused, and its reasoning."""

from bridge.commands.teammate_patches import offer, patch_card
from bridge.commands.teammate_wording import is_told, line, title, whereabouts
from bridge.commands.teammates import cancel_button
from bridge.conversation.commands import command_button
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Slash, Subject, always_repeatable, on
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.gist import gist
from bridge.wording.long_text import with_long_detail_as_file
from bridge.wording.phrases import HEADLINE_WORDS, capitalised, duration, first_that_fits, tokens
from core import events
from core.errors import CrewError
from core.teammates.records import UnknownTeammate
from core.teammates.teammate import Status, Teammate
from intents import Command, Intent


def _result(scene: Scene, teammate: Teammate) -> Reply:
    who, buttons = capitalised(whereabouts(scene, teammate)), []
    if _has_reasoning(scene, teammate):
        buttons.append(Button("Reasoning", Call("teammate.reasoning", {"teammate": teammate.id})))
    if teammate.status is Status.COMPLETED:
        opening = gist(teammate.answer, max(HEADLINE_WORDS - len(who.split()), 1))
        headline = first_that_fits(f"{who}: {opening}" if opening else f"{who} has finished.")
        detail = "" if opening == teammate.answer else teammate.answer
    else:
        headline = first_that_fits(f"{who} failed. {teammate.cause}", f"{who} failed.")
        why = teammate.cure if teammate.cause in headline else teammate.error
        detail = "\n\n".join(filter(None, [why, teammate.answer and f"What it had so far:\n\n{teammate.answer}"]))
        project = scene.crew.projects.get(teammate.project_id).name
        again = Command(Intent.TEAMMATE, project=project, role=teammate.role, text=teammate.task)
        buttons.append(command_button(scene, "Try again", again))
    footer = " · ".join(filter(None, [f"#{teammate.id}", teammate.model, tokens(teammate.tokens)]))
    reply = Reply(headline, detail, "markdown", footer, tuple(buttons))
    return with_long_detail_as_file(reply, f"{teammate.task_id}.md")


def _has_reasoning(scene: Scene, teammate: Teammate) -> bool:
    try:
        return bool(scene.crew.teammates.reasoning(teammate))
    except (CrewError, OSError):
        return False


def _reasoning(scene: Scene, teammate: Teammate) -> Reply:
    if not (reasoning := scene.crew.teammates.reasoning(teammate)):
        return Reply(f"I have no reasoning from that {title(teammate)}.")
    reply = Reply(first_that_fits(f"The reasoning of {whereabouts(scene, teammate)}."), reasoning)
    return with_long_detail_as_file(reply, f"{teammate.task_id}-reasoning.txt")


def _numbered(scene: Scene, words: str) -> Teammate:
    number = words.strip().removeprefix("#")
    if number.isdecimal() and len(number) < 10:
        return scene.crew.teammates.get(int(number))
    if number or (latest := scene.crew.teammates.latest()) is None:
        raise UnknownTeammate("There is no such teammate.", "Give its number, or nothing for the latest.")
    return latest


def _show_result(scene: Scene, words: str) -> Reply | None:
    teammate = _numbered(scene, words)
    nothing = Reply(f"That {title(teammate)} is {teammate.status}, with no result.", line(scene, teammate))
    scene.answer(_result(scene, teammate) if teammate.status in (Status.COMPLETED, Status.FAILED) else nothing)
    if offered := offer(scene, teammate):
        scene.outbox.give_up_card(scene.message.chat, patch_card(teammate), "Offered again below.")
    return offered


def _ended(scene: Scene, event: events.TeammateMoved) -> None:
    if event.status in ("completed", "failed") and is_told(teammate := scene.crew.teammates.get(event.teammate_id)):
        scene.announce(_result(scene, teammate))
        if offered := offer(scene, teammate):
            scene.announce(offered)


def _paused(scene: Scene, event: events.TeammatePaused) -> None:
    teammate, wait = scene.crew.teammates.get(event.teammate_id), scene.crew.options.teammates.quota_wait
    if is_told(teammate):
        headline = f"The Z.ai quota is spent, so {whereabouts(scene, teammate)} is paused."
        buttons = (Button("Try now", Call("teammate.resume", {"teammate": teammate.id})), cancel_button(teammate))
        detail = f"{event.cure}\nI try again every {duration(wait)}, from where it stopped."
        scene.announce(Reply(first_that_fits(headline), detail, buttons=buttons))


SUBJECT = Subject(
    slashes={
        "result": Slash(_show_result, "A GLM teammate's result again", reads_only=True),
        "reasoning": Slash(
            lambda scene, words: _reasoning(scene, _numbered(scene, words)), "A teammate's reasoning", reads_only=True
        ),
    },
    taps={"teammate.reasoning": lambda scene, given: _reasoning(scene, scene.crew.teammates.get(given["teammate"]))},
    repeatable=always_repeatable("teammate.reasoning"),
    notices=(on(events.TeammateMoved, _ended), on(events.TeammatePaused, _paused)),
)
