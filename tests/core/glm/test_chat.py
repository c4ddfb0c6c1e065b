import pytest

from core.glm.chat import ChatRequest
from core.glm.client import GlmClient
from core.glm.settings import GlmSettings
from tests.rig.glm.rules import MODELS

pytestmark = pytest.mark.anyio
TOOL = {"type": "function", "function": {"name": "look", "description": "Look.", "parameters": {"type": "object"}}}


async def test_each_model_is_sent_only_the_parameters_that_it_takes(glm):
    client = GlmClient(GlmSettings(glm.key, glm.url, glm.url, "glm-5.3"), first_wait=0)
    messages = [{"role": "system", "content": "Review."}, {"role": "user", "content": "Go"}]
    for model in (*MODELS, "glm-5.3[1m]"):
        for thinking in (False, True):
            answer = await client.complete(ChatRequest(model, messages, [TOOL], thinking), len, repr)
            assert answer.content == "Done.", model
        body = glm.requests[-1].body
        takes = MODELS[body["model"]][1]
        assert body.get("tool_stream", False) == ("tool_stream" in takes), model
        assert body.get("thinking", {}).get("clear_thinking", True) == ("clear_thinking" not in takes), model
