"""Finds what a request would do that deserves a warning, from the request itself and never from its description."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from pathlib import PurePath

from core.kinds.request import Ask, Hazard, RequestKind
from core.permissions import programs
from core.permissions.shell import UNKNOWN, Step, read_script

_MOST_COMMANDS = 400
_DEEPEST = 12
_WORDS_BEFORE_A_VERB = 4
_PROGRAM = r"[\w.+@:\[-]+"
_ASSIGNMENT = r"(?s)\w+=.*"
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_HARMLESS_GIT_SETTINGS = r"(user|color|advice|commit|init)\.\S+=.*|core\.(pager=cat|editor=true|quotepath=\w+)"
_LOADS_CODE = r"(?s)(LD_PRELOAD|DYLD_INSERT_LIBRARIES|BASH_ENV|PROMPT_COMMAND|GIT_SSH_COMMAND|GIT_EXTERNAL_DIFF)=.*"
_DESTRUCTIVE_TOOL = r"(?i)(?<![a-z])(delete|remove|destroy|drop|purge|truncate|wipe)"


def hazards_of(ask: Ask, folder: PurePath) -> list[Hazard]:
    """The gravest first. `folder` is where the agent works."""
    found = set(ask.hazards)
    if ask.kind is not RequestKind.PERMISSION:
        return []
    if ask.action != "read" and re.search(programs.AGENT_SETTINGS, " ".join([ask.target, *ask.other_files])):
        found.add(Hazard.CHANGES_SETTINGS)
    if ask.action == "run":
        found.update(_Search(ask.target, folder).in_script(ask.target))
    elif ask.action in ("write", "edit"):
        found.update(hazard for file in (ask.target, *ask.other_files) for hazard in _of_writing(file, folder))
    elif ask.action == "read" and _is_secret(ask.target):
        found.add(Hazard.SECRETS)
    elif ask.action == "use":
        if re.search(_DESTRUCTIVE_TOOL, ask.target):
            found.add(Hazard.DELETES_REMOTELY)
        if re.search(programs.DESTRUCTIVE_QUERY, ask.particulars.replace("\\n", " "), re.IGNORECASE):
            found.add(Hazard.DROPS_DATA)
    return [hazard for hazard in Hazard if hazard in found]


def is_hazardous(step: Step, command: str, folder: PurePath) -> bool:
    """One step of that command."""
    return any(_Search(command, folder).in_step(step))


class _Search:
    """Where a word may or may not begin a command, it is taken to: a needless warning costs only a question."""

    def __init__(self, command: str, folder: PurePath) -> None:
        self._command = command
        self._folder = folder
        self._here = ""
        """Where the last `cd` went."""
        self._downloads: list[str] = []
        self._commands_left = _MOST_COMMANDS

    def in_script(self, source: str, depth: int = 0) -> Iterator[Hazard]:
        script = read_script(source.replace(UNKNOWN, ""))
        self._downloads += (
            word
            for step in script.steps
            if any(_is(programs.DOWNLOADERS, _name(one)) for one in step.words[:2])
            for word in step.words
        )
        if UNKNOWN in source:
            yield self._unseen_code()
        elif not script.is_readable:
            yield Hazard.UNREADABLE
        for step in script.steps:
            yield from self.in_step(step, depth)

    def in_step(self, step: Step, depth: int = 0) -> Iterator[Hazard]:
        for path in step.writes:
            yield from self._of_writing(path)
        if step.writes and step.words in ([":"], ["true"], ["cat", "/dev/null"]):
            yield Hazard.DELETES
        if step.writes and not step.words and re.search(r"(^|[;&|\n])\s*>[^>]", self._command):
            yield Hazard.DELETES
        expanded = [word for word in (*step.words, step.given or "") if UNKNOWN in word]
        if any(map(_is_secret, [*step.words, *step.reads])) or re.search(
            programs.SECRET_VARIABLES, " ".join([*expanded, *step.variables])
        ):
            yield Hazard.SECRETS
        if any(_is(_LOADS_CODE, word) for word in (*step.variables, *step.words)):
            yield Hazard.UNREADABLE
        yield from self._in_command(step, step.words, depth)

    def _in_command(self, step: Step, words: Sequence[str], depth: int) -> Iterator[Hazard]:
        if not words:
            return
        name, rest = _name(words[0]), words[1:]
        self._commands_left -= 1
        if self._commands_left < 0 or depth > _DEEPEST or not _is(_PROGRAM, name) or words[0] == UNKNOWN:
            yield Hazard.UNREADABLE
            return
        if name in ("cd", "pushd"):
            self._here = self._from_here(next((word for word in rest if not _is(r"-.+", word)), "~"))
        yield from _of_uses(name, rest)
        for path in _written_by(name, rest):
            yield from self._of_writing(path)
        if "/" in words[0] and self._was_downloaded(words[0]):
            yield Hazard.RUNS_DOWNLOAD
        if name in ("env", "set", "export") and all(word in ("-p", "-0") for word in rest):
            yield Hazard.SECRETS
        if _is(programs.DATABASE_CLIENTS, name):
            yield from self._in_queries(step, rest)
        elif _is(programs.SHELLS, name):
            yield from self._in_shell(step, rest, depth + 1)
        elif _is(programs.INTERPRETERS, name):
            yield from self._in_interpreter(step, rest, depth + 1)
        else:
            yield from self._in_wrapped(step, name, rest, depth + 1)

    def _in_wrapped(self, step: Step, name: str, rest: Sequence[str], depth: int) -> Iterator[Hazard]:
        if name == "command" and rest[:1] in (["-v"], ["-V"]):
            return
        if name in ("xargs", "parallel"):
            rest = [*(word.replace("{}", UNKNOWN) if len(word) > 2 else word for word in rest), UNKNOWN]
        starts = _wrapped_starts(name, rest)
        if starts == [] and name in ("ssh", "su", "sudo"):
            yield from self._in_shell(step, [], depth)
        if name in ("find", "fd"):
            starts = [at + 1 for at, word in enumerate(rest[:-1]) if _is(r"-(exec|ok)(dir)?|-[xX]|--exec.*", word)]
        elif starts is None:
            is_run = not _is(programs.ONLY_MENTION, name)
            starts = [at for at, word in enumerate(rest) if is_run and _is(programs.RUN_FROM_ANYWHERE, word)]
        for at in starts:
            if _is(programs.JOIN_THEIR_WORDS, name):
                yield from self.in_script(" ".join(rest[at:]), depth)
            if re.search(r"\s", rest[at]):
                yield from self.in_script(rest[at], depth)
            elif _is(_PROGRAM, _name(rest[at])) or at == starts[-1] or UNKNOWN in rest[at]:
                yield from self._in_command(step, rest[at:], depth)

    def _in_shell(self, step: Step, rest: Sequence[str], depth: int) -> Iterator[Hazard]:
        operands = [word for word in rest if not _is(r"[-+].*|pipefail|errexit|nounset|/dev/stdin", word)]
        if any(_is(r"-[a-z]*c[a-z]*|--command", word) for word in rest):
            for script in operands:
                yield from self.in_script(script, depth) if script != UNKNOWN or len(operands) == 1 else ()
        elif operands and "-s" not in rest:
            yield from self._in_file(operands[0])
        elif step.given is not None:
            yield from self.in_script(step.given, depth)
        elif step.is_piped_into or step.reads:
            yield self._unseen_code()

    def _in_interpreter(self, step: Step, rest: Sequence[str], depth: int) -> Iterator[Hazard]:
        options = list(takewhile(lambda word: word.startswith("-") and word not in ("-", "-m"), rest))
        program = rest[len(options) :]
        if any(_is(f"(?s){programs.INLINE_CODE}", word) for word in [*options, *program[:1]]):
            yield Hazard.UNREADABLE
        elif program[:1] == ["-m"]:
            yield from self._in_command(step, program[1:], depth)
        elif program and program[0] != "-":
            yield from self._in_file(program[0])
            yield from _of_uses(_name(program[0]), program[1:])
            if any(word in ("-c", "-e") and re.search(r"[(;]", code) for word, code in pairwise(rest)):
                yield Hazard.UNREADABLE
        elif step.given is not None:
            yield Hazard.UNREADABLE
        elif step.is_piped_into or step.reads:
            yield self._unseen_code()

    def _in_file(self, path: str) -> Iterator[Hazard]:
        """What a script's file holds is not read."""
        if UNKNOWN in _name(path) or path.startswith(f"{UNKNOWN}<("):
            yield self._unseen_code()
        elif self._was_downloaded(path):
            yield Hazard.RUNS_DOWNLOAD

    def _in_queries(self, step: Step, rest: Sequence[str]) -> Iterator[Hazard]:
        queries = " ".join([*rest, step.given or "", self._command if step.is_piped_into else ""])
        if re.search(programs.DESTRUCTIVE_QUERY, queries, re.IGNORECASE):
            yield Hazard.DROPS_DATA
        elif step.reads or step.is_piped_into or any(_is(r"-f|--file.*|\.read .*", word) for word in rest):
            yield Hazard.UNREADABLE

    def _of_writing(self, path: str) -> Iterator[Hazard]:
        if (whole := self._from_here(path)).startswith(UNKNOWN):
            yield Hazard.UNREADABLE
        yield from _of_writing(whole, self._folder)

    def _from_here(self, path: str) -> str:
        path = re.sub(rf"^(~|{UNKNOWN}\$\{{?HOME\b)", "/~", path)
        return path if path.startswith(UNKNOWN) else posixpath.join(self._here, path)

    def _unseen_code(self) -> Hazard:
        return Hazard.RUNS_DOWNLOAD if self._downloads else Hazard.UNREADABLE

    def _was_downloaded(self, path: str) -> bool:
        return _name(path) in map(_name, self._downloads[1:])


