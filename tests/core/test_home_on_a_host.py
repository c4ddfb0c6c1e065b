import asyncio
import os
import shutil
from pathlib import Path

import pytest

from core.errors import ToolUnusable
from core.hosts.local import LocalHost
from core.machines.home import new_home, prepare_home


def test_a_deep_home_gets_a_short_private_socket_folder_which_a_link_cannot_stand_in_for(tmp_path):
    host = LocalHost({"HOME": str(tmp_path / ("deep" * 25)), "PATH": os.environ["PATH"]})
    home, socket = new_home(host)
    assert home.is_relative_to(tmp_path)
    assert len(socket) <= 100
    assert new_home(host)[0] != home
    folder = Path(socket).parent
    try:
        asyncio.run(prepare_home(host, home, socket))
        assert [one.stat().st_mode & 0o777 for one in (home, folder)] == [0o700, 0o700]
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    (tmp_path / "link").symlink_to(home)
    with pytest.raises(ToolUnusable, match="cannot be made private"):
        asyncio.run(prepare_home(host, home, str(tmp_path / "link/tmux.sock")))
