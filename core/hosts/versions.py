"""The oldest tmux and git that crewcall works with."""

import re
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts.host import LOCAL, Host
from core.hosts.tmux import INSTALL_TMUX

# The first with `run-shell -d`.
OLDEST_TMUX = (3, 2)
# With 2.31, `checkout-index` fails over files that exist, so a half-made worktree cannot be completed.
OLDEST_GIT = (2, 34)


async def require_tmux(host: Host) -> str:
    return await _require(host, "tmux", "-V", OLDEST_TMUX, INSTALL_TMUX)


async def require_git(host: Host) -> str:
    return await _require(host, "git", "--version", OLDEST_GIT, "Install git with your package manager.")


async def _require(host: Host, program: str, option: str, oldest: tuple[int, int], install: str) -> str:
    """A build that gives no number, such as tmux's master, is taken for a new one."""
    newer = "Install {} {}.{} or later".format(program, *oldest)
    if host.name != LOCAL:
        install = f"On {host.name}, run `sudo apt install {program}` or `brew install {program}`."
        newer += f" on {host.name}"
    if (path := await host.which(program)) is None:
        raise ToolUnusable(f"{program} is not installed.", install)
    answer = await host.run([path, option], Path("/"))
    if answer.status:
        raise ToolUnusable(f"{program} does not run.", f"{answer.errors.strip()[-300:]}\n{install}".strip())
    version = answer.output.strip()
    if (number := re.search(r"(\d+)\.(\d+)", version)) and (int(number[1]), int(number[2])) < oldest:
        raise ToolUnusable(f"{version} is too old.", f"{newer}.")
    return version
