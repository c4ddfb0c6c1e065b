import asyncio
import os
import subprocess

from core.hosts.local import LocalHost
from core.projects.code_names import MOST_NAMES, code_names


def names_in(folder):
    return asyncio.run(code_names(LocalHost({"PATH": os.environ["PATH"], "HOME": str(folder)}), folder))


def repository(folder, files):
    subprocess.run(["git", "init", "-q", folder], check=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def test_files_definitions_and_imports_are_found_but_not_what_is_ignored(tmp_path):
    files = {
        ".gitignore": "ignored.py\n",
        "ignored.py": "class Hidden: ...",
        "vendor/theirs.go": "func Theirs() {}",
        "billing/tax_rules.py": "import pydantic\nclass VatRate:\n    def _round_half(self): password = 'hunter2'",
        "store.ts": "import { create } from 'zustand'\nexport const useCart = create()",
        "odd, name!.py": "",
    }
    assert set(names_in(repository(tmp_path, files))) == {
        *("billing", "tax_rules", "tax_rules.py", "store", "store.ts"),
        *("pydantic", "VatRate", "round_half", "zustand", "useCart"),
    }


def test_a_large_project_gives_a_bounded_number(tmp_path):
    source = "".join(f"def function_{number}(): ...\n" for number in range(50_000))
    names = names_in(repository(tmp_path, {"huge.py": source}))
    assert len(names) == MOST_NAMES
    assert "huge.py" in names


def test_a_plain_folder_gives_its_files_and_a_missing_one_nothing(tmp_path):
    (tmp_path / "kubeflow.yaml").touch()
    assert names_in(tmp_path) == ("kubeflow.yaml", "kubeflow")
    assert names_in(tmp_path / "gone") == ()
