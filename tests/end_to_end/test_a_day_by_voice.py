import re

from bridge.demo.script import Reply, text, tool
from tests.rig.earbuds import Earbuds
from tests.rig.phone import receipt

DIAGNOSIS = """Great question! Let me break down what I found.

The export makes one query for each invoice, in `src/billing/export.py:41`:

```python
for invoice in invoices:
    lines = db.query(Line).filter_by(invoice_id=invoice.id)
```

Should I go ahead with batching?"""
AUDIT = """I've completed the audit. Here's what I found:

### 1. A live Stripe key is in the repository
It was committed with the payment screen in March, and it is still in `config/production.json`. Anyone who can read the
repository can issue refunds with it, and the history keeps it even after the file is changed.

### 2. The search box allows SQL injection
The search term is joined into the query as it was typed. A quote in it breaks the page, and a crafted one can read the
table of customers. The other eleven queries use parameters and are safe.

### 3. Sessions never expire
A token stays valid until its owner signs out, which hardly anyone does on a phone. Thirty days would be usual for an
app of this kind, with a refresh token for those who come back every day.

The key has been public since March. Rotate it today. Want me to fix these?"""
THEMES = {
    "question": "Where should the theme be kept?",
    "header": "Storage",
    "multiSelect": False,
    "options": [
        {"label": "In a cookie", "description": "Works before the page loads"},
        {"label": "In the profile", "description": "Follows the customer between devices"},
    ],
}
# What the model answers to a prompt with these words, and what it says once its tool has run.
WORK = {
    "invoice export": (DIAGNOSIS, None),
    "do it": (
        tool("Bash", {"command": "rm -rf build && touch batched", "description": "Refresh the build"}),
        "Perfect! The export now reads invoices in batches, and takes 2 seconds. Committed as 3f9c2ab.",
    ),
    "dark mode": (tool("AskUserQuestion", {"questions": [THEMES]}), "The dark mode is in, and kept in the profile."),
    "security": (AUDIT, None),
    "rename": (Reply([text("Renaming them.\nAll renamed.")], hold="renaming"), None),
    "old names": ("I left the settings as they were, and added aliases for the new names.", None),
    "run the test": (tool("Bash", {"command": "touch tested", "description": "Test"}), "All 48 tests pass."),
    "so long": ("The browser tests start Chromium for each file.", None),
}


def task_in(prompt):
    return next(words for words in WORK if words in prompt.prompt.lower())


def realistic_answers():
    asked = {}

    def answer(prompt):
        if prompt.texts:
            asked[prompt.session_id] = task_in(prompt)
        first, after_its_tool = WORK[asked[prompt.session_id]]
        if not prompt.texts:
            return after_its_tool
        return Reply([first]) if isinstance(first, dict) else first

    return answer


def test_a_working_day_with_four_agents_needs_no_tap_and_no_glance(rig):
    billing, shop, *_ = map(rig.add_project, ("billing-api", "web-shop", "mobile-app", "data-pipeline"))
    rig.model.reply_with(realistic_answers())
    rig.start(CREWCALL_VOICE_REPLIES="spoken", CREWCALL_PRELOAD_SPEECH="true")
    pat = Earbuds(rig)

    found = pat.say(
        "Start an agent for billing api and have it look at our slow invoice export.", "Alex is ready", "Alex:"
    )
    assert "one query for each invoice" in found and found.endswith("Should I go ahead with batching?")
    request = pat.say("Yes, do it.", receipt("Alex"), "Alex wants")
    assert "delet" in request and "build" in request
    pat.say("Okay, it's fine, approve it.", re.compile(r"Let Alex .*\?"))
    assert not (billing / "batched").exists()
    pat.say("Yes.", "reads invoices in batches")
    assert (billing / "batched").exists()

    question = pat.say("Start an agent for web shop and have it build a dark mode.", "Betty is ready", "Betty asks")
    assert "In a cookie" in question and "In the profile" in question
    pat.say("The second one.", "The dark mode is in")
    assert '="In the profile"' in rig.model.prompts[-1].tool_results[-1].content

    audit = pat.say("Start an agent for mobile app and have it audit the security.", "Cleo is ready", "Cleo:")
    assert "Rotate it today" in audit and audit.endswith("Want me to fix these?")
    part = pat.say("Read me the whole thing.", "Cleo, part 1")
    assert "can issue refunds" in part and "can issue refunds" not in audit
    assert pat.say("Read on.", "Cleo, part 2").endswith("Want me to fix these? That's the end.")

    pat.say("Start an agent for data pipeline and have it rename the settings.", "Dexter is ready")
    rig.expect_prompt("ename the settings")
    pat.say(
        "Actually, stop Dexter and have him keep the old names instead.", "Dexter is interrupted", "left the settings"
    )
    status = pat.say("What's going on?", "Cleo")
    assert "Want me to fix these?" in status

    pat.say("Trust Betty for an hour.", re.compile(r"Allow Betty's requests until .*\?"))
    pat.say("Yes.", "Betty")
    pat.say("Tell the one on the dark mode to run the tests.", "All 48 tests pass")
    assert (shop / "tested").exists()
    pat.say("Why did that take so long?", receipt("Betty"), "start Chromium")

    pat.say("Kill Alex.", "Kill Alex?")
    pat.say("No, leave it.", "nothing done")
    assert len(rig.panes()) == 4 and not rig.telegram.taps
    assert [task_in(prompt) for prompt in rig.model.prompts if prompt.texts] == list(WORK)
