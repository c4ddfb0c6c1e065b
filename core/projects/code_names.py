"""The names of a project's files, and of what its code defines."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path, PurePosixPath

from core.errors import CrewError
from core.hosts.git import Git
from core.hosts.host import Host
from core.hosts.programs import Ending, Keep

MOST_NAMES = 5000
_SECONDS = 10
_LISTED = Keep("start", 200_000)
_KEYWORDS = "def|class|function|func|fn|fun|struct|interface|type|enum|trait|module|const|import|from"
_DEFINITION = f"({_KEYWORDS}) +['\"]?[A-Za-z_][A-Za-z0-9_]{{4,}}"
_LANGUAGES = "py js jsx mjs ts tsx vue svelte go rs rb java kt swift scala cs php c h cc cpp hpp ex exs lua sh dart"
_SOURCES = [f"*.{extension}" for extension in _LANGUAGES.split()]
_NOT_OWN = [f":(exclude,glob)**/{pattern}" for pattern in ("vendor/**", "node_modules/**", "*.min.js")]
_SAYABLE = re.compile(r"[A-Za-z][\w.-]{3,39}", re.ASCII)


async def code_names(host: Host, folder: Path) -> tuple[str, ...]:
    """At most `MOST_NAMES`, of which files take up to half. What git ignores is left out."""
    git = Git(host, folder, seconds=_SECONDS)
    paths = await _lines(git, "ls-files", "--cached", "--others", "--exclude-standard", "--", *_NOT_OWN)
    paths = paths or [path.name for path in islice(await host.files_in(folder), MOST_NAMES)]
    search = ("grep", "--threads=1", "--untracked", "--no-line-number", "--no-column", "-IhowE", _DEFINITION)
    symbols = [line.split()[-1].strip("'\"_") for line in await _lines(git, *search, "--", *_SOURCES, *_NOT_OWN)]
    parts = dict.fromkeys(part for path in paths for part in path.split("/"))
    files = _sayable([name for part in parts for name in (part, PurePosixPath(part).stem)])[: MOST_NAMES // 2]
    return tuple(dict.fromkeys([*files, *_sayable(symbols)]))[:MOST_NAMES]


async def _lines(git: Git, *arguments: str) -> list[str]:
    """None if git fails or is too slow. The last line is left out if it was cut."""
    try:
        done = await git.call(*arguments, accept=range(-64, 256), keep=_LISTED, ending=Ending.KILLED)
    except CrewError:
        return []
    return done.output.split("\n")[:-1]


def _sayable(names: list[str]) -> list[str]:
    """The commonest first."""
    return [name for name, _ in Counter(names).most_common() if _SAYABLE.fullmatch(name)]
