import subprocess
import sys


def test_the_service_loads_no_unused_library_and_hides_none_afterwards():
    code = (
        "import sys; from bridge.cli.main import main; main.get_command(None, 'run');"
        "print(*(name in sys.modules for name in ('telegram', 'cryptography', 'httpx._main')))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False", "False"]
