"""What the scripted model answers. The last keyword in the newest prompt picks the reply.

(none)               "Scripted reply: <first 60 characters>"
MOCK_SAY "json"      exactly that text
MOCK_LONG n          n characters of numbered Markdown
MOCK_HOLD name       starts streaming, then waits for ScriptedModel.release(name)
MOCK_SLOW [seconds]  text streamed over that time (default 10)
MOCK_MULTI           a thinking block and two text blocks
MOCK_BASH [command]  a Bash call (the default needs permission)
MOCK_TWO             two Bash calls in one reply
MOCK_ASK, MOCK_ASK2  one question, or two with the second multi-select
MOCK_PLAN            writes the plan file, then ExitPlanMode (needs plan mode)
MOCK_AGENT           a subagent
MOCK_TOOL Name {..}  any tool, with JSON input
MOCK_ERROR code      400, 401, 429, 500, 529 or toolong
MOCK_TOKENS n        with any of these: report n input tokens

A tool's result is answered with "Tool finished: ...".
"""

import json
import re
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.message import Message
from typing import Any, Literal

Json = dict[str, Any]

_REMINDER = re.compile(r"<system-reminder>.*?</system-reminder>\n*", re.DOTALL)
PLAN = "# Mock plan\n\n1. Do this.\n2. Do that.\n"
_KEYWORD = re.compile(r"MOCK_(SAY|LONG|HOLD|SLOW|MULTI|BASH|TWO|ASK2|ASK|PLAN|AGENT|TOOL|ERROR)\b[ \t]*([^\n]*)")


@dataclass(frozen=True)
class ToolResult:
    content: str
    is_error: bool


@dataclass(frozen=True)
class Prompt:
    """One request. `texts` is all user text since the last reply; `prompt` is the newest, or empty."""

    time: float
    session_id: str
    prompt: str
    texts: list[str]
    tool_results: list[ToolResult]
    model: str
    api_key: str
    body: Json = field(repr=False)

    @property
    def purpose(self) -> Literal["turn", "compaction", "title", "other"]:
        """Side requests quote the person's words, so they must be told apart before keywords apply."""
        if "create a detailed summary of" in self.prompt:
            return "compaction"
        if self.body.get("tools"):
            return "turn"
        return "title" if "title" in _text_of(self.body.get("system")).lower() else "other"

    @property
    def plan_file(self) -> str | None:
        """In plan mode the CLI names the plan's file in the conversation."""
        paths: list[str] = re.findall(r"/[^\s\"\\]+/plans/[\w-]+\.md", json.dumps(self.body["messages"]))
        return paths[-1] if paths else None

    @property
    def previous_reply(self) -> list[Json]:
        replies = [message for message in self.body["messages"] if message["role"] == "assistant"]
        return _blocks(replies[-1]["content"]) if replies else []


def read_prompt(body: Json, headers: Message) -> Prompt:
    blocks = _user_blocks_since_last_reply(body["messages"])
    texts = [_REMINDER.sub("", block["text"]) for block in blocks if block["type"] == "text"]
    texts = [text for text in texts if text.strip()]
    results = [block for block in blocks if block["type"] == "tool_result"]
    return Prompt(
        time=time.time(),
        session_id=headers.get("X-Claude-Code-Session-Id", ""),
        prompt=texts[-1] if texts else "",
        texts=texts,
        tool_results=[ToolResult(_text_of(block.get("content")), bool(block.get("is_error"))) for block in results],
        model=body.get("model", ""),
        api_key=headers.get("X-Api-Key") or headers.get("Authorization", "").removeprefix("Bearer "),
        body=body,
    )


def _user_blocks_since_last_reply(messages: list[Json]) -> list[Json]:
    blocks: list[Json] = []
    for message in messages:
        if message["role"] == "assistant":
            blocks.clear()
        elif message["role"] == "user":
            blocks += _blocks(message["content"])
    return blocks


def _blocks(content: str | list[Json] | None) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _text_of(content: str | list[Json] | None) -> str:
    return "\n".join(block.get("text", "") for block in _blocks(content))


@dataclass(frozen=True)
class Reply:
    blocks: list[Json]
    seconds: float = 0
    hold: str | None = None


@dataclass(frozen=True)
class ApiError:
    status: int
    kind: str
    message: str
    headers: Mapping[str, str] = field(default_factory=dict)


