"""Which variables would let a program call a model as the person."""

import re
from collections.abc import Mapping

from core.hosts.environment import holds_secret

_PROVIDERS = """
    AI AI21 AIHUBMIX AIML AIMLAPI AMP ANTHROPIC ANYSCALE ARK BASETEN BEDROCK BIGMODEL CEREBRAS CHATGPT CHUTES CLAUDE CO
    CODESTRAL CODEX COHERE COPILOT CURSOR DASHSCOPE DEEPGRAM DEEPINFRA DEEPSEEK ELEVENLABS FAL FIREWORKS FOUNDRY GEMINI
    GENAI GLM GPT GROK GROQ HELICONE HF HUGGING HUGGINGFACE HUGGINGFACEHUB HYPERBOLIC JINA KIMI LITELLM LLAMA LLM
    MINIMAX MISTRAL MISTRALAI MODEL MODELS MODELSCOPE MOONSHOT NEBIUS NIM NOVITA NVIDIA OLLAMA OPENAI OPENCODE
    OPENROUTER PALM PERPLEXITY PERPLEXITYAI PORTKEY PPLX QIANFAN QWEN REPLICATE REQUESTY SAMBANOVA SILICONFLOW STABILITY
    TOGETHER TOGETHERAI VENICE VERTEX VERTEXAI VLLM VOYAGE WATSONX XAI ZAI ZHIPU ZHIPUAI
"""
_PROVIDER = re.compile(rf"(?:^|_)(?:{'|'.join(_PROVIDERS.split())})\d*_|^(?:GOOGLE|AZURE)_API_KEY")
_SECRET = re.compile(r"(?:KEYS?|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIALS?|AUTH|PAT|HEADERS)(?![A-Z])")
_KEY_SHAPE = re.compile(r"(?<![\w-])(?:sk-|gsk_|xai-|hf_|pplx-|r8_|nvapi-|csk-)[\w-]{20}")
# A cloud's own log-in is a model's credential where an agent is set to reach its model through that cloud.
_CLOUD_LOGINS = {
    "CLAUDE_CODE_USE_(?:BEDROCK|MANTLE|ANTHROPIC_AWS)": "AWS_(?:ACCESS|SECRET|SESSION|PROFILE|CONTAINER|WEB_IDENTITY)",
    "CLAUDE_CODE_USE_VERTEX|GOOGLE_GENAI_USE_VERTEXAI": "GOOGLE_APPLICATION_CREDENTIALS|CLOUDSDK_AUTH_",
    "CLAUDE_CODE_USE_FOUNDRY": "AZURE_(?:CLIENT_|PASSWORD|FEDERATED_)",
}


def without_model_credentials(environment: Mapping[str, str]) -> dict[str, str]:
    """They are known by a provider's name, by a key's shape, or by holding the value of another."""
    clouds = [names for switch, names in _CLOUD_LOGINS.items() if any(re.match(switch, name) for name in environment)]
    credentials = {
        name: value
        for name, value in environment.items()
        if (_PROVIDER.search(f"{name.upper()}_") and _SECRET.search(name.upper()))
        or _KEY_SHAPE.search(value)
        or any(re.match(names, name) for names in clouds)
    }
    return {
        name: value
        for name, value in environment.items()
        if name == "PATH"
        or not (name in credentials or name.startswith("ANTHROPIC_") or holds_secret(value, credentials.values()))
    }
