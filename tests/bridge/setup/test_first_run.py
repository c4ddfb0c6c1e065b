import io
import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress

import pytest
import segno

from tests.rig.phone import Phone
from tests.rig.rig import CREWCALL, USER_ID
from tests.rig.waiting import wait_for

NEWCOMER = {"TELEGRAM_BOT_TOKEN": None, "TELEGRAM_ALLOWED_USERS": None, "CREWCALL_PROJECT_ROOTS": None}
LINK = r"https://t\.me/crew_test_bot\?start=([\w-]+)\s"


class Terminal:
    """crewcall on a real pseudo-terminal. The rig ends it if the test does not."""

    def __init__(self, rig, subcommand):
        self.shown, self._seen = "", 0
        self.ours, self.theirs = pty.openpty()
        os.set_blocking(self.ours, False)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        self._process = rig.service = subprocess.Popen(
            [CREWCALL, subcommand], cwd=rig.cwd, env=rig.environment(**NEWCOMER), start_new_session=True, **streams
        )

    def expect(self, pattern):
        def found():
            with suppress(BlockingIOError):
                self.shown += os.read(self.ours, 65536).decode(errors="replace")
            return re.compile(pattern).search(self.shown, self._seen)

        match = wait_for(found, lambda: f"{pattern!r} in:\n{self.shown}", 60)
        self._seen = match.end()
        return match

    def answer(self, question, text):
        self.expect(question)
        if question in ("Bot token", "you>"):
            wait_for(lambda: not termios.tcgetattr(self.theirs)[3] & termios.ECHO, "the prompt to take the keyboard")
        os.write(self.ours, text.encode())

    def finish(self):
        return self._process.wait(timeout=30)


@pytest.fixture
def terminal(rig):
    opened = []

    def open_terminal(subcommand):
        opened.append(Terminal(rig, subcommand))
        return opened[-1]

    yield open_terminal
    for one in opened:
        os.close(one.ours)
        os.close(one.theirs)


def test_a_newcomer_gives_a_token_picks_projects_and_pairs_a_phone(rig, terminal):
    (rig.folder / "home" / "code" / "other" / ".git").mkdir(parents=True)
    rig.cwd = rig.add_project("billing-api")
    rig.home.mkdir()
    (rig.home / ".env").write_text("# mine\nCREWCALL_MAX_AGENTS=3\n")
    desk = terminal("run")
    desk.answer("Bot token", "my bot\n")
    desk.expect("not a bot token")
    desk.answer("Bot token", "1:mistaken\n")
    desk.expect("refused")
    desk.answer("Bot token", f"Use this token to access the HTTP API: {rig.telegram.token}\n")
    desk.answer("Add which", "7\n")
    desk.answer("numbers from 1 to 2", "1\n")
    desk.expect("▀")
    code = desk.expect(LINK)[1]
    assert (rig.home / ".env").read_text().split("\n") == [
        "# mine",
        "CREWCALL_MAX_AGENTS=3",
        f"TELEGRAM_BOT_TOKEN={rig.telegram.token}",
        "",
    ]
    assert (rig.home / ".env").stat().st_mode & 0o777 == 0o600

    guesser, latecomer = Phone(rig.telegram, 1), Phone(rig.telegram, 2)
    guesser.say(f"/start {code[::-1]}")
    rig.phone.say(f"/start {code}")
    latecomer.say(f"/start {code}")
    latecomer.say("projects")
    assert "other" not in rig.phone.ask("projects", re.compile("billing.api")).text
    assert not guesser.messages + latecomer.messages

    second_code = re.search(LINK, rig.cli("pair", **NEWCOMER).stdout)[1]
    latecomer.say(f"/start {second_code}")
    latecomer.ask("projects", re.compile("billing.api"))
    assert rig.cli("pair", "--remove", "2", **NEWCOMER).returncode == 0
    assert rig.cli("pair", "--list", **NEWCOMER).stdout == f"{USER_ID}\tpaired\n"

    desk.answer("you>", "\x04")
    assert desk.finish() == 0
    assert rig.telegram.token not in desk.shown
    log = (rig.home / "crewcall.log").read_text()
    assert not [secret for secret in (code, second_code, rig.telegram.token) if secret in log]


