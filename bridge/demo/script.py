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
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from bridge.demo.prompts import Json, Prompt

PLAN = "# Mock plan\n\n1. Do this.\n2. Do that.\n"

_KEYWORD = re.compile(r"MOCK_(SAY|LONG|HOLD|SLOW|MULTI|BASH|TWO|ASK2|ASK|PLAN|AGENT|TOOL|ERROR)\b[ \t]*([^\n]*)")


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
