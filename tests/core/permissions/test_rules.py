import subprocess
from pathlib import PurePath

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.kinds.claude.requests import read_ask
from core.permissions.rules import Allowance, Covers, allowance_like
from tests.core.permissions.test_hazards import SETTINGS_FOR, WARNED, lines

FOLDER = PurePath("/home/pat/shop")
NPM_TEST, EVERYTHING = Allowance(Covers.COMMAND, ("npm", "test")), Allowance(Covers.EVERYTHING)


def ask(tool="Bash", **given):
    return read_ask({"tool_name": tool, "tool_input": given})


@pytest.mark.parametrize(
    "command",
    [
        "npm test",
        " npm  test\n",
        "npm test -- -t 'a; b' \"c && d\" e\\;",
        "'npm' test 2>&1",
        "npm test >/dev/null 2>&1",
    ],
)
def test_a_rule_allows_its_command_with_any_words_after_it(command):
    assert NPM_TEST.allows(ask(command=command), FOLDER)


@pytest.mark.parametrize(
    "command",
    [
        *("npm", "npm tests", "npm run test", "'npm test'", "./npm test", "NODE_OPTIONS=-r./a npm test", "npm\ntest"),
        *("npm test > log", "npm test < in", "npm test 2>&1 | tail", "npm test &", "npm test $MORE", "npm test {a,b}"),
        *("npm test\n\\touch x", "npm test <<-E\n\t$(touch x)\n\tE", "npm test >/dev/null2", "npm test .env"),
        *("npm test\rtouch x", "npm test '\x1b[8m'", "npm test " + "a" * 20_000, "npm test " + "a 'b' " * 3000 + ";"),
    ],
    ids=lambda command: command[:30],
)
def test_a_rule_allows_nothing_else(command):
    assert not NPM_TEST.allows(ask(command=command), FOLDER)


PIECES = [
    *(" ", " ", " -q", " 'a; b'", ' "a && b"', " \\;", " 2>&1", " >/dev/null", "'", '"', "\\", "#", "$", "`", ")"),
    *("other", ";other", " && other", " | other", " & other", "\nother", "\n\\other", "\\\n", "$(other)", "`other`"),
    *(" <(other)", "${a:-$(other)}", " <<-E\n\t$(other)\n\tE", " <<E\n`other`\nE", " >file", " >&file"),
]


@settings(max_examples=600, derandomize=True, database=None, deadline=None)
@given(rest=st.lists(st.sampled_from(PIECES), max_size=4), setting=st.sampled_from(["{}"] * 40 + SETTINGS_FOR))
@example(rest=[" 'a; b'"], setting="{}")
def test_whatever_a_rule_allows_is_that_one_command_to_bash(tmp_path_factory, rest, setting):
    command = setting.format(part := "npm test" + "".join(rest), quoted=repr(part))
    if not NPM_TEST.allows(ask(command=command), FOLDER):
        return
    folder = tmp_path_factory.mktemp("bash")
    # With no PATH, bash hands every program that it would run to this function.
    spy = 'PATH=/nowhere; exec 9>&1; command_not_found_handle() { echo "$1 $2" >&9; }; eval "$1"; wait'
    ran = subprocess.run(["bash", "-c", spy, "-", command], cwd=folder, input=b"", capture_output=True, timeout=20)
    assert (ran.stdout, list(folder.iterdir())) == (b"npm test\n", [])


def test_trust_allows_nothing_that_earns_a_warning_and_no_plan_or_question():
    commands = [command for text in WARNED.values() for command in lines(text)]
    commands += ["npm test\n\\rm x", "cat <<-E\n\t$(rm x)\n\tE"]
    assert [command for command in commands if EVERYTHING.allows(ask(command=command), FOLDER)] == []
    assert EVERYTHING.allows(ask(command="npm ci && npm test"), FOLDER)
    assert not EVERYTHING.allows(ask("ExitPlanMode", plan="Do it."), FOLDER)
    assert not EVERYTHING.allows(ask("AskUserQuestion", questions=[{"question": "Which?"}]), FOLDER)


def test_a_kind_of_request_covers_its_like_and_no_other():
    edit, page = ask("Edit", file_path=f"{FOLDER}/a.py"), ask("WebFetch", url="http://localhost/")
    kinds = [edit, page, ask("mcp__github__get_issue"), ask("mcp__github__add_comment"), ask(command="make lint")]
    for one in kinds:
        assert [other for other in kinds if allowance_like(one).allows(other, FOLDER)] == [one]
    assert not allowance_like(edit).allows(ask("Write", file_path="/etc/hosts"), FOLDER)
    assert allowance_like(ask(command="make && make install")) is None
