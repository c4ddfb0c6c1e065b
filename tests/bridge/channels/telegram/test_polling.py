import asyncio

from bridge.channels.telegram import polling
from bridge.channels.telegram.bot import make_bot
from tests.rig.phone import Phone


def test_a_poll_that_never_returns_is_given_up_as_after_a_sleep(fake_telegram, monkeypatch):
    monkeypatch.setattr(polling, "POLL_SECONDS", 1)
    monkeypatch.setattr(polling, "GRACE_SECONDS", 0.2)
    fake_telegram.hang_next("getUpdates")
    dropped = fake_telegram.drop_next("getUpdates", times=2)
    Phone(fake_telegram, 1).say("status")

    async def first_update():
        received = asyncio.Queue()
        poller = polling.Poller(make_bot(fake_telegram.token, fake_telegram.url), received.put_nowait, lambda: None)
        running = asyncio.create_task(poller.run())
        try:
            return await asyncio.wait_for(received.get(), 30)
        finally:
            running.cancel()

    assert asyncio.run(first_update()).message.text == "status"
    assert dropped.hits == 2
