from core.work.work import Outcome, Ownership, Standing, Work
from core.work.works import Works

__all__ = ["Outcome", "Ownership", "Standing", "Work", "Works"]
