import asyncio
from pathlib import Path

from bridge.conversation.uploads import save_files
from bridge.messages.chat import Chat
from bridge.messages.message import Message
from core.hosts.local import LocalHost


class DistantHost(LocalHost):
    """Its files are not where their paths say on this machine."""

    def __init__(self, root):
        super().__init__({})
        self.root = root

    async def make_folder(self, path, mode=0o777):
        await super().make_folder(self.root / path.relative_to("/"), mode)

    async def write(self, path, content, mode=0o600):
        await super().write(self.root / path.relative_to("/"), content, mode)


def test_a_file_is_downloaded_here_and_kept_only_on_the_host(tmp_path):
    downloads = []

    async def download(file, target):
        downloads.append(target)
        target.write_text(file)
        return target

    host, folder = DistantHost(tmp_path / "host"), tmp_path / "uploads"
    message = Message(Chat("telegram", "1"), 0, file="one", more_files=("two",), file_name="photo.jpg", id=7)
    saved = [Path(path) for path in asyncio.run(save_files(message, [message], download, host, folder)).saved]
    assert saved == [folder / "7/1-photo.jpg", folder / "7/2-photo.jpg"]
    assert [(host.root / path.relative_to("/")).read_text() for path in saved] == ["one", "two"]
    assert not any(path.exists() for path in [folder, *downloads])
