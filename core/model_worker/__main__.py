"""The worker's side: runs each call in a thread, and ends when the service does."""

import logging
import os
import pickle
import signal
import sys
import threading
import traceback
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection

from core.model_worker.lifetime import end_with_parent


class _Service(QueueHandler):
    """Takes each call's outcome under its number, and log records under None."""

    def __init__(self, connection: Connection) -> None:
        logging.Handler.__init__(self, logging.WARNING)
        self._connection = connection
        self._sending = threading.Lock()

    def enqueue(self, record: logging.LogRecord) -> None:
        self._send(None, pickle.dumps(record))

    def answer(self, number: int, call: bytes) -> None:
        try:
            outcome = pickle.dumps(pickle.loads(call)())
        except Exception as error:
            # A library's own error class would have the service import that library.
            is_ours = type(error).__module__.startswith(("core.", "bridge."))
            outcome = pickle.dumps(error if is_ours else RuntimeError(traceback.format_exc()))
        self._send(number, outcome)

    def _send(self, number: int | None, content: bytes) -> None:
        with self._sending:
            self._connection.send((number, content))


def main(connection: Connection) -> None:
    end_with_parent()
    service = _Service(connection)
    logging.getLogger().addHandler(service)
    try:
        while True:
            threading.Thread(target=service.answer, args=connection.recv()).start()
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
