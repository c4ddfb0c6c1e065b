"""The files in a task's worktree that are not its work: what `--setup`, `--check` and "always allow" left there."""

import json

from core.hosts.git import Git
from core.projects.submodules import checkouts
from core.store import Store

_ALLOW_RULES = ".claude/settings.local.json"


class Leftovers:
    """Kept file by file, since the task may add its own to a folder that setup made."""

    def __init__(self, store: Store, bench_id: int) -> None:
        self._store = store
        self._bench_id = bench_id
        saved = json.loads(store.all("SELECT leftovers FROM plan_benches WHERE id = ?", bench_id)[0][0]) or {}
        self._files = set(saved.get("files", ()))
        self._before: list[str] | None = saved.get("before")

    def __contains__(self, name: str) -> bool:
        return name.removesuffix("/") in self._files or name.endswith(_ALLOW_RULES)

    def start_afresh(self) -> None:
        """Until a worker has been in the worktree, nothing in it is work."""
        self._files, self._before = set(), []
        self._save()

    async def watch(self, git: Git) -> None:
        """Before a command. It is stored, so that what the command leaves is known even after a crash."""
        self._before = await _untracked(git)
        self._save()

    async def collect(self, git: Git) -> None:
        if self._before is not None:
            self._files |= set(await _untracked(git)).difference(self._before)
            self._before = None
            self._save()

    def _save(self) -> None:
        saved = json.dumps({"files": list(self._files), "before": self._before})
        self._store.update("plan_benches", self._bench_id, leftovers=saved)


async def _untracked(git: Git) -> list[str]:
    return [
        prefix + name.removesuffix("/")
        async for prefix, checkout in checkouts(git)
        for name in await checkout.names("ls-files", "--others", "--exclude-standard")
    ]
