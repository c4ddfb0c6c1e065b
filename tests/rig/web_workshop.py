"""The workshop with its HTTP server, in a thread of its own, for a script or a browser in the test's thread."""

import socket
from contextlib import asynccontextmanager, contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from pydantic import SecretStr

from bridge.channels.web.chat import WEB, WebChat, WebFeatures
from bridge.channels.web.server import serve_http
from bridge.channels.web.sign_in import address_file
from bridge.channels.web.site import Site
from tests.rig.web import Api
from tests.rig.workshop import Workshop

TOKEN = "the-workshops-own-token"


@asynccontextmanager
async def _serving(shop):
    async with shop.running():
        ctx, listener = shop.ctx, socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        ctx.notifier.features_by_channel[WEB.channel] = WebFeatures(ctx.outbox)
        (chat := WebChat(ctx.outbox, ctx.announce)).open(ctx.crew.events)
        shop.background.spawn(serve_http(listener, Site(shop.conversation, chat, None)))
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def web_workshop(folder):
    """Whatever touches the store goes through `shop.do`, since that belongs to the server's thread."""
    shop = Workshop(folder, api_token=SecretStr(TOKEN))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(_serving(shop)) as address:
        shop.home = home = shop.database.parent
        (home / "api-token").write_text(TOKEN)
        address_file(home).write_text(address)
        shop.do = lambda function, *arguments, **options: portal.call(partial(function, *arguments, **options))
        with Api(shop) as shop.api:
            yield shop
