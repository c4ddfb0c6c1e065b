"""What each task of a Markdown plan waits for: what the file states, and what its order implies."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from core.plans.files.boxes import Box
from core.plans.files.graph import check_link_count, dependency_order, unknown_dependency
from core.plans.files.markdown_lines import Line
from core.plans.files.marks import Dependencies
from core.plans.files.plan_file import Format, Warnings, quoted

_NOTHING = re.compile(r"(?:none|nothing|no dependencies|n/?a|[-–—])?(?: ?\(.*)?", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;&+]|\band\b", re.IGNORECASE)
_NAME = re.compile(r"\w++(?>(?:\.\d\w*+)*)")
_RANGE = re.compile(r"(\S{1,40}?) ?(?:[-–—]|\.\.+| to | through ) ?(\S{1,40})(?: .*)?")
_TASK_ID = re.compile(r"(?:\w+_)?T\d+\w*", re.IGNORECASE)
_WORD_BEFORE_ID = re.compile(r"^(?:(?:tasks?|steps?) |#)", re.IGNORECASE)
_SPEC_KIT_ID = re.compile(r"T\d{1,9}[a-z]?")
_SPEC_KIT_IDS = rf"{_SPEC_KIT_ID.pattern}(?:(?:, ?|,? and | & ){_SPEC_KIT_ID.pattern}){{0,30}}"
_SENTENCE = re.compile(
    rf"[-+ ]*+({_SPEC_KIT_IDS}) (?:(depends? on|requires?)|blocks?|before) ({_SPEC_KIT_IDS})(?![\w–-])"
)


class References:
    """Turns a phrase such as "T012, T014-T016 failing" into the tasks that it names."""

    def __init__(self, boxes: Sequence[Box], warnings: Warnings, prose_is_an_error: bool) -> None:
        self._boxes, self._warnings, self._prose_is_an_error = boxes, warnings, prose_is_an_error
        self._positions = {box: position for position, box in enumerate(boxes)}
        self._links = 0
        self._named: dict[str, list[Box]] = {}
        for box in boxes:
            self._named.setdefault(_folded(box.id), []).append(box)
        aliases: dict[str, list[Box]] = {}
        for box in boxes:
            title = box.marks.title
            for alias in {_folded(title), _folded(title.partition(":")[0]), _folded(box.id.rpartition("_")[2])}:
                aliases.setdefault(alias, []).append(box)
        self._named = {name: named for name, named in (aliases | self._named).items() if name}

    def named(self, name: str) -> list[Box]:
        return self._named.get(_folded(name), [])

    def stated_by(self, box: Box) -> list[Box] | None:
        """The tasks that the box says it waits for; None if it does not say."""
        found: dict[Box, None] = {}
        has_said = False
        for said in box.marks.dependencies:
            if _NOTHING.fullmatch(said.phrase.strip(" `")):
                has_said = has_said or bool(said.is_formal or said.phrase.strip())
                continue
            for piece in [said.phrase] if self.named(said.phrase) else _SEPARATOR.split(said.phrase):
                named = self._resolve(box, piece.strip(" \t.*_`"), said)
                # Of two tasks with one id, the one that names it means the other.
                means_itself = said.is_formal and len(named) == 1
                leaves = [leaf for one in named if one is not box or means_itself for leaf in one.leaves()]
                self._links += len(leaves)
                check_link_count(self._links, box.line)
                found.update(dict.fromkeys(leaves))
        return list(found) if found or has_said else None

    def _resolve(self, box: Box, piece: str, said: Dependencies) -> list[Box]:
        if not piece:
            return []
        if named := self.named(piece):
            return named
        piece = _WORD_BEFORE_ID.sub("", piece)
        if (span := _RANGE.fullmatch(piece)) and (first := self.named(span[1])) and (last := self.named(span[2])):
            start, end = sorted((self._positions[first[0]], self._positions[last[-1].leaves()[-1]]))
            return [one for one in self._boxes[start : end + 1] if not one.children]
        line = said.line or box.line
        names = [name for name in _NAME.findall(piece) if _TASK_ID.fullmatch(name)]
        if not names and (leading := _NAME.match(piece)) and self._is_id(leading[0], piece, said.is_formal):
            names = [leading[0]]
        for name in names:
            if not self.named(name):
                if said.is_formal or said.line:
                    raise unknown_dependency(box, name, line)
                self._warnings.add(line, f"mentions {name}, which is not in the plan, so it does not wait for that.")
        if not names and said.is_formal:
            if self._prose_is_an_error:
                raise unknown_dependency(box, quoted(piece), line)
            self._warnings.add(line, f"depends on {quoted(piece)}, which names no task, so the plan's order stands.")
        return [one for name in names for one in self.named(name)]

    def _is_id(self, first_word: str, piece: str, is_formal: bool) -> bool:
        if first_word == piece:
            return first_word[0].isdigit()
        # "(after 3 retries)" names no task.
        return (is_formal or "." in first_word) and not first_word.islower() and bool(self.named(first_word))


def _folded(name: str) -> str:
    """T7, t007 and T007 are one id."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", name.strip(" \t.*_`\"'“”‘’").casefold())


