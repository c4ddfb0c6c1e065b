import asyncio

import pytest

from core.glm.settings import GlmSettings
from core.hosts.local import LocalHost
from core.lifecycle.machine_check import check_environment


@pytest.mark.parametrize(
    ("saved", "fault"),
    [
        ("ANTHROPIC_BASE_URL=http://127.0.0.1:port", "ANTHROPIC_BASE_URL is not Z.ai"),
        ("ANTHROPIC_AUTH_TOKEN=t\nANTHROPIC_BASE_URL=http://127.0.0.1:1/z.ai", "ANTHROPIC_BASE_URL is not Z.ai"),
        ("ANTHROPIC_AUTH_TOKEN=t\nANTHROPIC_BASE_URL=http://127.0.0.1:port/", "unreachable"),
    ],
)
def test_a_fault_in_ai_env_is_reported_and_stops_nothing(tmp_path, saved, fault):
    (tmp_path / ".config/secrets").mkdir(parents=True)
    (tmp_path / ".config/secrets/ai.env").write_text(saved)
    glm = GlmSettings(None, "http://127.0.0.1:port", "http://127.0.0.1:port", "glm")
    host = LocalHost({"HOME": str(tmp_path), "ANTHROPIC_AUTH_TOKEN": "for another service"})
    found = asyncio.run(check_environment(host, glm))
    assert (found.glm_available, found.glm_fault, found.has_secrets_file) == (False, fault, True)
