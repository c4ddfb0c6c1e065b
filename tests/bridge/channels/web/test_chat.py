from contextlib import closing

import pytest

from bridge.assembly import make_context
from bridge.channels.web.chat import WEB, WebFeatures
from bridge.messages.message import Message
from bridge.messages.reply import QUEUED, RECEIVED, Reply
from bridge.settings import Settings
from core.background import Background
from core.store import Store


@pytest.mark.parametrize(
    ("audio", "shown"), [(None, [["Queued for Alex."], ["Sent to Alex."]]), ("note.ogg", [["Queued for Alex."]] * 2)]
)
def test_a_prompt_has_one_receipt_on_the_dashboard(tmp_path, audio, shown):
    with closing(Store(tmp_path / "crewcall.db")) as store:
        ctx = make_context(Settings.model_validate({"CREWCALL_HOME": tmp_path}), store, Background())
        ctx.notifier.features_by_channel[WEB.channel] = WebFeatures(ctx.outbox)
        message = ctx.inbox.add(Message(WEB, 0, text="tell Alex hello", ref="http:1", audio=audio))
        receipts = Reply("Queued for Alex.", reaction=QUEUED), Reply("Sent to Alex.", reaction=RECEIVED)
        for receipt, headlines in zip(receipts, shown, strict=True):
            ctx.notifier.answer(message, receipt)
            replies = [entry.reply for entry in ctx.outbox.latest(WEB, 10)]
            assert [(reply.headline, reply.origin) for reply in replies] == [(one, message.origin) for one in headlines]