def take_prose_dependencies(prose: list[Line], references: References, warnings: Warnings) -> None:
    """Spec-kit's closing section, where whole lines read "T018 depends on T012" or "T008 blocks T009, T015"."""
    for line in prose:
        if line.is_code or not (rule := _SENTENCE.match(line.text.replace("*", ""))):
            continue
        waiting, awaited = (rule[1], rule[3]) if rule[2] else (rule[3], rule[1])
        # Renumbering often leaves this section stale, so an unknown id here does not refuse the plan.
        if unknown := [name for name in _SPEC_KIT_ID.findall(rule[0]) if not references.named(name)]:
            warnings.add(line.number, f"mentions {unknown[0]}, which is not in the plan, so the line is ignored.")
            continue
        for name in _SPEC_KIT_ID.findall(waiting):
            references.named(name)[-1].marks.dependencies.append(Dependencies(awaited, line.number, is_formal=True))


def read_waves(fences: list[str], lines: list[Line], references: References, warnings: Warnings) -> dict[Box, int]:
    """Kiro's "Task Dependency Graph": a JSON block of waves, whose tasks run together."""
    graph = next((fence for fence in fences if fence.lstrip().startswith("{") and '"waves"' in fence), None)
    if graph is None:
        return {}
    line = next((line.number for line in lines if line.is_code and '"waves"' in line.text), 1)
    try:
        listed = [list(wave["tasks"]) for wave in json.loads(graph, parse_int=str, parse_float=str)["waves"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        warnings.add(line, "has waves that cannot be read, so the tasks run in file order.")
        return {}
    waves: dict[Box, int] = {}
    first_wave: dict[str, int] = {}
    for number, names in enumerate(listed):
        for name in names:
            first_wave.setdefault(str(name), number)
    for name, number in first_wave.items():
        if not (named := references.named(name)):
            warnings.add(line, f"has waves that name {quoted(name)}, which is not in the plan.")
        for box in named:
            waves[box] = number
    for box, number in list(waves.items()):
        for leaf in box.leaves():
            waves.setdefault(leaf, number)
    return waves


class _Frontier:
    """The tasks that nothing waits for yet, and so those that the next group must wait for."""

    def __init__(self) -> None:
        self._ends: dict[Box, None] = {}
        # A ticked task holds nothing back, so an open one must also wait for the open ones behind it.
        self._open_ends: dict[Box, None] = {}
        self._group: Hashable = None
        self._before: list[Box] = []
        self._open_before: list[Box] = []

    def before(self, task: Box, group: Hashable) -> list[Box]:
        if group != self._group:
            self._group, self._before, self._open_before = group, list(self._ends), list(self._open_ends)
        return self._before if task.done else self._before + self._open_before

    def advance(self, task: Box, dependencies: list[Box]) -> None:
        for ends in (self._ends,) if task.done else (self._ends, self._open_ends):
            for other in dependencies:
                ends.pop(other, None)
            ends[task] = None


def all_dependencies(
    tasks: list[Box], stated: Mapping[Box, list[Box]], waves: Mapping[Box, int], format_: Format, warnings: Warnings
) -> dict[Box, list[Box]]:
    """Those that are stated, and as few more as keep the file's order."""
    tasks = _by_wave(tasks, waves)
    explicit = _with_inherited(tasks, stated)
    position = {task: place for place, task in enumerate(tasks)}
    waits_for = [[position[other] for other in explicit[task]] for task in tasks]
    # Implied links only point back along this order, so they can add no cycle.
    order = [tasks[place] for place in dependency_order(tasks, waits_for)]
    if format_ is Format.COORDINATOR:
        return explicit
    for place, task in enumerate(tasks):
        if format_ is not Format.PLAIN and (last := max(waits_for[place], default=0)) > place:
            warnings.add(task.line, f"depends on {tasks[last].id}, which comes later, so it is run after that.")

    dependencies: dict[Box, list[Box]] = {}
    frontiers: defaultdict[Box | None, _Frontier] = defaultdict(_Frontier)
    links = 0
    for task in order:
        # In a plain plan, a box that states its dependencies leaves the file's order, and its children go with it.
        scopes = [None, *(box for box in task.with_parents() if format_ is Format.PLAIN and box in stated)]
        implied = frontiers[scopes[-1]].before(task, _group(task, waves))
        dependencies[task] = list(dict.fromkeys([*implied, *explicit[task]]))
        links += len(dependencies[task])
        check_link_count(links, task.line)
        for scope in scopes:
            frontiers[scope].advance(task, dependencies[task])
    return dependencies


def _with_inherited(tasks: list[Box], stated: Mapping[Box, list[Box]]) -> dict[Box, list[Box]]:
    explicit, links = {}, 0
    for task in tasks:
        explicit[task] = list(dict.fromkeys(other for box in task.with_parents() for other in stated.get(box, ())))
        links += len(explicit[task])
        check_link_count(links, task.line)
    return explicit


def _group(task: Box, waves: Mapping[Box, int]) -> Hashable:
    """Neighbours in one group run together."""
    if task in waves:
        return "wave", waves[task]
    return ("section", task.section) if task.marks.parallel else task


def _by_wave(tasks: list[Box], waves: Mapping[Box, int]) -> list[Box]:
    """A task in no wave, such as a checkpoint, follows every task above it in the file."""
    rank, latest = {}, -1
    for task in tasks:
        latest = max(latest, waves.get(task, -1))
        rank[task] = (waves[task], 0) if task in waves else (latest, 1)
    return sorted(tasks, key=rank.__getitem__)
