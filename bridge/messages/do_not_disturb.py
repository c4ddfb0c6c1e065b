"""When the person does not want to be disturbed."""

from zoneinfo import ZoneInfo

from bridge.times import QuietHours, read_quiet_hours
from core.store import Store

UNTIL_UNMUTED = 2.0**53


class DoNotDisturb:
    def __init__(self, store: Store, zone: ZoneInfo, configured_hours: str | None) -> None:
        self._store = store
        self._zone = zone
        self._configured = read_quiet_hours(configured_hours) if configured_hours else None

    @property
    def hours(self) -> QuietHours | None:
        """What was said in the chat overrides the setting."""
        said = self._store.fact("quiet_hours")
        return self._configured if said is None else QuietHours.from_json(said) if said else None

    def ends_after(self, now: float) -> float | None:
        """None when it is not quiet."""
        muted_until, hours = self._store.fact("muted_until", 0), self.hours
        if muted_until > now:
            return float(muted_until)
        return hours.ends_after(now, self._zone) if hours and now >= self._store.fact("awake_until", 0) else None

    def mute(self, until: float) -> None:
        self._store.set_fact("muted_until", until)

    def unmute(self, now: float) -> None:
        """Also lifts the stretch of quiet hours that is running. The next one comes as usual."""
        self._store.set_fact("muted_until", 0)
        self._store.set_fact("awake_until", (self.hours and self.hours.ends_after(now, self._zone)) or 0)

    def set_hours(self, hours: QuietHours | None) -> None:
        self._store.set_fact("quiet_hours", hours.to_json() if hours else {})
        self._store.set_fact("awake_until", 0)
