import asyncio

import pytest

from bridge.wording.requests import particulars, spoken_action
from core.hosts.local import LocalHost
from core.kinds.claude.requests import read_ask, with_diff


def request(tool, **tool_input):
    return read_ask(asyncio.run(with_diff(LocalHost({}), {"tool_name": tool, "tool_input": tool_input})))


def test_nothing_in_a_command_can_be_hidden():
    asked = request("Bash", command="ls \x1b[8m; rm x\u202e\r", description="List", dangerouslyDisableSandbox=True)
    assert particulars(asked) == "ls \\x1b[8m; rm x\\u202e\\r\n# dangerouslyDisableSandbox: True"


@pytest.mark.parametrize(
    ("command", "spoken"),
    [
        ("npm test", "run “npm test”"),
        ("a b c d e f g h i j; rm -rf ~", "run a command that starts “a b c d e f g h i j…”"),
    ],
)
def test_a_spoken_approval_says_when_it_names_only_the_start(command, spoken):
    assert spoken_action(request("Bash", command=command)) == spoken


def test_an_unknown_tool_shows_all_its_input():
    shown = particulars(request("mcp__db__query", sql="DROP TABLE users"))
    assert shown == 'mcp__db__query {\n "sql": "DROP TABLE users"\n}'


def test_overwriting_a_long_file_shows_what_is_lost(tmp_path):
    lines = [f"line {number}\n" for number in range(5000)]
    (tmp_path / "big").write_text("".join(lines))
    shown = particulars(request("Write", file_path=str(tmp_path / "big"), content="".join(lines[:2500] + lines[2501:])))
    assert [line for line in shown.splitlines() if line[0] in "+-"] == ["-line 2500"]
