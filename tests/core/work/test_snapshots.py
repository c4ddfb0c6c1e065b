import os
import subprocess

import pytest

from core.work.snapshots import take_snapshot, uncommitted_in
from tests.rig.round_trips import CountingHost


@pytest.mark.anyio
async def test_a_snapshot_takes_few_round_trips_and_is_of_the_whole_checkout(tmp_path):
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    begin = "git init -q; mkdir src; touch a src/b; git add .; git -c user.name=P -c user.email=p@x commit -qm One"
    subprocess.run(["sh", "-ec", begin], cwd=tmp_path, env=environment, check=True)
    host = CountingHost(environment)
    await take_snapshot(host, tmp_path)
    assert host.round_trips == 1

    for name in ("a", "new"):
        (tmp_path / name).write_text("changed")
    host.round_trips = 0
    snapshot = await take_snapshot(host, tmp_path)
    assert host.round_trips <= 5
    assert sorted(await uncommitted_in(host, snapshot)) == ["a", "new"]
    assert await take_snapshot(host, tmp_path / "src") == snapshot
