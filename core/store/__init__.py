from core.store.event_log import EventLog, StoredEvent
from core.store.store import Row, Store

__all__ = ["EventLog", "Row", "Store", "StoredEvent"]
