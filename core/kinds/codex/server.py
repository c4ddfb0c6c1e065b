"""What one agent's app server is doing now: its threads, and the requests that wait. The transcript has the past."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from core.background import Pulse
from core.errors import OutOfReach, Refused, ToolUnusable
from core.hosts import Host
from core.kinds.codex.rpc import Json, Rpc, Unreachable, connected

log = logging.getLogger(__name__)
_CLIENT = {"name": "crewcall", "version": "1"}
_UNWANTED = (
    *("item/agentMessage/delta", "item/plan/delta", "item/commandExecution/outputDelta", "turn/diff/updated"),
    *("item/reasoning/summaryTextDelta", "item/reasoning/textDelta", "item/fileChange/outputDelta"),
)
_KEPT = ("model", "approvalPolicy", "approvalsReviewer", "sandboxPolicy", "collaborationMode")
_REPLAY_SECONDS = 5
_RETRY_SECONDS = 1


@dataclass
class Thread:
    """A conversation. `/clear` starts another, and each subagent has its own."""

    id: str
    transcript: Path
    is_subagent: bool
    status: Json
    settings: Json = field(default_factory=dict)
    """Its model, sandbox and mode, once it is followed."""
    is_followed: bool = False
    turn: str | None = None
    commands: set[str] = field(default_factory=set)
    """The items of those that its latest turn has started."""
    compacting: str | None = None
    """The item of a compaction that is running."""

    @property
    def is_busy(self) -> bool:
        return bool(self.status["type"] == "active")

    @property
    def is_waiting(self) -> bool:
        return bool(self.status.get("activeFlags"))


class AppServer:
    """crewcall is its second client. The terminal UI is the first, and it alone starts threads."""

    def __init__(self, host: Host, socket: Path, agent: str, on_news: Callable[[], None]) -> None:
        self._host = host
        self._socket = socket
        self._agent = agent
        self._on_news = on_news
        self._task: asyncio.Task[None] | None = None
        self._rpc: Rpc | None = None
        self._is_stale = asyncio.Event()
        self._changed = Pulse()
        self._retry_at = 0.0
        self._wanted = ""
        self._last_followed: Thread | None = None
        self._examined: set[str] = set()
        self._early_statuses: dict[str, Json] = {}
        self._patches: dict[str, list[Json]] = {}
        self.pid: int | None = None
        self.threads: dict[str, Thread] = {}
        self.requests: dict[str, Json] = {}
        self.refusals: dict[str, str] = {}
        """By turn: why one of the person's hooks blocked its prompt."""
        self.heard_at = 0.0

    def follow(self, thread_id: str) -> None:
        """Connects in the background, if need be. It never waits, since the server may be stopped."""
        if thread_id != self._wanted:
            self._wanted = thread_id
            self._is_stale.set()
        if not self._is_alive and time.monotonic() > self._retry_at:
            self._task = asyncio.create_task(self._stay_connected())

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    def followed(self, thread_id: str) -> Thread | None:
        """Only then are all its requests known."""
        self.follow(thread_id)
        return thread if (thread := self.threads.get(thread_id)) and thread.is_followed else None

    async def reach(self, thread_id: str, seconds: float = 5) -> Thread:
        """With its status as it is now."""
        if not self._is_alive and (pause := self._retry_at - time.monotonic()) >= 0:
            # The last connection may have ended only because the link to its host did.
            await asyncio.sleep(pause + 0.01)
        self.follow(thread_id)
        await self.until(lambda: not self._is_alive or self.followed(thread_id), seconds)
        if (thread := self.followed(thread_id)) is None:
            raise Unreachable
        # Only to have heard all that came before it. Its reply can be older than the last notification.
        await self.call("thread/read", threadId=thread_id)
        return thread

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        return await self._changed.until(condition, seconds)

    async def call(self, method: str, **params: object) -> Json:
        if self._rpc is None:
            raise Unreachable
        return await self._rpc.call(method, **params)

    async def reply(self, request: Json, result: Json) -> None:
        if self._rpc is None:
            raise Unreachable
        await self._rpc.send(id=request["id"], result=result)

    async def inject(self, thread_id: str, role: str, text: str) -> None:
        """The model reads it with its next request. It starts no turn, and the terminal does not show it."""
        message = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
        await self.call("thread/inject_items", threadId=thread_id, items=[message])

    async def end_commands(self, thread_id: str, items: set[str]) -> None:
        with contextlib.suppress(Refused):
            for one in (await self.call("thread/backgroundTerminals/list", threadId=thread_id))["data"]:
                if one["itemId"] in items:
                    await self.call(
                        "thread/backgroundTerminals/terminate", threadId=thread_id, processId=one["processId"]
                    )

    def changes_of(self, item_id: str) -> list[Json] | None:
        return self._patches.get(item_id)

    @property
    def _is_alive(self) -> bool:
        return self._task is not None and not self._task.done()

    async def _stay_connected(self) -> None:
        try:
            async with connected(self._host, self._socket) as rpc:
                self._rpc = rpc
                tasks = [asyncio.create_task(work) for work in (rpc.receive(self._hear), self._keep_up(rpc))]
                try:
                    for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                        task.result()
                finally:
                    for task in tasks:
                        task.cancel()
        except (ToolUnusable, OutOfReach) as error:
            log.debug("No connection to %s's app server: %s", self._agent, error)
        except Exception:
            log.exception("%s's app server could not be followed", self._agent)
        finally:
            if self._rpc:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._rpc, self.threads, self.requests, self._examined = None, {}, {}, set()
            self._early_statuses, self._patches = {}, {}
            # Whoever this wakes must find the task done.
            asyncio.get_running_loop().call_soon(self._changed.fire)

    async def _keep_up(self, rpc: Rpc) -> None:
        wishes = {"experimentalApi": True, "optOutNotificationMethods": _UNWANTED}
        await rpc.call("initialize", clientInfo=_CLIENT, capabilities=wishes)
        await rpc.send(method="initialized")
        self.pid = (await rpc.call("server/diagnostics"))["process"]["id"]
        while True:
            self._is_stale.clear()
            await self._find_threads(rpc)
            for thread in list(self.threads.values()):
                if (is_wanted := thread.is_subagent or thread.id == self._wanted) and not thread.is_followed:
                    await self._subscribe(rpc, thread)
                elif thread.is_followed and not is_wanted:
                    # Or the server would keep it, with its MCP servers, for ever.
                    thread.is_followed = False
                    await rpc.call("thread/unsubscribe", threadId=thread.id)
            self._announce()
            await self._is_stale.wait()

    async def _find_threads(self, rpc: Rpc) -> None:
        for thread_id in (await rpc.call("thread/loaded/list"))["data"]:
            if thread_id not in self._examined:
                with contextlib.suppress(Refused):
                    found = (await rpc.call("thread/read", threadId=thread_id))["thread"]
                    self._examined.add(thread_id)
                    if found["path"] and not found["ephemeral"]:
                        is_subagent = bool(found.get("parentThreadId"))
                        status = self._early_statuses.get(thread_id, found["status"])
                        self.threads[thread_id] = Thread(thread_id, Path(found["path"]), is_subagent, status)
        self._early_statuses = {key: one for key, one in self._early_statuses.items() if key not in self._examined}

    async def _subscribe(self, rpc: Rpc, thread: Thread) -> None:
        if not thread.is_subagent and not await self._host.size(thread.transcript):
            # An empty thread cannot be joined until it has a name.
            await rpc.call("thread/name/set", threadId=thread.id, name=self._agent)
            if self._last_followed and self._last_followed.id != thread.id and not thread.is_busy:
                # After `/clear` it has the settings of the launch, which may allow more than was chosen since.
                old = self._last_followed.settings
                await rpc.call("thread/settings/update", threadId=thread.id, **{key: old.get(key) for key in _KEPT})
        latest, thread.settings = {"limit": 1, "itemsView": "full"}, {}
        try:
            joined = await rpc.call("thread/resume", threadId=thread.id, excludeTurns=True, initialTurnsPage=latest)
        except Refused:
            if thread.is_subagent:
                return
            raise
        thread.settings = thread.settings or {key: joined.get(key) for key in _KEPT} | {
            "sandboxPolicy": joined["sandbox"]
        }
        for turn in (joined.get("initialTurnsPage") or {}).get("data", ()):
            if turn["status"] == "inProgress":
                thread.turn = thread.turn or turn["id"]
                thread.commands |= {item["id"] for item in turn["items"] if item["type"] == "commandExecution"}
                self._patches |= {item["id"]: item["changes"] for item in turn["items"] if "changes" in item}
        # The requests that wait are sent again after the reply.
        await rpc.call("thread/read", threadId=thread.id)
        await self.until(lambda: not thread.is_waiting or self.requests, _REPLAY_SECONDS)
        thread.is_followed = True
        self._last_followed = self._last_followed if thread.is_subagent else thread

    def _hear(self, message: Json) -> None:
        method, params = message["method"], message.get("params") or {}
        thread_id = params.get("threadId") or params.get("thread", {}).get("id")
        if "id" in message:
            self.requests[f"{message['id']}.{params.get('itemId', '')}"] = message | {"at": time.time()}
        elif method == "serverRequest/resolved":
            self._drop_requests(lambda request: request["id"] == params["requestId"])
        elif method == "thread/closed":
            self.threads.pop(thread_id, None)
            self._examined.discard(thread_id)
        elif thread := self.threads.get(thread_id):
            self._note(thread, method, params)
        elif thread_id and thread_id not in self._examined:
            if method == "thread/status/changed":
                self._early_statuses[thread_id] = params["status"]
            self._is_stale.set()
        self._announce()

    def _note(self, thread: Thread, method: str, params: Json) -> None:
        match method, params:
            case "thread/status/changed", {"status": status}:
                thread.status = status
            case "thread/settings/updated", {"threadSettings": settings}:
                thread.settings = settings
            case "turn/started", {"turn": {"id": turn}}:
                thread.turn, thread.commands = turn, set()
            case "item/started", {"item": {"type": "commandExecution", "id": item}}:
                thread.commands.add(item)
            case "turn/completed", {"turn": {"id": turn}}:
                thread.turn, thread.compacting = None if thread.turn == turn else thread.turn, None
                self._drop_requests(lambda request: request["params"].get("turnId") == turn)
            case "item/started", {"item": {"type": "fileChange", "id": item, "changes": changes}}:
                self._patches[item] = changes
            case "item/started", {"item": {"type": "contextCompaction", "id": item}}:
                thread.compacting = item
            case "item/completed", {"item": {"id": item}}:
                self._patches.pop(item, None)
                thread.compacting = None
            case "hook/completed", {"run": {"eventName": "userPromptSubmit", "status": "blocked" | "stopped"} as run}:
                self.refusals = {params["turnId"]: "\n".join(entry["text"] for entry in run["entries"])}

    def _drop_requests(self, is_over: Callable[[Json], bool]) -> None:
        self.requests = {key: request for key, request in self.requests.items() if not is_over(request)}

    def _announce(self) -> None:
        self.heard_at = time.monotonic()
        self._changed.fire()
        self._on_news()
