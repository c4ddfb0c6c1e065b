import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from bridge.conversation.uploads import safe_name


def photo(colour):
    image = io.BytesIO()
    Image.new("RGB", (40, 40), colour).save(image, "JPEG")
    return image.getvalue()


def attached(prompt):
    return [Path(path) for path in re.findall(r"^(.*) \(attached\)", prompt.prompt, re.MULTILINE)]


def test_an_album_is_one_prompt_and_its_files_can_be_read_without_asking(rig):
    phone = rig.phone
    rig.agent()
    rig.agent("zephyr")
    album = [photo(colour) for colour in ("red", "green", "blue")]
    for content, caption in zip(album, ("", "tell Betty to match these", ""), strict=True):
        phone.send_photo(content, caption=caption, media_group_id="album")
    answer = phone.expect("Betty: Scripted reply: match these")
    (prompt,) = rig.model.prompts
    assert [path.read_bytes() for path in attached(prompt)] == album
    assert rig.git(rig.projects / "zephyr", "status", "--porcelain") == ""

    phone.send_document(b"a log line", caption="kill Alex", reply_to=answer, file_name="../../$(boom) é.log")
    (document,) = attached(rig.expect_prompt("kill Alex"))
    assert (document.name, document.parents[1]) == ("boom_e.log", rig.home / "uploads")
    phone.ask(
        f"tell Betty MOCK_TOOL Read {json.dumps({'file_path': str(document)})}", re.compile("finished.*a log line")
    )

    phone.catch_up()
    phone.send_photo(photo("black"))
    phone.expect("Betty: Scripted reply")
    assert [path.read_bytes() for path in attached(rig.model.prompts[-1])] == [photo("black")]
    phone.ask("projects", "2 projects")
    phone.send_photo(photo("white"))
    phone.tap(phone.expect("I have 1 file. Send it to Betty?"), "Send to Alex")
    phone.expect("Alex: Scripted reply")
    assert [path.read_bytes() for path in attached(rig.model.prompts[-1])] == [photo("white")]
    phone.send_document(b"big", file_size=21 * 1024 * 1024)
    phone.expect("over 20 MB")


def test_fetch_brings_a_project_file_and_nothing_outside_it(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    (rig.projects / "secret.txt").write_text("private")
    (project / "link.txt").symlink_to(rig.projects / "secret.txt")
    (project / "up").symlink_to(rig.projects)
    (project / "loop").symlink_to("loop")
    (project / "sly").symlink_to("loop/../link.txt")
    for folder in ("a", "b"):
        (project / folder).mkdir()
        (project / folder / "notes.txt").write_text(folder)
    rig.agent()

    sent = phone.ask("send me Alex's README.md", "Alex's README.md")
    assert (sent.file_name, sent.file) == ("README.md", b"# billing-api\n")
    assert phone.ask("/fetch Alex read me dot md", "Alex's README.md").file == sent.file
    phone.tap(phone.ask("/fetch Alex notes.txt", "2 files fit"), "b/notes.txt")
    assert phone.expect("Alex's notes.txt").file == b"b"
    for path in (
        "../secret.txt",
        "link.txt",
        "link",
        "sly",
        "up/secret.txt",
        rig.projects / "secret.txt",
        ".git/config",
    ):
        phone.ask(f"/fetch Alex {path}", "outside the project")
    phone.ask("/fetch Alex missing.txt", "no such file")
    assert not any(message.file == b"private" for message in phone.messages)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("", "file"),
        ("..", "file"),
        (".env", "file.env"),
        ("-rf x.tar.gz", "rf_x.tar.gz"),
        ("C:\\a\\报告.pdf", "file.pdf"),
    ],
)
def test_a_name_is_made_safe(name, safe):
    assert safe_name(name) == safe
