import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PACKAGES = ("bridge", "core", "intents")


def test_the_wheel_holds_every_file_and_does_the_main_job_among_namesakes(rig):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", rig.folder, ROOT]
    subprocess.run(build, check=True, cwd=rig.folder)
    site = rig.folder / "site"
    with zipfile.ZipFile(next(rig.folder.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("[!.]*") if path.is_file()]
    assert not [path for path in sources if path.suffix != ".pyc" and not (site / path.relative_to(ROOT)).is_file()]

    for package in PACKAGES:
        (rig.cwd / package).mkdir()
        (rig.cwd / package / "__init__.py").write_text("raise SystemExit('Imported from the working directory')")
    rig.add_project("billing-api")
    rig.start(PYTHONPATH=site)
    assert all((site / package / "__pycache__").is_dir() for package in PACKAGES), "The wheel's files are not in use"
    assert rig.agent() == "Alex"
    rig.phone.ask("tell Alex to run the tests", "Scripted reply: run the tests")
    assert "Alex" in rig.cli("say", "status").stdout


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as Debian 12 has it, matches `(?:a|b)*+` wrongly. `(?>(?:a|b)*)` means the same."""
    possessive = re.compile(r"((?<!\\)\)|[A-Za-z_]\})([*+?]|\{+[\d,]+\}+)\+")
    sources = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    assert [path.name for path in sources if possessive.search(path.read_text("utf-8"))] == []


def test_the_constraints_pin_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = re.findall(r"^\w.*", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    pins = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    extras = [line for extra in project["optional-dependencies"].values() for line in extra]
    for wanted in map(Requirement, [*project["dependencies"], *extras]):
        if wanted.name != project["name"]:
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier
            if sys.platform == "linux":
                needs = map(Requirement, metadata.requires(wanted.name) or [])
                assert {canonicalize_name(need.name) for need in needs if need.marker is None} <= pins.keys()
