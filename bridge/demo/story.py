"""The demo's project, which has one bug, and what the scripted model does about it."""

import re
import subprocess
from pathlib import Path

from bridge.demo.script import Prompt, Reply, text, tool

PROJECT = "billing-api"
SUGGESTIONS = (
    ("start an agent for billing api", "Claude Code starts, and is given a name"),
    ("tell Alex to explain the project", "its answer comes back"),
    ("tell Alex to run the tests", "it asks permission: type approve, or deny"),
    ("tell Alex to fix the bug", "it asks again, and shows the change"),
    ("status", "or: check context for Alex, show Alex's screen"),
    ("kill Alex", "the agent ends"),
)

_BUG, _FIX = "price - tax", "price + tax"
_FILES = (
    ("README.md", "# billing-api\n\nAdds tax to a price. `sh test.sh` tests it.\n"),
    ("total.sh", f"price=$1\ntax=$2\necho $(({_BUG}))\n"),
    ("test.sh", 'got=$(sh total.sh 100 20)\n[ "$got" = 120 ] && echo PASSED || echo "FAILED: wanted 120, got $got"\n'),
)


def make_project(folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, content in _FILES:
        (folder / name).write_text(content, encoding="utf-8")
    author = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "Add tax to a price")):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def answer(project: Path, prompt: Prompt) -> Reply:
    if prompt.tool_results and not prompt.texts:
        return _after_tool(project, prompt)
    if prompt.tool_results and prompt.tool_results[-1].is_error:
        return _says("Understood. I have left it alone.")
    words = prompt.prompt.lower()
    if re.search(r"\b(fix|repair|correct)", words):
        return Reply([tool("Read", {"file_path": str(project / "total.sh")})])
    if re.search(r"\btest", words):
        return Reply([tool("Bash", {"command": "sh test.sh", "description": "Run the tests"})])
    if re.search(r"\b(explain|describe|summar|project|readme)", words):
        return _says("This project adds tax to a price. The sum is in total.sh, and test.sh has its one test.")
    return _says("My script has no line for that. I can explain the project, run the tests or fix the bug.")


def _after_tool(project: Path, prompt: Prompt) -> Reply:
    result = prompt.tool_results[-1]
    if result.is_error:
        return _says("Understood. I have left it alone.")
    match next(block["name"] for block in prompt.previous_reply if block["type"] == "tool_use"):
        case "Read" if _BUG in result.content:
            change = {"file_path": str(project / "total.sh"), "old_string": _BUG, "new_string": _FIX}
            return Reply([tool("Edit", change)])
        case "Read":
            return _says("There is nothing left to fix.")
        case "Edit":
            return _says("Fixed: the tax was subtracted, and now it is added. Tell me to run the tests.")
        case _ if "PASSED" in result.content:
            return _says("The test passes.")
        case _:
            return _says("The test fails: 100 with 20 tax should be 120, but is 80. Tell me to fix the bug.")


def _says(words: str) -> Reply:
    return Reply([text(f"(scripted) {words}")])
