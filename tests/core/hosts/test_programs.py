import asyncio
import os
import tracemalloc

import psutil
import pytest

from core.errors import LimitExceeded
from core.hosts.environment import persons_environment
from core.hosts.local import LocalHost
from core.hosts.programs import Keep
from core.projects.worktrees import Worktrees

pytestmark = pytest.mark.anyio
PLAIN = {"PATH": os.environ["PATH"]}


async def test_a_check_that_prints_150_megabytes_holds_a_few(tmp_path):
    tracemalloc.start()
    try:
        check = "head -c 150000000 /dev/zero; echo; echo 3 failed >&2; exit 3"
        done = await Worktrees(LocalHost(PLAIN), tmp_path).run_command(check, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
    assert (done.status, done.output.splitlines()[-1]) == (3, "3 failed")


async def test_a_program_that_prints_without_end_is_ended():
    done = await LocalHost(PLAIN).run(["yes"], keep=Keep("start", 4))
    assert (done.output, done.is_cut) == ("y\ny\n", True)
    with pytest.raises(LimitExceeded, match="yes printed more than 32 MB"):
        await LocalHost(PLAIN).run(["yes"])


async def test_a_setup_that_leaves_a_server_running_has_finished(tmp_path):
    done = await Worktrees(LocalHost(PLAIN), tmp_path).run_command("sleep 60 & echo $!", tmp_path, seconds=30)
    assert done.status == 0
    psutil.Process(int(done.output)).kill()


async def test_a_command_that_is_out_of_time_may_clean_up_and_is_then_ended(tmp_path):
    command = "trap 'touch cleaned' TERM; echo $$ > pid; while :; do sleep 0.1 & wait; done"
    running = asyncio.create_task(Worktrees(LocalHost(PLAIN), tmp_path).run_command(command, tmp_path, seconds=2))
    assert "did not finish in 2 seconds" in (await running).output
    assert (tmp_path / "cleaned").exists() and not psutil.pid_exists(int((tmp_path / "pid").read_text()))


async def test_commands_get_no_models_credential_and_all_else(tmp_path):
    names = """ANTHROPIC_API_KEY ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN GEMINI_API_KEY GOOGLE_API_KEY
        OPENAI_API_KEY AZURE_OPENAI_API_KEY CODEX_API_KEY OPENROUTER_API_KEY AWS_BEARER_TOKEN_BEDROCK HF_TOKEN
        MISTRAL_API_KEY GROQ_API_KEY XAI_API_KEY DEEPSEEK_API_KEY GOOGLE_GENERATIVE_AI_API_KEY my_llm_token
        ZAI_API_KEY"""
    secret = {name: f"the-value-of-{name}" for name in names.split()}
    secret |= {"COPY": f"Bearer {secret['HF_TOKEN']}", "WORK": "sk-proj-" + "a" * 40}
    needed = dict.fromkeys(("DATABASE_URL", "NPM_TOKEN", "STRIPE_API_KEY", "HF_HOME", "MODEL_PATH"), "needed")
    cloud = {"AWS_SECRET_ACCESS_KEY": "for-the-cloud"}

    async def seen(environment):
        done = await Worktrees(LocalHost(PLAIN | environment), tmp_path).run_command("env", tmp_path)
        return {line.partition("=")[0] for line in done.output.splitlines()} & environment.keys()

    assert await seen(secret | needed | cloud) == {*needed, *cloud}
    assert await seen(cloud | {"CLAUDE_CODE_USE_BEDROCK": "1"}) == {"CLAUDE_CODE_USE_BEDROCK"}


def test_the_repository_that_the_service_was_started_from_is_not_passed_on():
    assert persons_environment({"GIT_DIR": ".git", "GIT_SSH": "ssh"}, ()).keys() == {"GIT_SSH", "PATH"}