def test_a_skip_is_remembered_and_pair_connects_a_bot_later(rig, terminal):
    first = terminal("run")
    first.answer("Bot token", "\n")
    first.answer("you>", "\x04")
    assert first.finish() == 0

    second = terminal("run")
    second.answer("you>", "\x04")
    assert second.finish() == 0
    assert "Bot token" not in second.shown

    pairing = terminal("pair")
    pairing.answer("Bot token", f"{rig.telegram.token}\n")
    code = pairing.expect(LINK)[1]
    assert pairing.finish() == 0
    rig.phone.say(f"/start {code}")
    rig.start(**NEWCOMER)
    wait_for(lambda: rig.phone.messages, "a greeting")
    assert code not in rig.log


def test_in_80_by_24_with_no_hub_and_no_claude_code_the_whole_code_stays_in_view(rig):
    rig.cwd = rig.add_project("billing-api")
    cache = rig.folder / "cache"
    no_hub = {"HF_ENDPOINT": rig.telegram.url, "HF_HUB_OFFLINE": None, "HF_HOME": cache, "XDG_CACHE_HOME": cache}
    variables = rig.environment(**NEWCOMER, **no_hub, CREWCALL_PRELOAD_SPEECH="true", CREWCALL_HTTP="true")
    variables |= {"CREWCALL_CLAUDE_COMMAND": "not-installed", "CREWCALL_PORT": "0"}
    command = ("env", *(f"{name}={value}" for name, value in variables.items()), CREWCALL, "run")
    # tmux's status line takes a row.
    pane = rig.tmux("new-session", "-dP", "-F", "#{pane_id}", "-x", 80, "-y", 23, "-c", rig.cwd, *command)

    def shown(words):
        return wait_for(lambda: words in (screen := rig.screen(pane)) and screen, lambda: rig.screen(pane), 60)

    assert "Claude Code is not installed" in shown("Bot token")
    rig.tmux("send-keys", "-t", pane, rig.telegram.token, "Enter")
    shown("Add which?")
    rig.press(pane, "Enter")
    shown("The speech model did not load")
    # The prompt is drawn again below each line that is printed.
    screen = wait_for(lambda: (now := rig.screen(pane)).endswith("you>") and now, lambda: rig.screen(pane))
    link = re.search(LINK, screen)[0].strip()
    segno.make(link, error="L", micro=False).terminal(drawing := io.StringIO(), border=2, compact=True)
    rows = drawing.getvalue().splitlines()
    assert "\n".join(rows) in "\n".join(line.ljust(80)[: len(rows[0])] for line in screen.splitlines()), screen
    assert "Claude Code is not installed" in screen


def test_the_hubs_retries_stay_off_the_prompt(rig):
    retrying = (
        "import logging, pathlib, zoneinfo; from bridge import logs, redaction; "
        "logs.start_logging(pathlib.Path(), redaction.Redactor([]), zoneinfo.ZoneInfo('UTC'), quiet=True); "
        "import core.hub; core.hub.cached('a/b', 'c'); "
        "from huggingface_hub.utils import http_backoff, tqdm; list(tqdm([1]))\n"
        "try: http_backoff('GET', 'http://127.0.0.1:1', max_retries=1, base_wait_time=0)\n"
        "except Exception: pass"
    )
    done = subprocess.run(
        [sys.executable, "-c", retrying], cwd=rig.cwd, env=rig.environment(HF_HUB_OFFLINE=None), capture_output=True
    )
    assert done.stderr == b"" and "Retrying" in (rig.cwd / "crewcall.log").read_text()
