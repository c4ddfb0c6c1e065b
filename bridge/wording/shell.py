"""A shell command as a programmer would read it out: short, and with its dangerous parts first to be kept."""

import re
from pathlib import PurePath

from bridge.wording.phrases import count
from core.permissions.hazards import is_hazardous
from core.permissions.shell import UNKNOWN, Step, read_script

_MOST_STEPS = 3
_WORDS_OF_A_STEP = 12
_WORDS_OF_A_QUOTATION = 6
_LONGEST_WORD = 40
_PLACES = {
    "/": "the root folder",
    "/*": "everything in the root folder",
    "~": "the home folder",
    "$HOME": "the home folder",
    "..": "the folder above",
    ".": "dot",
    "{}": "each",
    "--": "",
    "-": "dash",
}


def spoken_command(command: str, folder: PurePath) -> str:
    """Empty if no program can be made out in it."""
    steps = [step for step in read_script(command).steps if step.words or step.writes]
    hazardous = [step for step in steps if is_hazardous(step, command, folder)]
    main = [step for step in steps if not step.is_substituted and step.words[:1] not in (["cd"], ["echo"])]
    ranked = sorted(steps, key=lambda step: (step not in hazardous, step not in main))[:_MOST_STEPS]
    kept = [step for step in steps if any(step is one for one in ranked)]
    said = ""
    for before, step in zip([None, *kept], kept, strict=False):
        is_piped = step.is_piped_into and before is steps[steps.index(step) - 1]
        joint = ", piped to " if is_piped else ", with " if step.is_substituted else ", then "
        said += (joint if said else "") + _step(step, folder)
    return said + (f", and {count(len(steps) - len(kept), 'other command')}" if len(steps) > len(kept) else "")


def spoken_path(path: str, folder: PurePath) -> str:
    if (place := _PLACES.get(path.rstrip("/") or path)) is not None:
        return place
    parts = [part for part in path.removeprefix(f"{folder}/").split("/") if part not in ("", ".")]
    if len(parts) > 2:
        return f"{parts[-1]} in {parts[-2]}"
    is_absolute = path.startswith("/") and not path.startswith(f"{folder}/")
    return ("slash " if is_absolute else "") + " slash ".join(_PLACES.get(part) or part for part in parts)


def _step(step: Step, folder: PurePath) -> str:
    program, *rest = step.words or ["nothing"]
    words = " ".join(_word(word, folder) for word in [program.rpartition("/")[2], *rest]).split()
    said = " ".join(words[:_WORDS_OF_A_STEP]) + (" and so on" if len(words) > _WORDS_OF_A_STEP else "")
    return said + "".join(f" into {_word(path, folder)}" for path in step.writes[:1])


def _word(word: str, folder: PurePath) -> str:
    if re.match(rf"{UNKNOWN}(\$\(|`|[<>]\()", word):
        return "another command's output"
    pieces = word.replace(UNKNOWN, "").split()
    if len(pieces) != 1:
        quoted = " ".join(_word(piece, folder) for piece in pieces[:_WORDS_OF_A_QUOTATION])
        return quoted + (" and so on" if len(pieces) > _WORDS_OF_A_QUOTATION else "")
    if address := re.match(r"\w+://(?:[^/@]*@)?([^/:?]+)", word := pieces[0]):
        return address[1]
    if re.fullmatch(r"-[A-Za-z]{1,3}", word):
        return f"dash {' '.join(word[1:])}"
    said = spoken_path(word if word in _PLACES else word.lstrip("-"), folder).replace("*", " star ")
    # Whole or not at all, since a part of a secret would not be recognised and hidden.
    return " ".join("a long value" if len(piece) > _LONGEST_WORD else piece for piece in said.split())
