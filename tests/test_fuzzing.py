"""Our own parsers, on input made of the pieces that they look for and of anything else."""

import asyncio
import codecs
import json
import re
import time
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from bridge.channels.telegram.features import join_paste, may_be_cut
from bridge.channels.telegram.styled_text import LONGEST_TEXT
from bridge.env_file import SettingsError, read_env_file, save_setting
from bridge.messages.chat import Chat
from bridge.messages.message import Message
from bridge.wording.gist import gist
from core.hosts.local import LocalHost
from core.hosts.mailbox import HookCall
from core.kinds.claude.input_box import as_prompt, pastes
from core.kinds.claude.screen import read_screen
from core.kinds.claude.sessions import SessionStatus, read_session_status
from core.kinds.claude.status_line import read_gauges
from core.kinds.gauges import Context, Gauges
from core.kinds.kind import essence
from core.kinds.prompts import PREFIX
from core.plans.prompts import read_verdict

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


TYPED = st.lists(st.text("ab!❯1. é中", min_size=1, max_size=8).filter(str.strip), min_size=1, max_size=3)


@quick
@given(SCREENS, TYPED, st.sampled_from(["", "\x1b[2m a hint\x1b[0m"]))
def test_the_box_is_read_exactly_whatever_an_agent_has_printed_above_it(above, typed, hint):
    box = "❯\xa0" + "\n  ".join(typed) + hint
    screen = read_screen(f"{above}\x07\x1b[0m\n\n\n\n\n{RULE}\n{box}\n{RULE}\n  ⏸ manual mode on")
    assert screen.draft == "\n".join(line.rstrip() for line in typed)
    assert not (screen.has_dialog or screen.is_busy or screen.is_shell or screen.selected)


@quick
@given(SCREENS)
def test_a_dialog_is_never_taken_for_the_box_whatever_an_agent_has_printed_above_it(above):
    screen = read_screen(
        f"{above}\x07\n● Running.\n{RULE}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No".replace("❯\xa0", "❯ ")
    )
    assert (screen.has_dialog, screen.draft, screen.selected) == (True, None, "1. Yes")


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
    gauges = read_gauges(status, 1)
    assert TypeAdapter(Gauges).validate_json(TypeAdapter(Gauges).dump_json(gauges)) == gauges
    assert min(gauges.dollars, *vars(gauges.context or Context(0, 0, 0)).values()) >= 0
    assert all(time.gmtime(limit.resets_at).tm_year < 9999 and limit.percent_used >= 0 for limit in gauges.limits)


@quick
@given(st.integers(1, 99), st.integers(1000, 10**6), ANY_JSON)
def test_a_sound_context_reading_survives_junk_beside_it(percent, used, junk):
    window = {"used_percentage": percent, "current_usage": {"input_tokens": used}, "context_window_size": junk}
    context = read_gauges({"context_window": window, "cost": junk, "rate_limits": junk}, 1).context
    assert context.percent_used == percent
    assert abs(context.tokens_left - used * (100 - percent) / percent) <= 1


@quick
@given(st.sampled_from(["idle", "busy"]), st.integers(0, 10**13), ANY_JSON, st.integers(0, 60))
def test_a_session_file_is_read_whole_or_not_at_all(tmp_path_factory, status, since, junk, lost):
    text = json.dumps({"status": status, "statusUpdatedAt": since, "sessionId": "s", "other": junk})
    folder = tmp_path_factory.getbasetemp()
    (folder / "sessions").mkdir(exist_ok=True)
    (folder / "sessions/1.json").write_text(text[: max(len(text) - lost, 0)])
    read = asyncio.run(read_session_status(LocalHost({}), folder / "projects/api/s.jsonl", 1))
    assert read == (None if lost else SessionStatus(status, since / 1000, "s", is_parked=False))


@quick
@given(st.text(st.characters() | st.just("\ud83d"), max_size=8))
def test_a_hooks_words_survive_but_for_half_a_surrogate_pair(words):
    payload = HookCall("Stop.1.a", 0, json.dumps({"said": f"<{words}>"})).payload()
    assert payload == {"said": re.sub("[\ud800-\udfff]", "?", json.loads(json.dumps(f"<{words}>")))}
    assert HookCall("Stop.1.a", 0, "[" * 5000 + words).payload() == {}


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
        if len(pieces[-1]) >= LONGEST_TEXT // 2 and len(pieces[-1].encode("utf-16-le")) >= 2 * LONGEST_TEXT:
            pieces.append("")
        pieces[-1] += character
    messages = [Message(Chat("telegram", "1"), 0, text=piece) for piece in pieces]
    assert all(map(may_be_cut, messages[:-1]))
    assert join_paste(messages).text == text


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
    assert gist(f"It **works** now.\n\n{markdown}", 24).startswith("It works now.")
