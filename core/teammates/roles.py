"""What each kind of teammate is told and may do: five built in, and a project's own `.claude/agents/glm5-*.md`."""

import re
from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError
from core.hosts import Host
from core.teammates.memory.entries import SCOPES, Scope
from core.teammates.role_file import RoleFile, RoleFileUnusable, parse_role_file, read_role_file

PREFIX = "glm5-"
BUILT_IN = ("coder", "planner", "researcher", "reviewer", "tester")
AGENTS_FOLDER = Path(".claude", "agents")
# The front matter line of a definition whose text is for Claude, and is no prompt for GLM.
RELAY_FIELD, RELAY_VALUE = "crewcall", "relay"

_NAME = r"[a-z0-9][a-z0-9_-]{0,59}"
_WRITING_TOOLS = frozenset({"write", "edit", "multiedit", "*"})
_CLAUDE_MODEL = re.compile(r"claude|^(inherit|default|best|sonnet|opus|haiku|fable)", re.IGNORECASE)
_SWITCHES = dict.fromkeys(("true", "yes", "on", "enabled", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "disabled", "0"), False
)
# Older definitions tell Claude how to reach GLM with curl. GLM itself would try to obey.
_CURL_SECTION = re.compile(
    r"^#+ *(?:Execution Pattern|API Call Template)\s*$(?:```.*?```|(?!^#).)*", re.M | re.S | re.I
)


class UnknownRole(CrewError):
    pass


@dataclass(frozen=True)
class Role:
    name: str
    description: str = ""
    prompt: str = ""
    writes: bool = False
    thinking: bool = True
    model: str | None = None
    memory: Scope = "project"

    @property
    def agent_type(self) -> str:
        return PREFIX + self.name


def built_in_roles() -> list[Role]:
    return [_built_in(name) for name in BUILT_IN]


def role_name(said: str) -> str:
    """`GLM5-Coder` is `coder`. It goes into file names, so no other characters pass."""
    if not re.fullmatch(_NAME, name := said.strip().lower().removeprefix(PREFIX)):
        raise UnknownRole(f"There is no role called {name}.", f"Choose from {', '.join(BUILT_IN)}.")
    return name


async def role_names(host: Host, project_folder: Path) -> list[str]:
    """Opens no file, so that one broken role hides no other."""
    return sorted({*BUILT_IN, *await _project_files(host, project_folder)})


async def load_role(host: Host, project_folder: Path, said: str) -> Role:
    name, files = said.strip().lower().removeprefix(PREFIX), await _project_files(host, project_folder)
    if name not in (known := sorted({*BUILT_IN, *files})):
        raise UnknownRole(f"There is no role called {name}.", f"Choose from {', '.join(known)}.")
    role = _built_in(name) if name in BUILT_IN else Role(name)
    return _overridden(role, await read_role_file(host, files[name])) if name in files else role


def _built_in(name: str) -> Role:
    path = Path(__file__).parent / "role_files" / f"{name}.md"
    return _overridden(Role(name), parse_role_file(path, path.read_text("utf-8")))


async def _project_files(host: Host, project_folder: Path) -> dict[str, Path]:
    paths = await host.files_in(project_folder / AGENTS_FOLDER)
    return {match[1]: path for path in paths if (match := re.fullmatch(rf"{PREFIX}({_NAME})\.md", path.name.lower()))}


def _overridden(role: Role, file: RoleFile) -> Role:
    """What the file leaves out stays as it was. So do a relay's text, description and tools, which are Claude's."""
    relays = _word(file, RELAY_FIELD) == RELAY_VALUE or re.search(r"^\W*crewcall teammate \S", file.body, re.M)
    prompt = role.prompt if relays else _CURL_SECTION.sub("", file.body).strip() or role.prompt
    if not prompt:
        cure = "Write the teammate's instructions after the front matter"
        if relays:
            cure += f", in place of the text for Claude, and remove `{RELAY_FIELD}: {RELAY_VALUE}`"
        raise RoleFileUnusable(file.path, file.body_line, "there is no prompt for GLM.", f"{cure}.")
    model = _word(file, "model")
    return Role(
        name=role.name,
        description=role.description if relays else _description(file) or role.description,
        prompt=prompt,
        writes=_switch(file, "writes", role.writes if relays else _has_writing_tools(file, role.writes)),
        thinking=_switch(file, "thinking", role.thinking),
        model=model if model and not _CLAUDE_MODEL.search(model) else role.model,
        memory=_scope(file) or role.memory,
    )


def _description(file: RoleFile) -> str:
    value = file.value("description")
    text = value if isinstance(value, str) else file.fields["description"].source if value else ""
    return " ".join(text.split())


def _word(file: RoleFile, name: str) -> str | None:
    if (value := file.value(name)) is None:
        return None
    if not isinstance(value, str) or len(value.split()) != 1:
        raise file.fault(name, "is not one word.", "Give it a single value.")
    return value.strip().strip("“”‘’").lower()


def _switch(file: RoleFile, name: str, default: bool) -> bool:
    if (word := _word(file, name)) is None:
        return default
    if word not in _SWITCHES:
        raise file.fault(name, f"cannot be “{word}”.", "Write true or false.")
    return _SWITCHES[word]


def _scope(file: RoleFile) -> Scope | None:
    word = _word(file, "memory")
    if word is not None and word not in SCOPES:
        raise file.fault("memory", f"cannot be “{word}”.", "Write user, project or local.")
    return next((scope for scope in SCOPES if scope == word), None)


def _has_writing_tools(file: RoleFile, default: bool) -> bool:
    allowed, denied = _tools(file, "tools"), _tools(file, "disallowedtools") or set()
    if allowed is None:
        return default and not denied >= {"write", "edit"}
    return bool(allowed & _WRITING_TOOLS - denied)


def _tools(file: RoleFile, name: str) -> set[str] | None:
    if name in file.fields and file.fields[name].source.strip() == "*":
        return {"*"}
    if (value := file.value(name)) is None:
        return None
    if isinstance(value, dict):
        raise file.fault(name, "is not a list.", "Write the names with commas between them, such as Read, Write.")
    listed = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    return set(re.findall(r"[\w-]+|(?<!\S)\*(?!\S)", re.sub(r"\([^)]*\)", " ", listed).lower()))
