import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.wording.prose import is_question
from bridge.wording.reading_aloud import PART_WORDS, parts
from bridge.wording.summary import closing_question, spoken_answer

FILLING = "\n\n".join(
    f"Step {number} of the import reads one more kind of record from the ledger." for number in range(20)
)
DIAGNOSIS = f"""Great question! Let me break down what I found.

## Root cause

The export makes one query for each invoice, in `src/billing/export.py:41`.

```python
for invoice in invoices:
    lines = db.query(Line).filter_by(invoice_id=invoice.id)
```

| Invoices | Seconds |
|---|---|
| 1,000 | 48 |

{FILLING}

Should I go ahead with batching?"""
AUDIT = f"""I've completed the audit. Here's what I found:

### 1. A live Stripe key is in the repository
{FILLING}

### 2. The search box allows SQL injection
{FILLING}

The key has been public since March. Rotate it today. Want me to fix these?"""
OPTIONS = f"""Sessions are lost at each deploy.

{FILLING}

**Option A: Keep them in Redis**
- Fast, but one more service to run

**Option B: Keep them in Postgres**
- Slower, and already there

I'd recommend Option B. Which do you prefer?"""


@pytest.mark.parametrize(
    ("markdown", "spoken"),
    [
        ("Done.", "Done."),
        ("- [x] Token bucket\n- [ ] Docs\n- ❌ Lint", "Token bucket. Not done: Docs. Not OK: Lint."),
        ("Here are the 2 failing tests:\n- login\n- logout", "The 2 failing tests: login. logout."),
        ("| Risk | What | Where |\n|-|-|-|\n| 🔴 High | A key is public | `a.env` |", "High: A key is public."),
        ("You're absolutely right — the lock is taken twice. Hope this helps!", "The lock is taken twice."),
        ("All three checks passed:\n\n| Step | Result |\n|---|---|\n| lint | ok |", "All three checks passed."),
        ("The old files are gone, the layout is:\n\n```\na/\n  b/\n```", "The old files are gone."),
        ("Give it a run:\n\n```sh\nnpm test\n```", "Give it a run: npm test."),
        (
            "Here's what changed:\n\n- [x] Added `parse(text)`\n- ✅ Fixed ~/app/src/main.py",
            "Added parse. Fixed main.py.",
        ),
        ("Committed as `3f9c2ab`. I reverted 77ab01cd too.", "Committed. I reverted 77ab too."),
        ("Would you like me to:\n1. Fix it\n2. Open an issue", "Would you like me to: Fix it, or Open an issue?"),
        ("Why does it fail? The cache is stale.", "Why does it fail? The cache is stale."),
        ("It reads and/or writes, in dev / staging.", "It reads and/or writes, in dev / staging."),
        ("```sh\nmake\nmake install\n```", "The answer is code, which is in the chat."),
        ("To answer your question: it is cached.", "It is cached."),
        ("## My pick: Option A\n\nI'd take Option A.", "I'd take Option A."),
        ("Thanks for that! That helps a lot. I'll use Postgres.", "I'll use Postgres."),
        ("Thanks!", "Thanks!"),
        ("", ""),
    ],
)
def test_what_is_said_of_a_short_answer(markdown, spoken):
    assert spoken_answer(markdown) == spoken


def test_a_long_answer_gives_its_finding_and_its_question_and_nothing_to_look_at():
    spoken = spoken_answer(DIAGNOSIS)
    assert spoken.startswith("Root cause: The export makes one query for each invoice, in export.py.")
    assert spoken.endswith(". Should I go ahead with batching?")
    assert "db" not in spoken and "48" not in spoken


@pytest.mark.parametrize("warning", ["Do not deploy this before Monday.", "Restart the worker after pulling."])
def test_an_instruction_in_the_middle_of_a_long_answer_is_said(warning):
    filler = "The helper for part {} now lives beside the code that calls it."
    before, after = (" ".join(map(filler.format, range(first, first + 8))) for first in (1, 9))
    assert warning in spoken_answer(f"{before}\n\n{warning}\n\n{after}")


