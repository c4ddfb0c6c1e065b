from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.plans.files.plan_file import PlanUnreadable
from core.plans.files.reading import read_plan, tick

SAMPLES = sorted((Path(__file__).parent / "samples").iterdir())
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "indented": lambda text: "".join(f"    {line}" for line in text.splitlines(keepends=True)).encode(),
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_plan_is_read_and_ticked_alike_however_it_was_saved(path, saving):
    save, content = SAVINGS[saving], path.read_bytes()
    tasks = read_plan(content, path.name).tasks
    assert read_plan(save(content.decode()), path.name).tasks == tasks
    ticked = tick(content, path.name, tasks[-1].key)
    assert ticked != content
    assert tick(save(content.decode()), path.name, tasks[-1].key) == save(ticked.decode())


@pytest.mark.parametrize(
    ("typed", "ticked"),
    [
        ("* [ ] b", "* [x] b"),
        ("-[] b", "-[x] b"),
        ("- [  ]b", "- [x]b"),
        ("[ ] b", "[x] b"),
        ("2) [~] b", "2) [x] b"),
        ("•\t[\xa0]\xa0b", "•\t[x]\xa0b"),
        ("\\- \\[ \\] b", "\\- \\[x\\] b"),
        ("- ☐ b", "- ☑ b"),
        ("> - - [ ] b", "> - - [x] b"),
        ("\ufeff- [\u200b ] b", "\ufeff- [\u200bx] b"),
        ("\x1b[31m- [ ] b\x1b[0m", "\x1b[31m- [x] b\x1b[0m"),
        ("<!-- [ ] --> - [ ] b <!-- c -->", "<!-- [ ] --> - [x] b <!-- c -->"),
        ("<details>\n- [ ] b\n</details>", "<details>\n- [x] b\n</details>"),
        ("### [ ] b", "### [x] b"),
    ],
)
def test_a_box_is_taken_however_it_was_typed(typed, ticked):
    content = f"# Plan\n{typed}\n".encode()
    (task,) = read_plan(content, "PLAN.md").tasks
    assert (task.title, task.done) == ("b", False)
    assert tick(content, "PLAN.md", task.key).decode() == f"# Plan\n{ticked}\n"


@pytest.mark.parametrize(
    "stray",
    [
        "- T2 b",
        "- b",
        "\nT2 b",
        "- [o] b",
        "- ( ) b",
        "- [ b",
        "- [ ]",
        "Then - [ ] b",
        "| [ ] | b |",
        "  - [ ] a step",
        "- [ ] T2 b - [ ] T3 c",
        "- [ ] ~~T2 b~~",
        "```\n- [ ] T2 b",
        "<!--\n- [ ] T2 b",
        "## More\n\n    - [ ] T2 b",
        "#### Task 1.2: b",
    ],
)
def test_what_looks_like_a_task_and_is_not_taken_is_named(stray):
    text = f"- [ ] T1 a\n{stray}"
    (warning,) = read_plan(text.encode(), "PLAN.md").warnings
    assert warning.startswith(f"Line {len(text.splitlines())} ")


@pytest.mark.parametrize(
    "other",
    [
        "~~~\n- [ ] b\n~~~",
        "  ```\n  - [ ] b\n  ```",
        "<!--\n\n- [ ] b\n-->",
        "  - [x](http://a)",
        "\nUse `- [ ]` or `<!--`",
    ],
)
def test_code_comments_and_links_are_not_tasks(other):
    plan = read_plan(f"- [ ] a\n{other}\n- [ ] c\n".encode(), "PLAN.md")
    assert ([task.title for task in plan.tasks], plan.warnings) == (["a", "c"], ())


@pytest.mark.parametrize(("opener", "later"), [("```", "```\nc\n```"), ("<!--", "<!-- c -->")])
def test_a_task_swallowed_up_to_a_later_block_is_named(opener, later):
    (warning,) = read_plan(f"- [ ] a\n{opener}\n- [ ] b\n{later}\n".encode(), "PLAN.md").warnings
    assert warning.startswith("Line 3 ")


def test_a_parent_is_ticked_with_its_last_child():
    content = tick(b"- [-] 1. a\n  - [ ] 1.1 b\n  - [ ]* 1.2 c\n", "tasks.md", "1.2")
    assert content == b"- [-] 1. a\n  - [ ] 1.1 b\n  - [x]* 1.2 c\n"
    assert tick(content, "tasks.md", "1.1") == b"- [x] 1. a\n  - [x] 1.1 b\n  - [x]* 1.2 c\n"


def test_task_master_has_only_the_tasks_own_status_changed():
    content = b'```json\n{"tasks": [{"id": 1, "subtasks": [{"status": "a"}], "status":"a"}, /* b */ {"id": 2},]}\n```'
    assert tick(content, "tasks.json", "1") == content.replace(b'"status":"a"', b'"status":"done"')
    assert tick(content, "tasks.json", "2") == content.replace(b'{"id": 2', b'{"status": "done","id": 2')


def test_a_key_survives_a_task_added_above_and_a_lost_key_is_refused():
    key = read_plan(b"- [ ] b\n", "PLAN.md").tasks[0].key
    assert tick(b"- [ ] a\n- [ ] b\n", "PLAN.md", key) == b"- [ ] a\n- [x] b\n"
    with pytest.raises(PlanUnreadable, match="no longer"):
        tick(b"- [ ] a\n", "PLAN.md", key)


PIECES = [
    *(
        b"\n",
        b"\r",
        b"\n- [ ] ",
        b"\n  - [x] ",
        b"\n```",
        b"<!--",
        b"-->",
        b"\n## ",
        b"\n---\n",
        b"    ",
        b"\0",
        b"\xff",
    ),
    *(b"T1 ", b"1. ", b"1.1 ", b"[P]", b"(depends on ", b")", b"| Deps: ", b'"', b"{", b"]", b",", b"\\ud800", b"null"),
]
noise = st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=8).map(b"".join)


@st.composite
def damaged_samples(draw):
    content = draw(st.sampled_from(SAMPLES)).read_bytes()
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(content)))
        content = content[:place] + draw(noise) + content[place + draw(st.integers(0, 6)) :]
    return content


@seeded
@given(st.binary() | noise | damaged_samples(), st.sampled_from(["PLAN.md", "tasks.md", ""]), st.integers(0, 9))
def test_any_bytes_give_a_plan_whose_tasks_can_be_ticked_or_a_refusal(content, name, choice):
    try:
        tasks = read_plan(content, name).tasks
    except PlanUnreadable:
        return
    keys = {task.key for task in tasks}
    assert len(keys) == len(tasks)
    assert all(set(task.depends_on) <= keys - {task.key} for task in tasks)
    key = tasks[choice % len(tasks)].key
    ticked = tick(content, name, key)
    after = [(task.key, task.done) for task in read_plan(ticked, name).tasks]
    assert after == [(task.key, task.done or task.key == key) for task in tasks]
    assert tick(ticked, name, key) == ticked
