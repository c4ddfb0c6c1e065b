"""One teammate's conversation with the model. Every message is stored, so a restart carries on from the last."""

from functools import partial

from core.errors import LimitExceeded
from core.glm.chat import ChatMessage, ChatRequest, Completion
from core.teammates.parts import Parts
from core.teammates.roles import Role
from core.teammates.status_files import Journal
from core.teammates.teammate import Teammate
from core.teammates.tools import described
from core.teammates.workspace import Workspace

_INTERRUPTED = "Error: this call was interrupted, and may or may not have taken effect. Look before you repeat it."
_LAST_STEP = "You have no steps left. Call no more tools: answer now, and say what is still undone."


class ToolLoop:
    def __init__(self, parts: Parts, teammate: Teammate, role: Role, workspace: Workspace, journal: Journal) -> None:
        self._parts = parts
        self._teammate = teammate
        self._role = role
        self._workspace = workspace
        self._journal = journal
        self.partial_answer = ""

    async def run(self) -> str:
        self._answer_interrupted_calls()
        while (last := (messages := self._parts.records.messages(self._teammate))[-1])["role"] != "assistant":
            for call in (await self._ask(messages)).get("tool_calls", ()):
                result = await self._workspace.call(call["function"]["name"], call["function"]["arguments"])
                self._store_result(call["id"], self._parts.without_key(result))
        return str(last["content"]).strip()

    async def _ask(self, messages: list[ChatMessage]) -> ChatMessage:
        parts, teammate, options = self._parts, self._teammate, self._parts.options
        steps_left = options.max_steps - sum(message["role"] == "assistant" for message in messages)
        if steps_left <= 0:
            raise LimitExceeded(f"It used all {options.max_steps} of its steps.", "GLM5_MAX_STEPS sets the limit.")
        if parts.records.get(teammate.id).tokens >= options.max_tokens:
            raise LimitExceeded("It used all of its tokens.", f"GLM5_MAX_TOKENS is {options.max_tokens:,}.")
        if steps_left == 1:
            messages = [*messages, {"role": "user", "content": _LAST_STEP}]
        model, thinking = self._role.model or parts.client.settings.model, self._role.thinking and options.thinking
        request = ChatRequest(model, messages, described(self._workspace.tools), thinking)
        # No call is run before its answer is whole, so an answer that was cut off can be asked for again.
        completion = await parts.client.complete(request, partial(self._journal.add_reasoning, teammate), self._account)
        with parts.records.store.transaction():
            parts.records.add_messages(teammate, message := completion.as_message())
            if not completion.calls and steps_left > 1:
                self._follow_up(completion.content)
        if completion.calls:
            parts.publisher.publish(parts.records.get(teammate.id))
        return message

    def _account(self, completion: Completion) -> None:
        self._journal.add_reasoning(self._teammate, "\n\n" if completion.reasoning else "")
        self._parts.records.spend(self._teammate, completion)
        self.partial_answer = completion.content

    def _follow_up(self, answer: str) -> None:
        for follow_up in self._parts.follow_ups:
            if words := follow_up(self._teammate, answer):
                self._parts.records.add_messages(self._teammate, {"role": "user", "content": words})

    def _answer_interrupted_calls(self) -> None:
        """An edit made twice would be wrong, so the model is told instead."""
        unanswered: list[str] = []
        for message in self._parts.records.messages(self._teammate):
            unanswered = (
                unanswered[1:] if message["role"] == "tool" else [c["id"] for c in message.get("tool_calls", ())]
            )
        for call_id in unanswered:
            self._store_result(call_id, _INTERRUPTED)

    def _store_result(self, call_id: str, result: str) -> None:
        self._parts.records.add_messages(self._teammate, {"role": "tool", "tool_call_id": call_id, "content": result})