def text(words: str) -> Json:
    return {"type": "text", "text": words}


def tool(name: str, arguments: Json) -> Json:
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "name": name, "input": arguments}


def long_markdown(length: int) -> str:
    lines = (f"{number}. Point **{number}** of the long answer.\n" for number in range(1, length // 30 + 2))
    return "".join(lines)[: max(length - 1, 0)] + "."


def scripted_answer(prompt: Prompt) -> Reply | ApiError:
    match prompt.purpose:
        case "title":
            return Reply([text('{"title": "Scripted session"}')])
        case "compaction":
            return Reply([text("<analysis>Scripted.</analysis>\n<summary>Scripted summary.</summary>")])
        case "other":
            return Reply([text("ok")])
    if not prompt.texts:
        return Reply([_after_tools(prompt)])
    keywords = _KEYWORD.findall(prompt.prompt)
    if not keywords:
        return Reply([text(f"Scripted reply: {prompt.prompt[:60]}")])
    keyword, argument = keywords[-1]
    try:
        return _keyword_answer(keyword, argument.strip(), prompt)
    except ValueError as error:
        return ApiError(400, "invalid_request_error", f"MOCK_{keyword} cannot use its argument: {error}")


def _after_tools(prompt: Prompt) -> Json:
    if any(block.get("input", {}).get("content") == PLAN for block in prompt.previous_reply):
        return tool("ExitPlanMode", {})
    return text(f"Tool finished: {prompt.tool_results[-1].content[:200]}" if prompt.tool_results else "Noted.")


def _keyword_answer(keyword: str, argument: str, prompt: Prompt) -> Reply | ApiError:
    first_word, _, rest = argument.partition(" ")
    match keyword:
        case "ERROR":
            return _api_error(first_word)
        case "SAY":
            return Reply([text(str(json.JSONDecoder().raw_decode(argument)[0]))])
        case "LONG":
            return Reply([text(long_markdown(int(first_word)))])
        case "HOLD":
            return Reply([text(f"Holding {first_word}.\nReleased {first_word}.")], hold=first_word)
        case "SLOW":
            lines = "".join(f"Slow line {number}.\n" for number in range(10))
            return Reply([text(lines)], seconds=int(first_word) if first_word.isdecimal() else 10)
        case "MULTI":
            thought = {"type": "thinking", "thinking": "Mock thought.", "signature": "bW9jaw=="}
            return Reply([thought, text("First block."), text("Second block.")])
        case "BASH":
            return Reply([text("I will run a command."), _bash(argument or "touch mock-file.txt")])
        case "TWO":
            return Reply([_bash("touch one.txt"), _bash("touch two.txt")])
        case "ASK" | "ASK2":
            colour = _question("Which colour?", "Colour", ["Red", "Green", "Blue"], several=False)
            sizes = _question("Which sizes?", "Sizes", ["Small", "Medium", "Large"], several=True)
            return Reply([tool("AskUserQuestion", {"questions": [colour] if keyword == "ASK" else [colour, sizes]})])
        case "PLAN":
            path = prompt.plan_file
            return Reply([tool("Write", {"file_path": path, "content": PLAN}) if path else text("Not in plan mode.")])
        case "AGENT":
            task = {"description": "Mock subagent", "prompt": "Say hello", "subagent_type": "general-purpose"}
            return Reply([tool("Agent", task)])
        case _:
            return Reply([tool(first_word, json.loads(rest or "{}"))])


def _api_error(code: str) -> ApiError:
    return {
        "400": ApiError(400, "invalid_request_error", "mock bad request"),
        "401": ApiError(401, "authentication_error", "invalid x-api-key"),
        "429": ApiError(429, "rate_limit_error", "This request would exceed your rate limit"),
        "529": ApiError(529, "overloaded_error", "Overloaded"),
        "toolong": ApiError(400, "invalid_request_error", "prompt is too long: 1250000 tokens > 1000000 maximum"),
    }.get(code, ApiError(500, "api_error", "Internal server error"))


def _bash(command: str) -> Json:
    return tool("Bash", {"command": command, "description": "Mock command"})


def _question(question: str, header: str, labels: list[str], *, several: bool) -> Json:
    options = [{"label": label, "description": f"Choose {label}"} for label in labels]
    return {"question": question, "header": header, "multiSelect": several, "options": options}
