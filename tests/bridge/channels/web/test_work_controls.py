"""Review, landing, undo, history, the queue and attached files in Chromium. The test plays the agents."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.rig.dashboard import DEVICES, Person
from tests.rig.forge import SITE, Forge
from tests.rig.web import chromium
from tests.rig.web_workshop import web_workshop

MARKUP = "<img src=x onerror=alert(1)>"
PASTE_A_FILE = """(box, name) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File(["1"], name));
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def review_and_check(shop, person, alex):
    sheet, preview = person.sheet, person.sheet.get_by_role("region", name="What this will do")
    shop.do(shop.turn, alex, f"echo '{MARKUP}' > a.txt; echo KEY=1 > .env; echo > '{MARKUP}'")
    shop.do(shop.set_check, "while [ -e ~/hold ]; do sleep 0.1; done; test ! -e .env || { echo 'FAIL: .env'; exit 1; }")
    person.press(person.card("Alex"), "Review Alex")
    expect(sheet.get_by_role("group", name="Changes to a.txt").locator(".added")).to_have_text(f"+{MARKUP}")
    expect(sheet).not_to_contain_text("KEY=1")
    person.press(sheet.locator("summary", has_text=".env"))
    expect(sheet).to_contain_text("+KEY=1")
    assert not sheet.locator("img").count() and person.fits_the_screen()

    (hold := shop.folder / "hold").touch()
    person.press(sheet, "Check")
    expect(preview).to_contain_text(re.compile(r"Run this check on Alex's work\?.*test ! -e .env"))
    person.press(preview, "Yes, run it")
    person.press(sheet, "Cancel")
    expect(sheet).to_contain_text("Cancelled the check of Alex's work.")
    hold.unlink()
    person.press(sheet, "Check")
    person.press(preview, "Yes, run it")
    expect(sheet).to_contain_text(re.compile("The check fails.*FAIL: .env"))
    person.press(sheet.locator("summary", has_text="Earlier"))
    expect(sheet.get_by_text("Cancelled the check")).to_be_visible()


def undo_and_land(shop, person, alex, forge):
    sheet, preview = person.sheet, person.sheet.get_by_role("region", name="What this will do")
    shop.do(shop.turn, alex, "echo wrong > d.txt")
    person.press(sheet, "Undo")
    person.press(preview, "Yes, undo")
    expect(sheet).to_contain_text("Undone: d.txt")
    assert not (alex.folder / "d.txt").exists()

    shop.do(shop.turn, alex, "echo wrong > b.txt; echo wrong > c.txt")
    shop.sh("echo mine > c.txt", alex.folder)
    person.press(sheet, "Undo")
    expect(preview).to_contain_text("but leave c.txt")
    person.press(preview, "Overwrite…")
    person.press(preview, "Yes, overwrite")
    expect(sheet).to_contain_text("Undone: b.txt and c.txt are as before Alex's turn.")
    assert shop.sh("cat b.txt; test ! -e c.txt", alex.folder) == "one"

    person.press(sheet, "Merge")
    expect(preview).to_contain_text("though .env may hold secrets")
    shop.sh("rm .env", alex.folder)
    person.press(preview, "Yes, merge")
    expect(preview).to_contain_text(re.compile("nothing was done.*Merge Alex's 2 uncommitted files into main"))
    person.press(preview, "No")
    expect(sheet.locator("summary", has_text=".env")).to_be_hidden()

    person.press(sheet, "Pull request")
    person.press_twice(preview, "Yes, push")
    expect(sheet.get_by_role("link")).to_have_attribute("href", f"{SITE}/pull/1")
    assert len(forge.pulls) == 1 and shop.sh("git log --format=%s") == "Begin"


def queue_and_cancel(shop, person):
    page, sheet, card = person.page, person.sheet, person.card("Alex")
    person.press(sheet, "Hand it to Alex")
    expect(sheet.get_by_role("button", name="Hand it to Alex")).to_be_hidden()
    person.press(sheet, "Close")

    with page.expect_file_chooser() as chooser:
        person.press(card, "Attach a file for Alex")
    chooser.value.set_files(
        [{"name": name, "mimeType": "text/plain", "buffer": b"1"} for name in ("no.log", "yes.log")]
    )
    card.get_by_role("textbox").evaluate(PASTE_A_FILE, "pasted.png")
    person.press(card, "Remove no.log")
    person.send(card, "Read this") if person.device != "phone" else person.press(card, "Send: Message Alex")
    expect(card.get_by_role("button", name="Remove yes.log")).to_be_hidden()
    handed, attached = (item["text"] for item in shop.api.read("/queue"))
    assert "FAIL: .env" in handed and re.fullmatch(
        r"(Read this\n\n)?\S+/yes.log \(attached\)\s+\S+/pasted.png \(attached\)", attached
    )

    person.press(page.get_by_role("navigation"), "Queue")
    person.press(sheet.get_by_role("article").first.locator("summary"))
    expect(sheet.get_by_text("FAIL: .env")).to_be_visible()
    for left, answer in ((2, "No"), (1, "Yes"), (0, "Yes")):
        person.press(sheet.get_by_role("article").first, "Cancel")
        person.confirm("For Alex", answer)
        expect(sheet.get_by_role("article")).to_have_count(left)
    expect(sheet).to_contain_text("Taken back: Alex won't get")
    person.press(sheet, "Close")


def merge_after_its_end(shop, person, alex):
    sheet, work = person.sheet, person.page.get_by_role("navigation").get_by_role("button", name="Work")
    shop.do(shop.crew.agents.turns.add_from_hook, alex, "user", "fix the login", alex.since)
    shop.do(shop.end, alex)
    person.press(work)
    expect(sheet.get_by_role("article", name="Alex")).to_contain_text(re.compile("Not merged.*1 commit"))
    person.press(sheet, "Review")
    person.press(sheet, "Merge")
    person.press(sheet, "Yes, merge")
    expect(sheet).to_contain_text("Merged Alex's work into main. The check passed.")
    assert shop.sh("git log --format=%s; cat a.txt").split("\n") == ["Fix the login", "Begin", MARKUP]
    person.press(sheet, "Close")
    person.press(work)
    expect(sheet.get_by_text("Nothing is waiting to be merged")).to_be_visible()
    person.choose_tab("History")
    expect(sheet.get_by_role("article", name="Alex")).to_contain_text("Merged")
    assert person.fits_the_screen()


@pytest.mark.parametrize("device", DEVICES)
def test_work_from_review_to_merge(tmp_path, device):
    with web_workshop(tmp_path.resolve()) as shop, closing(Forge(shop.bare)) as forge, chromium() as browser:
        shop.sh(f"git remote set-url origin {SITE}.git; git remote set-url --push origin {shop.bare}")
        shop.environment |= forge.log_in(shop.folder)
        alex, person = shop.do(shop.agent, worktree=True), Person(browser, shop, device, is_hasty=True)
        review_and_check(shop, person, alex)
        undo_and_land(shop, person, alex, forge)
        queue_and_cancel(shop, person)
        merge_after_its_end(shop, person, alex)
        assert not person.faults