def _wrapped_starts(name: str, rest: Sequence[str]) -> list[int] | None:
    """Where a wrapper's command may begin, since a word after an option may be that option's value, or may not."""
    for skipped in range(3):
        for wrapper, own_words in programs.WRAPPERS.items():
            if _is(wrapper, " ".join([name, *rest[:skipped]])):
                return list(_possible_starts(rest, skipped, own_words))
    return None


def _possible_starts(words: Sequence[str], first: int, own_words: int) -> Iterator[int]:
    may_be_past_own = not own_words
    for at, word in enumerate(words[first:], first):
        follows_option = at > 0 and _is(r"-[^-].*|--[^=]+", words[at - 1])
        if word.startswith("-") or _is(_ASSIGNMENT, word):
            if word.startswith("-") and re.search(r"\s", word):
                yield at
            continue
        if may_be_past_own or re.search(r"\s", word):
            yield at
        may_be_past_own = True
        if not follows_option and (own_words := own_words - 1) < 0:
            return


def _of_uses(name: str, words: Sequence[str]) -> Iterator[Hazard]:
    if name == "git":
        while words and words[0].startswith("-"):
            if words[0].startswith(("-c", "--config-env")) and not _is(_HARMLESS_GIT_SETTINGS, "".join(words[1:2])):
                yield Hazard.UNREADABLE
            words = words[2 if words[0] in _GIT_OPTIONS_WITH_VALUES else 1 :]
        verbs, words = words[:1], words[1:]
    else:
        verbs = [word for word in words if not word.startswith("-")][:_WORDS_BEFORE_A_VERB]
    for use in programs.USES:
        if not _is(use.program, name) or (use.unless and any(_is(use.unless, word) for word in words)):
            continue
        if use.verb and not any(_is(use.verb, verb) for verb in verbs):
            if verbs and UNKNOWN in verbs[0]:
                yield Hazard.UNREADABLE
        elif not use.word or any(_is(use.word, word.removeprefix(UNKNOWN)) for word in words if word != UNKNOWN):
            yield use.hazard
        elif any(_could_be_any_option(word) for word in words):
            yield Hazard.UNREADABLE


