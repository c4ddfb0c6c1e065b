"""What each of Z.ai's error codes calls for. HTTP 429 alone means four different things."""

from core.errors import CrewError

SET_KEY = "Put Z_AI_API_KEY=<your key> in the .env file in crewcall's home folder, then restart crewcall."
_RATE_LIMITED = {"1302", "1303", "1305"}
_SERVER_FAULT = {"1200", "1230", "1234"}
_QUOTA_SPENT = {"1304", "1308", "1310", *map(str, range(1316, 1322))}
_WRONG_KEY = ("Z.ai refused the key.", "Check Z_AI_API_KEY, then restart crewcall.")
_FINAL = {
    **dict.fromkeys(("1000", "1001", "1003", "1005"), _WRONG_KEY),
    "1113": (
        "The Z.ai account has no balance, or its key is for another endpoint.",
        "Top it up. A Coding Plan key works only through Claude Code: say “start a GLM agent”.",
    ),
    "1309": ("The Z.ai plan has expired.", "Renew it."),
    "1311": ("The Z.ai plan does not include this model.", "Change GLM5_MODEL."),
    "1313": ("Z.ai has blocked the account under its fair-use rules.", "Lower GLM5_CONCURRENCY."),
    **dict.fromkeys(("1314", "1315"), ("Z.ai refused the enterprise plan or its key.", "Ask its administrator.")),
    "1220": ("The Z.ai key has no permission for this.", ""),
    "1211": ("Z.ai does not know that model.", "Check GLM5_MODEL."),
    "1261": ("The conversation grew too long for the model.", "Give it a smaller task."),
    "1301": ("Z.ai's content filter refused the task.", ""),
}
UNREACHABLE = "Z.ai cannot be reached."
_TOO_MANY = "Z.ai kept refusing requests as too many."
_SERVERS_DOWN = "Z.ai's servers kept failing."
_CUT_OFF = "Z.ai's answer kept being cut off before its end."
_OF_ONE_TASK = ("1261", "1301")
_UNFINISHED = {
    "length": "The model ran out of output tokens before it finished.",
    "sensitive": "Z.ai's content filter stopped the answer.",
    "model_context_window_exceeded": "The conversation grew too long for the model.",
}


class GlmFailure(CrewError):
    """Sending the same request again would not help."""


class GlmBusy(GlmFailure):
    """Worth sending again, after a wait."""

    retry_after = 0.0


class QuotaSpent(GlmFailure):
    pass


class NoGlmKey(GlmFailure):
    def __init__(self) -> None:
        super().__init__("Teammates need a Z.ai key, and none is set.", SET_KEY)


def failure_for(status: int, body: object) -> GlmFailure:
    error = body.get("error", body) if isinstance(body, dict) else body
    fields = error if isinstance(error, dict) else {"message": error}
    code, message = str(fields.get("code") or ""), str(fields.get("message") or "")[:500]
    # Verbatim: a reset time in it has no zone, so it cannot be converted.
    said = f"Z.ai said: {message} ({code or f'HTTP {status}'})".replace("  ", " ")
    if code in _QUOTA_SPENT:
        return QuotaSpent("The Z.ai quota is spent.", said)
    if final := _FINAL.get(code) or (_WRONG_KEY if status == 401 else None):
        return GlmFailure(final[0], f"{final[1]} {said}".strip())
    if code in _RATE_LIMITED or status == 429:
        return GlmBusy(_TOO_MANY, said)
    if code in _SERVER_FAULT or status >= 500:
        return GlmBusy(_SERVERS_DOWN, said)
    return GlmFailure("Z.ai reported an error in mid-answer." if status == 200 else "Z.ai refused the request.", said)


def would_stop_any_task(cause: str) -> bool:
    """Whether a failure with this cause lies with the account, the settings or Z.ai."""
    final = (why for code, (why, _) in _FINAL.items() if code not in _OF_ONE_TASK)
    return cause in (UNREACHABLE, _TOO_MANY, _SERVERS_DOWN, _CUT_OFF, *final)


def unfinished(finish_reason: str | None) -> GlmFailure:
    if finish_reason is None:
        return GlmBusy(_CUT_OFF, "The connection dropped.")
    if finish_reason == "network_error":
        return GlmBusy(_CUT_OFF, "Z.ai reported a network error.")
    return GlmFailure(_UNFINISHED.get(finish_reason, "The model stopped early."), f"Its reason: {finish_reason}.")
