import subprocess
import sys


def test_the_errors_import_nothing_heavy():
    check = "import sys, bridge.speech.errors; sys.exit(any(name in sys.modules for name in ('numpy', 'av')))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
