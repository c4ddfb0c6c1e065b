"""Our own parsers, on input made of the pieces that they look for and of anything else."""

import codecs
import json
import re
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.conversation.split_paste import FULL_MESSAGE, joined, may_be_cut
from bridge.env_file import SettingsError, read_env_file, save_setting
from bridge.messages.message import Message
from bridge.wording.gist import gist
from core.hosts.mailbox import HookCall
from core.kinds.claude.prompt_text import PREFIX, as_prompt, pastes
from core.kinds.claude.screen import read_screen
from core.kinds.claude.session_file import read_session_status
from core.kinds.claude.status_line import context_of, cost_of, limits_of
from core.kinds.kind import essence
from core.plans.briefs import read_verdict

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
SCALARS = st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | st.floats(0, 100) | st.text("ab")
ANY_JSON = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.text("ab"), SCALARS, max_size=2)
RULE = "─" * 40


def made_of(*pieces, most=25):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=most).map("".join)


def shaped(**fields):
    """An object with these fields, most of the time."""
    return st.one_of(*[st.fixed_dictionaries(fields)] * 2, st.fixed_dictionaries({}, optional=fields), ANY_JSON)


CODES = ("\x1b[2m", "\x1b[0m", "\x1b[7m", "\x1b[38;5;246m", "\x1b[38;5;999m", "\x1b[38;2;1;2m", "\x1b[", "\x1b[²m")
LINKS = ("\x1b]8;;http://127.0.0.1\x07", "\x1b]8;;\x1b\\", "\x1b]")
SCREENS = made_of(*CODES, *LINKS, "\n", "\r", f"\n{RULE}\n", "❯\xa0", " ❯ 1. Yes", "  2. No", "esc to interrupt")


@quick
@given(SCREENS, SCREENS, SCREENS, st.booleans())
def test_any_screen_is_read_and_one_with_no_box_is_never_typed_into(above, inside, below, has_box):
    screen = read_screen(f"{above}\n{RULE}\n❯\xa0{inside}\n{RULE}\n{below}" if has_box else above)
    assert screen.draft is not None or screen.has_dialog
    assert len(screen.fingerprint) == 12
    assert screen.has_dialog or not screen.selected
    assert all(isinstance(text, str) for text in (screen.output, *screen.options, screen.first_run_question or ""))


LIMITS = shaped(used_percentage=SCALARS, resets_at=SCALARS)
USAGE = shaped(input_tokens=SCALARS, cache_read_input_tokens=st.integers(0, 10**6))


@quick
@given(
    shaped(current_usage=USAGE, used_percentage=SCALARS, context_window_size=SCALARS),
    shaped(total_cost_usd=SCALARS),
    shaped(five_hour=LIMITS, seven_day=LIMITS),
)
def test_any_status_line_gives_sane_figures_or_none(window, cost, limits):
    status = {"context_window": window, "cost": cost, "rate_limits": limits}
    if context := context_of(status):
        assert min(context.percent_used, context.tokens_used, context.tokens_left) >= 0
    assert cost_of(status) >= 0
    for limit in limits_of(status):
        assert round(limit.percent_used) >= 0
        assert time.gmtime(limit.resets_at).tm_year < 9999


@quick
@given(shaped(status=ANY_JSON, statusUpdatedAt=SCALARS, sessionId=ANY_JSON).map(json.dumps) | made_of("[" * 5000, "{"))
def test_any_session_file_or_report_is_read_or_ignored(text):
    host = SimpleNamespace(read_text=lambda path: text)
    if session := read_session_status(host, Path("claude/projects/api/1.jsonl"), 1):
        assert isinstance(session.status, str)
        assert session.is_settled in (True, False)
    assert json.dumps(HookCall("Stop.1.a", "Stop", 1, 0, text).payload(), ensure_ascii=False).encode()[:1] == b"{"


ENV_TEXT = made_of("TELEGRAM_BOT_TOKEN", "OTHER", "=", "\n", "\r\n", '"', "'", "export ", "#", " ", "\\", "“", "s3cret")
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])


@quick
@given(st.builds(codecs.encode, ENV_TEXT, ENCODINGS) | st.binary(max_size=30))
def test_any_env_file_is_read_or_refused_by_name(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.env"
    path.write_bytes(content)
    with suppress(SettingsError):
        assert all(name == name.upper() for name in read_env_file(path))
        save_setting(path, "CREWCALL_PORT", "1")
        assert "CREWCALL_PORT=1" in path.read_text(encoding="utf-8")


@quick
@given(made_of("!", "/clear", "/", "exit", ":q", " ", "\n", "\r", "\x1b[201~", "\u200d", "\ufe0f", "\x03", "x" * 195))
def test_any_words_become_a_prompt_that_is_no_order_and_is_pasted_whole(words):
    prompt = as_prompt(words)
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", prompt)
    assert prompt.startswith(PREFIX) or not (essence(prompt).startswith("!") or prompt.strip() in ("/clear", "exit"))
    assert as_prompt(prompt) == prompt
    if essence(prompt):
        pieces = pastes(prompt)
        assert "".join(pieces) == f"{prompt} "
        assert all(piece.count("\n") <= 2 and len(piece) <= 600 for piece in pieces)


@quick
@given(made_of("word " * 300, "x" * 1000, "\n", "😀" * 300, most=30).filter(str.strip))
def test_a_paste_cut_at_the_limit_is_joined_as_it_was(text):
    pieces = [""]
    for character in text:
        if len(pieces[-1]) >= FULL_MESSAGE // 2 and len(pieces[-1].encode("utf-16-le")) >= 2 * FULL_MESSAGE:
            pieces.append("")
        pieces[-1] += character
    messages = [Message("telegram:1", 0, text=piece) for piece in pieces]
    assert all(map(may_be_cut, messages[:-1]))
    assert joined(messages).text == text


@quick
@given(made_of("CREWCALL", ":", " ", "**", "`", "done", "failed", "blocked", "\n", "> "), st.text("ab ", max_size=9))
def test_the_last_verdict_line_decides_whatever_comes_before(before, why):
    assert (verdict := read_verdict(before)) is None or verdict.word in before.lower()
    verdict = read_verdict(f"{before}\n**CREWCALL: failed** {why}")
    assert (verdict.word, verdict.why) == ("failed", why.strip())


@quick
@given(made_of("# ", "**", "`", "```", "\n", "\n\n", "| a |", "[a](b)", "![", "> " * 30, "/a/b.py", ". ", "word " * 9))
def test_any_gist_is_one_short_line(markdown):
    opening = gist(markdown, 24)
    assert len(opening.split()) <= 24
    assert "\n" not in opening
