"""Clocks, dates and statistics/2."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from typing import TYPE_CHECKING

from ...terms.errors import domain_error, representation_error, type_error
from ...terms.term import Term, Var, deref, is_compound, make_list
from ...terms.unify import unify
from ..registry import KINDS, builtin

if TYPE_CHECKING:
    from ..machine import Machine

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_STARTED = time.time()
# One long sleep would not notice Stop or a time limit in the browser.
_NAP_SECONDS = 0.02
_CLOCKS: dict[str, Callable[[], int]] = {
    "runtime": lambda: int(time.process_time() * 1000),
    "system_time": lambda: 0,
    "walltime": lambda: int((time.time() - _STARTED) * 1000),
    "real_time": lambda: int(time.time()),
}
# Directives that C libraries disagree on, in terms of those that they share.
_SHORTHANDS = {
    "+": "%a %b %e %H:%M:%S %Y",
    "F": "%Y-%m-%d",
    "T": "%H:%M:%S",
    "D": "%m/%d/%y",
    "R": "%H:%M",
}


@builtin("get_time(-Stamp) is semidet, looks")
def get_time() -> float:
    """Stamp is the number of seconds since the start of 1970, in UTC."""
    return time.time()


@builtin("sleep(+Seconds:number)")
def sleep(seconds: float) -> bool:
    """Wait for this many Seconds."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, _NAP_SECONDS))
    return True


@builtin("statistics(+Key:atom, -Value)")
def statistics(machine: Machine, key: str) -> Term:
    """Read `cputime` in seconds, or `runtime` or `walltime` as [Total, SinceLast] in ms."""
    if key in ("cputime", "process_cputime"):
        return time.process_time()
    if key in ("epoch", "process_epoch"):
        return _STARTED
    if key == "inferences":
        return 0  # compiled code does not count them
    if key not in _CLOCKS:
        raise domain_error("statistics_key", key)
    readings = machine.clock_readings
    before, readings[key] = readings.get(key, 0), _CLOCKS[key]()
    return make_list([readings[key], readings[key] - before])


def _moment(stamp: float, zone: Term = "local") -> datetime:
    try:
        moment = _EPOCH + timedelta(seconds=stamp)
        if type(zone) is int:
            return moment.astimezone(timezone(timedelta(seconds=-zone)))
        if zone not in ("local", "UTC"):
            raise domain_error("timezone", zone)
        return moment.astimezone() if zone == "local" else moment
    except (OverflowError, ValueError):
        raise representation_error("time") from None


@builtin("stamp_date_time(+Stamp:number, -Date, ?Zone)")
def stamp_date_time(stamp: float, zone: Term) -> Term:
    """Date is `date(Y,M,D,H,Mn,S,Offset,Zone,DST)` in `local` time, `'UTC'` or an offset west."""
    if type(zone) is Var:
        unify(zone, zone := "local")
    moment = _moment(stamp, KINDS["atomic"](zone))
    west = -int((moment.utcoffset() or timedelta()).total_seconds())
    name = "-" if type(zone) is int else moment.tzname()
    summer = "-" if zone != "local" else "true" if time.localtime(stamp).tm_isdst else "false"
    seconds = moment.second + stamp % 1.0
    return ("date", *moment.timetuple()[:5], seconds, west, name, summer)


@builtin("date_time_stamp(+Date, -Stamp)")
def date_time_stamp(date: Term) -> float:
    """Stamp is the moment of a `date/9` or `date/3` term. Fields may overflow, as in month 13."""
    if not is_compound(date, "date", 9) and not is_compound(date, "date", 3):
        raise type_error("time", date)
    fields = [deref(field) for field in date[1:8]] + [0, 0, 0, Var()]
    year, month, day, hour, minute = (
        default if type(field) is Var else KINDS["int"](field)
        for field, default in zip(fields, (1970, 1, 1, 0, 0), strict=False)
    )
    seconds = 0 if type(fields[5]) is Var else KINDS["number"](fields[5])
    try:
        moment = datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)
        moment += timedelta(days=day - 1, hours=hour, minutes=minute)
        if type(fields[6]) is Var:
            return float(moment.timestamp() + seconds)
    except (OverflowError, ValueError):
        raise representation_error("time") from None
    return float(moment.replace(tzinfo=UTC).timestamp() + seconds + KINDS["int"](fields[6]))


@builtin("$time_text(+Format:text, +When, -Text)")
def time_text(template: str, when: Term) -> str:
    if type(when) is tuple:
        west = deref(when[7]) if len(when) == 10 else None
        moment = _moment(date_time_stamp(when), west if type(west) is int else "local")
    else:
        moment = _moment(KINDS["number"](when))

    def expand(directive: re.Match[str]) -> str:
        digits, letter = directive.groups()
        if letter == "f":
            return f"{moment.microsecond:06}000"[: int(digits or 6)]
        if letter == "s":
            return str(int(moment.timestamp()))
        pattern = _SHORTHANDS.get(letter, "%" + letter).replace("%e", f"{moment.day:2}")
        return moment.strftime(pattern)

    return re.sub(r"%(\d?)([A-Za-z+%])", expand, template)
