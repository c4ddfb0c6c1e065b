import json

import psutil
import pytest

from bridge.demo.sandbox import API_KEY
from bridge.demo.scripted_model import ScriptedModel

ZAI_KEY = "zai-key-for-tests.0123456789"


@pytest.fixture
def zai():
    with ScriptedModel() as model:
        yield model


def test_only_an_agent_put_on_glm_talks_to_zai_and_it_never_sends_the_anthropic_key(rig, zai):
    phone = rig.phone
    rig.add_project("zephyr")
    rig.start()
    assert "Z_AI_API_KEY" in phone.ask("start a GLM agent for zephyr", "needs a Z.ai key").text

    endpoints = {"GLM5_ANTHROPIC_ENDPOINT": zai.url, "GLM5_API_ENDPOINT": f"{zai.url}/chat/completions"}
    rig.restart(Z_AI_API_KEY=ZAI_KEY, CREWCALL_AGENT_TEAMS="true", CREWCALL_PERMISSION_MODE=None, **endpoints)
    phone.ask("start a GLM agent for zephyr and have it say hello", "Alex is ready in zephyr, on GLM")
    phone.expect("Alex: Scripted reply: say hello")
    assert [(prompt.api_key, prompt.model) for prompt in zai.prompts] == [(ZAI_KEY, "glm-5.3")]
    assert API_KEY not in psutil.Process(rig.claude_pid("Alex")).environ().values()
    assert not rig.model.prompts

    phone.tap(phone.ask("tell Alex MOCK_BASH npm run build", "Alex wants to run a command"), "Deny")
    phone.expect("Alex: Tool finished")

    rig.restart(CREWCALL_PERMISSION_MODE="default")
    assert rig.agent("zephyr") == "Betty"
    environment = psutil.Process(rig.claude_pid("Betty")).environ()
    assert ZAI_KEY not in environment.values()
    assert environment["CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"] == "1"
    phone.tap(phone.ask("tell Betty MOCK_BASH crewcall project list", "wants to run"), "Allow")
    phone.expect("Betty: Tool finished")
    assert rig.model.prompts[-1].tool_results[0].content.startswith("zephyr\t")

    limit = phone.ask("tell Betty MOCK_ERROR 429", "Betty hit a usage or rate limit")
    assert len(zai.prompts) == 3
    phone.tap(limit, "Carry on with GLM")
    phone.expect("Betty is ready in zephyr, on GLM, with the conversation as it was")
    phone.expect("Betty: Scripted reply: Carry on where you left off.")
    assert (zai.prompts[-1].session_id, zai.prompts[-1].api_key) == (rig.model.prompts[-1].session_id, ZAI_KEY)
    assert ZAI_KEY not in rig.log + str(phone)


def test_no_variable_of_the_persons_takes_a_glm_agent_elsewhere(rig, zai):
    in_shell = {
        **dict.fromkeys(("CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_NEXT_CLOUD"), "1"),
        **dict.fromkeys(("CLAUDE_CODE_SUBAGENT_MODEL", "ANTHROPIC_DEFAULT_FABLE_MODEL"), "claude-elsewhere"),
        **dict.fromkeys(("ANTHROPIC_BEDROCK_MANTLE_BASE_URL", "ANTHROPIC_AWS_BASE_URL"), rig.model.url),
        **dict.fromkeys(("CLAUDE_CODE_OAUTH_REFRESH_TOKEN", "CLAUDE_CODE_AUTO_MODE_MODEL"), "elsewhere"),
    }
    kept = {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": "9000", "CLAUDE_CODE_MAX_TOOL_USE_CONCURRENCY": "2", "AWS_PROFILE": "work"}
    in_settings = {
        rig.folder / "home/.claude": {"ANTHROPIC_UNIX_SOCKET": str(rig.folder / "elsewhere"), "OWN": "mine"},
        rig.add_project("zephyr") / ".claude": {"CLAUDE_CODE_EXTRA_BODY": '{"model": "claude-elsewhere"}'},
    }
    for folder, variables in in_settings.items():
        folder.mkdir(exist_ok=True)
        (folder / "settings.json").write_text(json.dumps({"env": variables, "model": "opus"}))
    endpoints = {"GLM5_ANTHROPIC_ENDPOINT": zai.url, "GLM5_API_ENDPOINT": f"{zai.url}/chat/completions"}
    rig.start(Z_AI_API_KEY=ZAI_KEY, **endpoints, **in_shell, **kept)
    rig.phone.ask("start a GLM agent for zephyr", "Alex is ready in zephyr, on GLM", 60)
    rig.phone.tap(rig.phone.ask(f"/tell Alex MOCK_BASH env > {rig.cwd}/seen", "wants to run"), "Allow")
    rig.phone.expect("Alex: Tool finished")
    assert {(prompt.api_key, prompt.model) for prompt in zai.prompts} == {(ZAI_KEY, "glm-5.3")}
    seen = dict(line.partition("=")[::2] for line in (rig.cwd / "seen").read_text().splitlines())
    assert not in_shell.items() & seen.items() and "elsewhere" not in str(seen.values())
    assert (kept | {"OWN": "mine"}).items() <= seen.items()
