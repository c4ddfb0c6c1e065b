"""Giving a GLM teammate a task, and cancelling it."""

from bridge.commands.teammate_wording import line, title, whereabouts
from bridge.conversation.readings import follow
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Arguments, Relation, Step, Subject, always_repeatable
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, count, first_that_fits
from core.errors import RequestClosed
from core.glm.failures import NoGlmKey
from core.projects import Project
from core.teammates.teammate import Teammate
from intents import Command, Gap, Intent, Outcome, Reading
from intents.replies import bare_number

MOST_BUTTONS = 8


def start(scene: Scene, command: Command) -> Reply | None:
    if not scene.crew.options.glm.key:
        raise NoGlmKey
    if (project := _project_meant(scene, command)) is None:
        follow(scene, Reading(Outcome.CLARIFY, (command,), Gap(0, "project", scene.world().projects)))
        return None
    teammate = scene.crew.teammates.start(project, command.role or "", command.text or "", scene.origin)
    return Reply(
        first_that_fits(f"A GLM {title(teammate)} is on it, in {aloud(project.name)}."),
        buttons=(cancel_button(teammate),),
    )


def cancel(scene: Scene, command: Command) -> Reply:
    meant = _cancellable(scene, command)
    if not meant:
        return Reply(f"No {command.role or 'teammate'} is running.")
    if len(meant) == 1:
        return _cancel(scene, {"teammate": meant[0].id})
    return Reply(
        f"{count(len(meant), 'teammate')} are running. Which number shall I cancel?",
        "\n".join(line(scene, teammate) for teammate in meant),
        buttons=tuple(cancel_button(one, f"Cancel {title(one)} {one.id}") for one in meant[:MOST_BUTTONS]),
        question=Call("teammate.which", {"among": [teammate.id for teammate in meant], "closes": True}),
    )


def cancel_button(teammate: Teammate, label: str = "Cancel") -> Button:
    return Button(label, Call("teammate.cancel", {"teammate": teammate.id}))


def _project_meant(scene: Scene, command: Command) -> Project | None:
    projects, memory = scene.crew.projects, scene.memory
    if command.project:
        return projects.named(command.project)
    if agent_id := memory.focus or (memory.named_by_person and memory.last_agent):
        return projects.get(scene.crew.agents.roster.get(agent_id).project_id)
    known = projects.all()
    return known[0] if len(known) == 1 else None


def _cancellable(scene: Scene, command: Command) -> list[Teammate]:
    project = scene.crew.projects.named(command.project).id if command.project else None
    return [
        one
        for one in scene.crew.teammates.live()
        if command.role in (None, one.role) and project in (None, one.project_id)
    ]


def _concern(scene: Scene, command: Command) -> str | None:
    """Speech can lose a "don't", and a cancelled teammate cannot be brought back."""
    return "Its work would be lost." if scene.message.spoken and len(_cancellable(scene, command)) == 1 else None


def _cancel(scene: Scene, arguments: Arguments) -> Reply:
    teammate = scene.crew.teammates.get(arguments["teammate"])
    if not scene.crew.teammates.cancel(teammate, scene.origin):
        raise RequestClosed(f"That {title(teammate)} has ended already.")
    return Reply(first_that_fits(f"{capitalised(whereabouts(scene, teammate))} is cancelled."))


def _which(scene: Scene, arguments: Arguments, relation: Relation) -> Step | None:
    number = bare_number(scene.message.text)
    if relation is Relation.LATER or number not in arguments["among"]:
        return None
    return lambda: _cancel(scene, {"teammate": number})


def _resume(scene: Scene, arguments: Arguments) -> Reply:
    if not scene.crew.teammates.resume(scene.crew.teammates.get(arguments["teammate"])):
        raise RequestClosed("That teammate is no longer paused.")
    return Reply("Trying again now.", brief=True)


SUBJECT = Subject(
    actions={
        Intent.TEAMMATE: Action(start, "Give a GLM teammate a task", "give that to a GLM {role}"),
        Intent.TEAMMATE_CANCEL: Action(
            cancel,
            "Cancel a GLM teammate",
            lambda scene, command: f"cancel the {command.role or 'teammate'}",
            concern=_concern,
            targets=lambda scene, command: [one.task_id for one in _cancellable(scene, command)],
        ),
    },
    taps={"teammate.cancel": _cancel, "teammate.resume": _resume},
    repeatable=always_repeatable("teammate.cancel"),
    answers={"teammate.which": _which},
)
