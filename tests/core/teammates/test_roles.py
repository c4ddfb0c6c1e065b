import json
import os
import subprocess

import pytest

from bridge.demo.sandbox import bundled_claude, claude_environment
from bridge.demo.script import Reply, tool
from bridge.demo.scripted_model import ScriptedModel
from core.errors import CrewError
from core.hosts.local import LocalHost
from core.teammates.relays import install_relays
from core.teammates.roles import built_in_roles, load_role, role_name, role_names

pytestmark = pytest.mark.anyio
HOST = LocalHost(os.environ)

NAMES = ["coder", "planner", "researcher", "reviewer", "tester"]
OWN_ROLE = "---\nname: glm5-docs\ndescription: Writes docs\ntools: Read, Edit\nmodel: glm-5.3\n---\n\nWrite clearly.\n"


def define(project, name, text, encoding="utf-8"):
    path = project / ".claude" / "agents" / f"glm5-{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


async def test_five_roles_are_built_in_and_two_write(tmp_path):
    assert await role_names(HOST, tmp_path) == NAMES
    assert [name for name in NAMES if (await load_role(HOST, tmp_path, name)).writes] == ["coder", "tester"]
    assert [name for name in NAMES if not (await load_role(HOST, tmp_path, name)).thinking] == ["researcher"]
    assert await load_role(HOST, tmp_path, "GLM5-Coder") == await load_role(HOST, tmp_path, "coder")


@pytest.mark.parametrize("name", ["poet", "", "../coder", "\0"])
async def test_an_unknown_role_lists_the_known(tmp_path, name):
    with pytest.raises(CrewError, match="coder, planner"):
        await load_role(HOST, tmp_path, name)


@pytest.mark.parametrize("name", ["", "../coder", "\0"])
def test_a_name_that_cannot_go_into_a_file_name_is_refused(name):
    with pytest.raises(CrewError, match="no role"):
        role_name(name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (OWN_ROLE, "utf-8"),
        (OWN_ROLE.replace("\n", "\r\n"), "utf-8-sig"),
        (OWN_ROLE, "utf-16"),
        ("<!-- a note -->\n\n" + OWN_ROLE, "utf-8"),
        (OWN_ROLE.replace(" Read, Edit", "\n\t- Bash(git:*)\n\t- Write"), "utf-8"),
        (OWN_ROLE.replace("Read, Edit", '["Read", "Edit"]'), "utf-8"),
        (OWN_ROLE.replace("glm-5.3", "glm-5.3  # the cheap one\ncolor: [oops"), "utf-8"),
        (OWN_ROLE + "\n## API Call Template\n```bash\n# by hand\ncurl example\n```\n", "utf-8"),
    ],
)
async def test_a_project_adds_a_role(tmp_path, text, encoding):
    define(tmp_path, "docs", text, encoding)
    role = await load_role(HOST, tmp_path, "docs")
    assert (role.description, role.prompt, role.writes, role.model) == (
        "Writes docs",
        "Write clearly.",
        True,
        "glm-5.3",
    )
    assert "docs" in await role_names(HOST, tmp_path)


async def test_an_override_in_claude_codes_style_keeps_what_it_leaves_out(tmp_path):
    define(tmp_path, "coder", "---\ndescription: Use when: coding. Context: any\nmodel: sonnet\n---\nUse tabs.")
    role = await load_role(HOST, tmp_path, "coder")
    assert (role.prompt, role.writes, role.model) == ("Use tabs.", True, None)
    assert role.description == "Use when: coding. Context: any"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Just words.", "line 1: there is no front matter"),
        ("\n---\nname: x\nWords", "line 2: the front matter never ends"),
        ("---\nname: x\nthinking: maybe\n---\nWords", "line 3: `thinking` .* Write true or false"),
        ("---\nmemory: global\n---\nWords", "line 2: `memory` .* user, project or local"),
        ("---\ntools: [Read\n---\nWords", "line 2: `tools` is not valid YAML"),
        ("---\nwrites: no\nwrites: yes\n---\nWords", "line 3: `writes` is also on line 2"),
        ("---\nname: x\n---\n", "line 4: there is no prompt"),
    ],
)
async def test_a_broken_role_names_file_line_and_cure(tmp_path, text, fault):
    define(tmp_path, "docs", text)
    with pytest.raises(CrewError, match=f"glm5-docs.md, {fault}"):
        await load_role(HOST, tmp_path, "docs")
    assert (await load_role(HOST, tmp_path, "coder")).writes


async def test_installing_changes_no_role_and_keeps_edits(tmp_path):
    assert {one.outcome for one in await install_relays(HOST, tmp_path)} == {"written"}
    assert [await load_role(HOST, tmp_path, name) for name in NAMES] == built_in_roles()
    path = tmp_path / ".claude/agents/glm5-coder.md"
    path.write_text(edited := path.read_text().replace("crewcall: relay", "thinking: false"))
    assert [one.outcome for one in await install_relays(HOST, tmp_path)] == ["kept", *["unchanged"] * 4]
    assert path.read_text() == edited
    role = await load_role(HOST, tmp_path, "coder")
    assert (role.prompt, role.writes, role.thinking) == (built_in_roles()[0].prompt, True, False)


async def test_installing_does_not_follow_a_link_out_of_the_project(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / ".claude").symlink_to(tmp_path)
    with pytest.raises(CrewError, match="symbolic link"):
        await install_relays(HOST, project)


async def test_claude_code_offers_the_installed_roles_and_one_delegates_from_its_shell(tmp_path):
    (project := tmp_path / "project").mkdir()
    await install_relays(HOST, project)

    def follow_the_definition(prompt):
        if "crewcall teammate reviewer" in json.dumps(prompt.body.get("system")) and not prompt.tool_results:
            return Reply([tool("Bash", {"command": "crewcall teammate reviewer 'Check auth'"})])
        return None

    call = {"description": "Review", "prompt": "Check auth", "subagent_type": "glm5-reviewer"}
    with ScriptedModel() as model:
        model.reply_with(follow_the_definition)
        environment = claude_environment(tmp_path / "sandbox", model.url, [project])
        (stand_in := tmp_path / "sandbox/bin/crewcall").write_text('#!/bin/sh\necho "GLM got: $*"\n')
        stand_in.chmod(0o755)
        arguments = ["-p", f"MOCK_TOOL Agent {json.dumps(call)}", "--output-format", "stream-json", "--verbose"]
        done = subprocess.run(
            [bundled_claude(), *arguments, "--allowedTools", "Bash(crewcall teammate:*)"],
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
    started = next(event for event in map(json.loads, done.stdout.splitlines()) if event.get("subtype") == "init")
    assert {f"glm5-{name}" for name in NAMES} <= set(started["agents"])
    results = [result.content for prompt in model.prompts for result in prompt.tool_results]
    assert "GLM got: teammate reviewer Check auth" in results