def test_findings_warnings_options_and_advice_are_said_wherever_they_stand():
    assert spoken_answer(AUDIT) == (
        "I've completed the audit. A live Stripe key is in the repository. The search box allows SQL injection. "
        "Rotate it today. Want me to fix these?"
    )
    assert spoken_answer(OPTIONS).endswith(
        "Option A: Keep them in Redis. Option B: Keep them in Postgres. I'd recommend Option B. Which do you prefer?"
    )


@pytest.mark.parametrize(
    "ending",
    [
        *("All 14 tests pass.", "There is a pre-existing test failure.", "**Only the last step needs work.**"),
        *("I had to delete the cache.", "⚠️ The port is open.", "Please confirm whether I should go on."),
    ],
)
def test_how_long_work_came_out_is_said(ending):
    assert spoken_answer(f"{FILLING}\n\n{ending}").endswith(ending.strip("*⚠️ "))


@pytest.mark.parametrize(
    ("ending", "asked"),
    [
        ("**Shall I push it?** 🚀", "Shall I push it?"),
        ("## Ready to merge?", "Ready to merge?"),
        ("- One more thing\nShall I push it?", "Shall I push it?"),
        ("Questions:\n\n1. Keep v1?\n2. **Naming**\n   - Is `tenant` right?", "Keep v1? Is tenant right?"),
        ("Push it now? Or wait for CI? It takes a minute.", "Push it now? Or wait for CI?"),
        ("Which one?\n\n1. Redis\n2. Postgres", "Which one? Redis. Postgres."),
        ("May I run this?\n\n```sh\ndropdb app\ncreatedb app\n```", "May I run this?"),
        ("**Option A** is quick.\n\n**Option B** is safe. Go with B?", "Go with B?"),
        ("```\n" + "x = 1\n" * 9000 + "```\n\nShall I push it?", "Shall I push it?"),
        ("Do you want " + "this and " * 80 + "the very last thing?", "the very last thing?"),
    ],
    ids=range(10),
)
def test_the_closing_question_is_spoken_however_it_is_set(ending, asked):
    spoken = spoken_answer(f"{FILLING}\n\n{ending}")
    assert asked in spoken and len(spoken.split()) < 70


def test_only_a_real_question_at_the_end_is_left_open():
    assert closing_question(DIAGNOSIS, 25) == "Should I go ahead with batching?"
    assert closing_question("Shall I:\n\n- squash\n- rebase", 25) == "Shall I: squash, or rebase?"
    for answer in ("Done. Is there anything else?", f"Why?\n\n{FILLING}", "```\nx = a?\n```", ""):
        assert closing_question(answer, 25) == ""


PIECES = [
    "word ",
    "Two words. ",
    "why? ",
    ":",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "## ",
    "**",
    "`",
    "```",
    "|",
    "(",
    " — ",
    "?",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "long " * 40, "Here's a list:", "Option A: ", "a/b.c", "字"]), max_size=40))
def test_any_answer_fits_and_never_ends_at_a_colon(pieces):
    markdown = "".join(pieces)
    spoken = spoken_answer(markdown)
    assert len(spoken.split()) < 70 and not spoken.endswith(":") and "`" not in spoken
    assert all(len(part.split()) <= PART_WORDS and not part.endswith(":") for part in parts(markdown))
    if "```" not in markdown:
        assert is_question(spoken_answer(f"{markdown}\n\nShall I go on?"))


def test_the_parts_hold_all_but_the_code():
    found = parts(DIAGNOSIS + "\n\n1. Batch them\n2. Cache them")
    whole = " ".join(found)
    assert len(found) > 2 and all(part[-1] in ".?" for part in found)
    assert " ".join(FILLING.split()) in whole
    assert "export.py. The code is in the chat. 1,000. Seconds: 48. Step 0" in whole
    assert whole.endswith("batching? 1: Batch them. 2: Cache them.")


def test_a_whole_sentence_is_said_though_it_introduces_code():
    finding, question = "The export makes one query for each invoice", "Shall I batch them?"
    code = "```\nfor invoice in invoices:\n    load(invoice)\n```"
    assert spoken_answer(f"{finding}:\n\n{code}\n\n{question}") == f"{finding}. {question}"
    assert spoken_answer(f"The old version:\n\n{code}\n\n{question}") == question
