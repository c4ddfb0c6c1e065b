"""A local host that counts how many round trips its calls would take over a network."""

import asyncio
import inspect
from contextvars import ContextVar

from core.hosts.local import LocalHost

_is_inside_a_call = ContextVar("is_inside_a_call", default=False)


class CountingHost(LocalHost):
    """Calls that are made together share one. No clock is used."""

    def __init__(self, environment):
        super().__init__(environment)
        self.round_trips = 0
        for name, method in inspect.getmembers(self, inspect.iscoroutinefunction):
            setattr(self, name, self._counted(method))

    def _counted(self, method):
        async def call(*arguments, **options):
            if _is_inside_a_call.get():
                return await method(*arguments, **options)
            before, token = self.round_trips, _is_inside_a_call.set(True)
            try:
                # For the other tasks that were started with this one to make their calls.
                for _ in range(10):
                    await asyncio.sleep(0)
                return await method(*arguments, **options)
            finally:
                _is_inside_a_call.reset(token)
                self.round_trips = max(self.round_trips, before + 1)

        return call
