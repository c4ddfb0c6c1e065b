"""A network between two loopback ports, which a test can cut, freeze, slow and mend."""

import asyncio
import contextlib
import threading


class Relay:
    def __init__(self):
        self.target = None
        self.delay = 0.0
        """Seconds, each way. It may be set at any time."""
        self.sent = 0
        """Bytes on their way to the target so far, held ones included."""
        self._is_cut = False
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._connections = {}
        self._stranded = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._do(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]

    @property
    def is_whole(self):
        return not self._is_cut and self._flowing.is_set()

    def cut(self):
        """Both ends see their connections close, and so does each new one."""
        self._do(self._set(is_cut=True, flows=True))

    def freeze(self):
        """Nothing passes, and nobody is told. What is sent meanwhile arrives once it is mended, however late."""
        self._do(self._set(is_cut=False, flows=False))

    def strand(self):
        """As when a laptop changes networks: our end sees its connections close, and the host never learns."""
        self._do(self._strand())

    def mend(self):
        self._do(self._set(is_cut=False, flows=True))

    def close(self):
        self._do(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _do(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _set(self, is_cut, flows):
        self._is_cut = is_cut
        if is_cut:
            for task in self._connections:
                task.cancel()
            await asyncio.gather(*self._connections, return_exceptions=True)
        self._flowing.set() if flows else self._flowing.clear()

    async def _strand(self):
        self._stranded = {**self._stranded, **self._connections}
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    async def _close(self):
        self._server.close()
        await self._set(is_cut=True, flows=True)
        for ends in self._stranded.values():
            for end in ends:
                end.transport.abort()
        await asyncio.sleep(0)

    async def _serve(self, from_client, to_client):
        ends = self._connections[task := asyncio.current_task()] = [to_client]
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError, ExceptionGroup):
                await self._flowing.wait()
                if self._is_cut:
                    return
                from_host, to_host = await asyncio.open_connection("127.0.0.1", self.target)
                ends.append(to_host)
                async with asyncio.TaskGroup() as group:
                    for reader, writer in ((from_client, to_host), (from_host, to_client)):
                        held = asyncio.Queue()
                        group.create_task(self._take(reader, held, reader is from_client))
                        group.create_task(self._pass_on(held, writer))
        finally:
            del self._connections[task]
            for end in ends[:1] if task in self._stranded else ends:
                end.transport.abort()

    async def _take(self, reader, held, is_counted):
        data = True
        while data:
            try:
                data = await reader.read(2**16)
            except OSError:
                data = b""
            self.sent += len(data) * is_counted
            held.put_nowait((self._loop.time() + self.delay, data))

    async def _pass_on(self, held, writer):
        while True:
            due, data = await held.get()
            if due > self._loop.time():
                await asyncio.sleep(due - self._loop.time())
            await self._flowing.wait()
            if not data:
                writer.write_eof()
                return
            writer.write(data)
