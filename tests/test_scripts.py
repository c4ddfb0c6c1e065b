"""scripts/run on a tiny project with no dependencies, by real Python and pip, and with no network."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = os.path.realpath(sys._base_executable)
# All that the scripts may use. Each is in POSIX, and the same on macOS.
TOOLS = ("cat", "cksum", "cut", "dirname", "env", "grep", "id", "rm", "sed", "sort")
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import os, shutil, signal, subprocess
def build_editable(folder, *_, **__):
    if os.environ.get("KILL_PIP"):
        os.kill(os.getppid(), signal.SIGKILL)
    if os.environ.get("NO_WHEEL"):
        raise SystemExit("No matching distribution found for onnxruntime")
    return os.path.basename(shutil.copy("crewcall-1-py3-none-any.whl", folder))
"""
WHEEL = {
    "tiny.py": "import sys\ndef main():\n    print('ran', *sys.argv[1:])\n",
    "crewcall-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: crewcall\nVersion: 1\n",
    "crewcall-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "crewcall-1.dist-info/entry_points.txt": "[console_scripts]\ncrewcall = tiny:main\n",
    "crewcall-1.dist-info/RECORD": "",
}
# Installing pip into each new environment would take most of the test's time, so it is lent from this one.
LENT_PIP = """
import venv
def lend(self, context):
    with open(self._venv_path(context.env_dir, "purelib") + "/pip.pth", "w") as file:
        file.write(__file__.rpartition("/")[0] + "/lent")
venv.EnvBuilder._setup_pip = lend
"""
# Answers the scripts' questions as that version would, and notes any other use.
OTHER_VERSION = """#!{python}
import sys
sys.version_info, sys._base_executable = {version}, __file__
if "-c" not in sys.argv:
    raise SystemExit("Python {version} was chosen")
exec(sys.argv[sys.argv.index("-c") + 1])
"""


class Clone:
    def __init__(self, folder):
        self.root, self.programs = folder / "a clone", folder / "bin"
        self.venv = self.root / ".venv"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name, content in {"pyproject.toml": PROJECT, "backend.py": BACKEND, "constraints.txt": ""}.items():
            (self.root / name).write_text(content)
        with zipfile.ZipFile(self.root / "crewcall-1-py3-none-any.whl", "w") as wheel:
            for name, content in WHEEL.items():
                wheel.writestr(name, content)
        self.programs.mkdir()
        (self.programs / "sitecustomize.py").write_text(LENT_PIP)
        (self.programs / "lent").mkdir()
        (self.programs / "lent/pip").symlink_to(Path(find_spec("pip").origin).parent)
        for name in (*TOOLS, "git", "tmux"):
            (self.programs / name).symlink_to(shutil.which(name))

    def add_python(self, name, version):
        (self.programs / name).write_text(OTHER_VERSION.format(python=PYTHON, version=version))
        (self.programs / name).chmod(0o755)

    def run(self, shell=("/bin/sh",), **variables):
        fixed = {"PATH": self.programs, "HOME": self.programs, "PIP_NO_INDEX": "1", "CREWCALL_CLAUDE_COMMAND": "x"}
        fixed["PYTHONPATH"] = self.programs
        command = [*shell, self.root / "scripts/run"]
        return subprocess.run(command, env=fixed | variables, input="", capture_output=True, text=True, check=False)

    def is_remade_by(self, **options):
        (self.venv / "old").touch()
        done = self.run(**options)
        assert (done.returncode, done.stdout) == (0, "ran run\n"), done.stderr
        return not (self.venv / "old").exists()


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path)


def test_a_python_that_cannot_work_is_named_with_one_that_can(clone):
    clone.add_python("python3", (3, 9, 6))
    assert "Install Python 3.13" in clone.run().stderr
    assert "PYTHON names python3, which is not" in clone.run(PYTHON="python3").stderr
    clone.add_python("python3", (3, 15, 0))
    clone.add_python("python3.14", (3, 14, 0))
    assert "(3, 14, 0) was chosen" in clone.run().stderr


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="It needs a Python that has every wheel")
def test_a_python_with_every_wheel_is_preferred_and_a_bad_environment_is_made_again(clone):
    clone.add_python("python3", (3, 15, 0))
    (clone.programs / "python3.11").symlink_to(PYTHON)
    clone.venv.symlink_to("nowhere")
    failed = clone.run(NO_WHEEL="1", all_proxy="socks5://pat:hush@127.0.0.1:1")
    assert failed.returncode == 1 and "onnxruntime" in failed.stderr and "SOCKS proxy in all_proxy" in failed.stderr
    assert "hush" not in failed.stderr
    # As macOS's sh is, and with the Python of the environment that has to go.
    assert clone.is_remade_by(shell=(shutil.which("bash"), "--posix"), PYTHON=clone.venv / "bin/python")
    assert "Installing" not in clone.run().stderr

    (clone.venv / "bin/crewcall").unlink()
    assert clone.run(NO_WHEEL="1").returncode == 1
    assert not clone.is_remade_by(), "A failed upgrade, as when offline, spoils nothing"
    assert "(3, 15, 0) was chosen" in clone.run(PYTHON="python3").stderr

    (clone.root / "constraints.txt").write_text("# newer\n")
    assert clone.run(KILL_PIP="1").returncode != 0
    assert clone.is_remade_by()
