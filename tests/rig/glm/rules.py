"""The requests that Z.ai's documents say it refuses, or that go against their advice."""

from tests.rig.glm.answers import Refusal

# Each model's most output tokens, and which of the parameters that came later it takes.
_RECENT = (131072, {"thinking", "tool_stream", "clear_thinking"})
MODELS = {
    "glm-5.3": (131072, {*_RECENT[1], "reasoning_effort"}),
    "glm-5.3-flash": (131072, {*_RECENT[1], "reasoning_effort"}),
    "glm-5": _RECENT,
    "glm-4.7": _RECENT,
    "glm-4.6": (131072, {"thinking", "tool_stream"}),
    "glm-4.6v": (32768, {"thinking"}),
    "glm-4.5-air": (98304, {"thinking"}),
    "glm-4-32b-0414-128k": (16384, set()),
}
_LATER = MODELS["glm-5.3"][1]


def refusal_of(body):
    if body.get("model") not in MODELS:
        return Refusal(1211, "Unknown model")
    thinking = body.get("thinking", {}).get("type", "enabled")
    most_tokens, takes = MODELS[body["model"]]
    faults = {
        "this model does not take that parameter": _LATER & {*body, *body.get("thinking", ())} - takes,
        "messages must not be empty": not body.get("messages"),
        "this fake only streams": body.get("stream") is not True,
        "this model cannot disable thinking": thinking != "enabled" and body["model"].startswith("glm-5.3"),
        "unknown reasoning_effort": body.get("reasoning_effort", "max") not in ("low", "high", "max"),
        "max_tokens is out of range": not 0 < body.get("max_tokens", 1) <= most_tokens,
        "only tool_choice auto works": body.get("tool_choice", "auto") != "auto",
        "a tool is malformed": not all(map(_is_tool, body.get("tools", ()))),
        "tool calls and results do not pair up": not _calls_are_answered(body.get("messages", ())),
    }
    return next((Refusal(1210, fault) for fault, is_so in faults.items() if is_so), None)


def _is_tool(tool):
    function = tool.get("function", {})
    return tool.get("type") == "function" and function.get("name") and function["parameters"]["type"] == "object"


def _calls_are_answered(messages):
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            if not waiting or waiting.pop(0) != message["tool_call_id"]:
                return False
            continue
        calls = message.get("tool_calls", ())
        has_text_arguments = all(isinstance(call["function"]["arguments"], str) for call in calls)
        if waiting or not has_text_arguments or (calls and "reasoning_content" not in message):
            return False
        waiting = [call["id"] for call in calls]
    return not waiting
