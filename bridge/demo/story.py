"""The demo's project, which has one bug, and what the scripted model does about it."""

import re
import subprocess
from pathlib import Path

from bridge.demo.script import Prompt, Reply, text, tool

PROJECT = "billing-api"
SUGGESTIONS = (
    ("start an agent for billing api in a worktree", "Claude Code starts, as Alex"),
    ("tell Alex to get the tests passing", "it asks to run them"),
    ("approve", "the test fails, and it offers a fix"),
    ("yes, fix it", "a follow-up needs no name"),
    ("approve", "it makes the edit that it showed"),
    ("what has Alex changed", "a review, from git"),
    ("merge Alex's work", "crewcall says what it would do"),
    ("yes", "it runs the test, and merges"),
    ("kill Alex", "the agent ends"),
)

_BUG, _FIX = "price - tax", "price + tax"
_TEST = """\
#!/bin/sh
got=$(sh total.sh 100 20)
[ "$got" = 120 ] || { echo "FAILED: wanted 120, got $got"; exit 1; }
echo PASSED
"""
_FILES = (
    ("README.md", "# billing-api\n\nAdds tax to a price. `./test.sh` tests it.\n"),
    ("total.sh", f"price=$1\ntax=$2\necho $(({_BUG}))\n"),
    ("test.sh", _TEST),
)
_OFFER = "Shall I fix it?"


def make_project(folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, content in _FILES:
        (folder / name).write_text(content, encoding="utf-8")
    # Only a test script that can be run is proposed as the check.
    (folder / "test.sh").chmod(0o755)
    for arguments in (
        ("init", "--initial-branch", "main"),
        ("config", "user.name", "Demo"),
        ("config", "user.email", "demo@example.com"),
        ("add", "."),
        ("commit", "-m", "Add tax to a price"),
    ):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def answer(prompt: Prompt) -> Reply:
    """Paths are relative, since the agent may be in the project or in a worktree of it."""
    if prompt.tool_results and not prompt.texts:
        return _after_tool(prompt)
    words = prompt.prompt.lower()
    is_offered = any(_OFFER in block.get("text", "") for block in prompt.previous_reply)
    if (prompt.tool_results and prompt.tool_results[-1].is_error) or re.match(r"(no|don't)\b", words):
        return _says("Understood. I have left it alone.")
    if re.search(r"\b(fix|repair|correct)", words) or (is_offered and re.match(r"(y|ok|sure|go|do|please)", words)):
        return Reply([tool("Read", {"file_path": "total.sh"})])
    if re.search(r"\btest", words):
        return Reply([tool("Bash", {"command": "./test.sh", "description": "Run the tests"})])
    if re.search(r"\b(explain|describe|summar|project|readme)", words):
        return _says("This project adds tax to a price. The sum is in total.sh, and test.sh has its one test.")
    return _says("My script has no line for that. I can explain the project, run the tests or fix the bug.")


def _after_tool(prompt: Prompt) -> Reply:
    result = prompt.tool_results[-1]
    match next(block["name"] for block in prompt.previous_reply if block["type"] == "tool_use"):
        case "Bash" if "FAILED" in result.content:
            return _says(f"The test fails: 100 with 20 tax should be 120, but is 80. {_OFFER}")
        case _ if result.is_error:
            return _says("Understood. I have left it alone.")
        case "Read" if _BUG in result.content:
            return Reply([tool("Edit", {"file_path": "total.sh", "old_string": _BUG, "new_string": _FIX})])
        case "Read":
            return _says("There is nothing left to fix.")
        case "Edit":
            return _says("Fixed: the tax was subtracted, and now it is added.")
        case _:
            return _says("The test passes.")


def _says(words: str) -> Reply:
    return Reply([text(f"(scripted) {words}")])
