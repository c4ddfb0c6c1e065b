import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import certifi
import pytest
from click.testing import CliRunner

from bridge import network
from bridge.cli.service import service
from bridge.settings import load_settings
from bridge.setup.doctor import check_folder_access, check_service
from bridge.setup.service_managers import Definition, launchd
from tests.rig.rig import CREWCALL

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
# As launchd is described: a service lingers after bootout, and cannot be bootstrapped until it has gone.
LAUNCHCTL = """#!/bin/sh
case $1 in
    bootstrap) [ ! -e "$0.loaded" ] || { echo "Bootstrap failed: 5" >&2; exit 5; }; : >"$0.loaded" ;;
    bootout) [ -e "$0.loaded" ] || exit 3; (sleep 1; rm "$0.loaded") >/dev/null 2>&1 & ;;
    print) [ -e "$0.loaded" ] || exit 113 ;;
esac
"""


@only_linux
def test_the_unit_is_written_without_secrets_and_a_missing_systemd_is_explained(rig):
    home = rig.folder / 'data 100% "é"'
    done = rig.cli("service", "install", CREWCALL_HOME=home, PATH=rig.cwd, XDG_CONFIG_HOME=rig.folder / "config")
    unit = rig.folder / "config/systemd/user/crewcall.service"
    assert done.returncode == 1
    assert "systemctl --user enable crewcall.service" in done.stderr
    assert "loginctl enable-linger" in done.stderr
    assert "TELEGRAM_BOT_TOKEN" in done.stderr
    assert rig.telegram.token not in unit.read_text() + done.stdout + done.stderr
    assert f'ExecStart="{CREWCALL}" "run"' in unit.read_text()
    assert f'Environment="CREWCALL_HOME={rig.folder}/data 100%% \\"é\\""' in unit.read_text()
    if shutil.which("systemd-analyze"):
        verified = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, check=False)
        assert (verified.returncode, "crewcall.service" in verified.stderr) == (0, False)

    removed = rig.cli("service", "uninstall", PATH=rig.cwd, XDG_CONFIG_HOME=rig.folder / "config")
    assert (removed.returncode, unit.exists()) == (0, False)


def test_the_launchd_agent_leaves_tmux_running(tmp_path):
    definition = Definition(["/opt/a <b>/crewcall", "run"], tmp_path, {"CREWCALL_HOME": str(tmp_path)})
    agent = plistlib.loads(launchd(definition).content)
    assert agent["ProgramArguments"] == ["/opt/a <b>/crewcall", "run"]
    assert agent["AbandonProcessGroup"] is True


def test_each_variable_of_the_shell_is_carried_or_named_and_no_secret_is_carried(rig):
    (pem := rig.cwd / "own.pem").write_text(Path(certifi.where()).read_text())
    carried = {"HTTPS_PROXY": "http://127.0.0.1:1", "no_proxy": "corp", "AWS_PROFILE": "work", "LC_CTYPE": "C.UTF-8"}
    carried |= {"SSL_CERT_FILE": pem, "NODE_EXTRA_CA_CERTS": pem, "SSH_AUTH_SOCK": rig.folder / "home/agent.sock"}
    secret = ("CLAUDE_CODE_OAUTH_TOKEN", "AWS_SECRET_ACCESS_KEY", "HF_TOKEN", "DATABASE_URL", "ANTHROPIC_AUTH_TOKEN")
    named = dict.fromkeys(secret, "hush") | {"all_proxy": "http://pat:hush@127.0.0.1:1", "CLAUDE_CODE_USE_VERTEX": "1"}
    saved = {"CREWCALL_MAX_AGENTS": "3", "HTTP_PROXY": "http://pat:hush@127.0.0.1:2"}
    rig.home.mkdir()
    (rig.home / ".env").write_text(
        "".join(f"{name}={value}\n" for name, value in (saved | {secret[-1]: "hush"}).items())
    )
    done = rig.cli("service", "install", "--print", **carried, **named, **saved, TERM_PROGRAM="Terminal")
    said = set(re.findall(r"\w+", done.stderr))
    assert done.returncode == 0 and "hush" not in done.stdout + done.stderr
    assert all(name in done.stdout and str(value) in done.stdout for name, value in carried.items())
    assert named.keys() <= said and not said & {*carried, *saved, "TERM_PROGRAM", "HOME"}
    assert "SSH_AUTH_SOCK" in rig.cli("service", "install", "--print", SSH_AUTH_SOCK="/tmp/ssh-once/agent.1").stderr


def test_under_launchd_a_reinstall_waits_wrong_settings_stop_it_and_the_doctor_says_why(rig, monkeypatch):
    monkeypatch.setattr(network, "_as_the_person_set_them", None)
    (launchctl := rig.folder / "bin/launchctl").write_text(LAUNCHCTL)
    launchctl.chmod(0o755)
    (roots := rig.folder / "home/Documents/code").mkdir(parents=True)
    on_a_mac = rig.environment(CREWCALL_PROJECT_ROOTS=roots)
    with mock.patch.dict(os.environ, on_a_mac, clear=True), mock.patch.object(sys, "platform", "darwin"):
        for _ in range(2):
            installed = CliRunner().invoke(service, ["install"], catch_exceptions=False)
            assert installed.exit_code == 0 and "Full Disk Access" in installed.output, installed.output
        assert "Documents" in check_folder_access(load_settings()).fact
        agent = plistlib.loads((rig.folder / "home/Library/LaunchAgents/crewcall.plist").read_bytes())
        assert agent["KeepAlive"] == {"SuccessfulExit": False} and not [key for key in agent if "Standard" in key]

        (rig.home / ".env").write_text("CREWCALL_MAX_AGENTS=many\n")
        assert subprocess.run(agent["ProgramArguments"], env=agent["EnvironmentVariables"]).returncode == 0
        (rig.home / ".env").unlink()
        assert check_service(load_settings()).fact.startswith("It stopped: CREWCALL_MAX_AGENTS")

        assert CliRunner().invoke(service, ["uninstall"]).exit_code == 0
        assert not launchctl.with_suffix(".loaded").exists()
