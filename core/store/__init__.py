from core.store.event_log import EventLog, StoredEvent
from core.store.rebuild import Repair
from core.store.store import Row, Store

__all__ = ["EventLog", "Repair", "Row", "Store", "StoredEvent"]