def _could_be_any_option(word: str) -> bool:
    return bool(re.match(rf"(-[\w-]*)?{UNKNOWN}", word)) and not re.match(rf"{UNKNOWN}\$\{{?\w+\}}?/", word)


def _written_by(name: str, words: Sequence[str]) -> Sequence[str]:
    operands = [word for word in words if not word.startswith("-")]
    if _is(programs.WRITE_TO_EVERY_WORD, name):
        return operands
    if name == "sed" and any(_is(r"-[a-zA-Z]*i.*|--in-place.*", word) for word in words):
        return operands[-1:]
    if _is(programs.DOWNLOADERS, name):
        return [path for option, path in pairwise(words) if _is(r"-[a-zA-Z]*o|--output", option)]
    return operands[-1:] if _is(programs.WRITE_TO_LAST_WORD, name) else []


def _of_writing(path: str, folder: PurePath) -> Iterator[Hazard]:
    whole = PurePath(posixpath.normpath(folder / re.sub("^~", "/~", path)))
    if _is_secret(path):
        yield Hazard.SECRETS
    elif re.search(programs.RUN_LATER, str(whole)):
        yield Hazard.CHANGES_SETTINGS
    elif not any(whole.is_relative_to(place) for place in (folder, *programs.SCRATCH_FOLDERS)):
        yield Hazard.WRITES_OUTSIDE


def _is_secret(word: str) -> bool:
    is_path = len(word) < 1000 and (word.startswith(("/", "~")) or not re.search(r"\s", word))
    return is_path and bool(re.search(programs.SECRET_FILES, word))


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _is(pattern: str, word: str) -> bool:
    return re.fullmatch(pattern, word) is not None
