import asyncio
from pathlib import Path

from bridge.conversation.uploads import save_files
from bridge.messages.chat import Chat
from bridge.messages.message import Message
from core.hosts.local import LocalHost


def test_each_file_of_a_message_is_kept_in_a_folder_of_its_own_and_its_download_is_removed(tmp_path):
    downloads = []

    async def download(file, target):
        downloads.append(target)
        target.write_text(file)
        return target

    message = Message(Chat("telegram", "1"), 0, file="one", more_files=("two",), file_name="photo.jpg", id=7)
    saved = [
        Path(path) for path in asyncio.run(save_files(message, [message], download, LocalHost({}), tmp_path)).saved
    ]
    assert [(path.name, path.read_text()) for path in saved] == [("1-photo.jpg", "one"), ("2-photo.jpg", "two")]
    assert sorted(path.parent for path in saved) == sorted(tmp_path.iterdir())
    assert not any(path.exists() for path in downloads)
