from core.health.health import Health, HealthOptions
from core.health.troubles import Trouble, TroubleKind, TroubleNews

__all__ = ["Health", "HealthOptions", "Trouble", "TroubleKind", "TroubleNews"]
