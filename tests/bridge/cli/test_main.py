import subprocess

import pytest

from bridge.cli.main import _MODULES, SUBCOMMANDS
from tests.rig.rig import CREWCALL

ONE_OF_EACH_MODULE = {_MODULES.get(name, name): name for name in SUBCOMMANDS}.values()


@pytest.mark.parametrize("name", ONE_OF_EACH_MODULE)
def test_a_subcommand_loads_with_nothing_imported_before_it(name, tmp_path):
    """Other tests start from the fork server, in which a circle of imports might not show."""
    done = subprocess.run([CREWCALL, name, "--help"], env={"HOME": tmp_path}, capture_output=True, text=True)
    assert done.returncode == 0 and f"Usage: crewcall {name}" in done.stdout, done.stderr
