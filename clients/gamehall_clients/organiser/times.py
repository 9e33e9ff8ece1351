"""Reads a deadline as people type it, and writes a time so that it cannot be misread. It never guesses."""

import re
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Final
from zoneinfo import ZoneInfo

_EXAMPLES: Final = "write it like 2031-03-14 17:00, 14 March 5pm, Friday 17:00 Europe/Paris or in 3 weeks"
_YEARS: Final = range(2000, 2200)
_MONTHS: Final = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAYS: Final = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ZONES: Final = {"z": UTC, "utc": UTC, "gmt": UTC, "aoe": timezone(timedelta(hours=-12))}
_END_OF_DAY: Final = timedelta(hours=23, minutes=59, seconds=59)
_JUST_GONE: Final = timedelta(days=60)
"""A day without a year that was so recent is more likely a mistake than next year's."""

_AS_SHOWN: Final = re.compile(r"[A-Za-z]+ \((UTC[-+][\d:]+)\)$")
_FROM_NOW: Final = re.compile(r"in (\d{1,4}) ?(second|minute|hour|day|week)s?")
_REGION: Final = re.compile(r"[ (\[]+([A-Za-z]+/[A-Za-z][\w/+-]*)[)\]]?$", re.ASCII)
_CLOCK: Final = re.compile(
    r"(?:^| |(?<=\d)t)(?:at )?"
    r"(?:(?P<noon>noon)|(?P<hour>\d\d?)(?=:\d\d|(?:\.\d\d)? ?[ap]\.?m)(?:[:.](?P<minute>\d\d))?"
    r"(?::(?P<second>\d\d)(?:\.\d+)?)?(?: ?(?P<half>[ap])\.?m\.?)?)"
    r"(?: ?(?:utc|gmt)?(?P<sign>[-+])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>[0-5]\d))?)?(?=$| |z$)"
)
_NUMERIC_DATE: Final = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})\.?")
_DAY: Final = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")


def read_time(text: str, now: datetime) -> datetime:
    """In this machine's time zone, unless it names another. A day without a time lasts to its end.

    Raises `ValueError`, which says what to write instead.
    """
    text = " ".join(text.replace(",", " ").replace("\N{MINUS SIGN}", "-").split())
    if span := _FROM_NOW.fullmatch(text.lower()):
        return (now + timedelta(**{f"{span[2]}s": int(span[1])})).replace(microsecond=0).astimezone()
    text, zone = _take_named_zone(_AS_SHOWN.sub(r"\1", text))
    since_midnight = _END_OF_DAY
    if clock := _CLOCK.search(text):
        since_midnight, text = _time_of_day(clock), f"{text[: clock.start()]} {text[clock.end() :]}"
        if clock["sign"]:
            if zone:
                raise ValueError("give one time zone, not two")
            zone = _offset(clock)
    day = _read_day(text.split(), now.astimezone(zone).date())
    return _in_zone(datetime(day.year, day.month, day.day) + since_midnight, zone)


def show_time(moment: datetime) -> str:
    """In this machine's time zone."""
    local = moment.astimezone()
    offset, name = f"{local:%z}", local.tzname() or ""
    zone = f"UTC{offset[:3]}:{offset[3:5]}" if local.utcoffset() else "UTC"
    named = f"{name} ({zone})" if name.isalpha() and name != zone else zone
    return f"{local:%a %Y-%m-%d %H:%M:%S} ".replace(":00 ", " ") + named


def show_deadline(deadline: datetime, now: datetime) -> str:
    """With the time that is left, in which a wrong month or year stands out."""
    seconds = abs((deadline - now).total_seconds())
    units = (("days", 86400), ("hours", 3600), ("minutes", 60))
    unit, size = next(((unit, size) for unit, size in units if seconds >= 2 * size), ("seconds", 1))
    span = f"{seconds / size:.0f} {unit}" if seconds >= 2 else "a moment"
    return f"{show_time(deadline)}, " + (f"in {span}" if deadline > now else f"{span} ago")


def _take_named_zone(text: str) -> tuple[str, tzinfo | None]:
    """The rest is in lower case. CST and its like have several meanings, so only this machine's own will do."""
    if region := _REGION.search(text):
        try:
            return text[: region.start()].lower(), ZoneInfo(region[1])
        except (KeyError, ValueError, OSError):
            raise ValueError(f"there is no time zone {region[1]}; write it like Europe/Paris or UTC+01:00") from None
    rest, _, last = re.sub(r"(?<=\d)z$", " z", text.lower()).rpartition(" ")
    if (last := last.strip("()")) in _ZONES:
        return rest, _ZONES[last]
    if last.isalpha() and last in map(str.lower, time.tzname):
        return rest, None
    if re.fullmatch("[a-z]{1,4}t", last) and not (_index(last, _MONTHS) or _index(last, _WEEKDAYS)):
        raise ValueError(f"{last.upper()} is not this machine's time zone; write it like Europe/Paris or UTC+01:00")
    return text.lower(), None


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (
        12 if clock["noon"] else int(clock["hour"]),
        *(int(clock[it] or 0) for it in ("minute", "second")),
    )
    if max(minute, second) > 59 or (hour, minute, second) > (24, 0, 0) or (clock["half"] and not 1 <= hour <= 12):
        raise ValueError("a day has no such time")
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _offset(clock: re.Match[str]) -> tzinfo:
    if (hours := int(clock["zone_hours"])) > 14:
        raise ValueError("no time zone is more than 14 hours from UTC")
    return timezone(timedelta(hours=hours, minutes=int(clock["zone_minutes"] or 0)) * int(f"{clock['sign']}1"))


def _read_day(words: list[str], today: date) -> date:
    words = [word for word in words if word not in ("on", "the", "of")]
    if "midnight" in words:
        raise ValueError("midnight could be either end of the day; write 23:59 or 00:00")
    if words in (["today"], ["tomorrow"]):
        return today + timedelta(days=words == ["tomorrow"])
    if not (words and (weekday := _index(words[0], _WEEKDAYS))):
        return _read_date(" ".join(words), today)
    if len(words) == 1:
        if weekday == today.isoweekday():
            raise ValueError(f"today is a {_WEEKDAYS[weekday - 1].title()}; write today, or give the date")
        return today + timedelta(days=(weekday - today.isoweekday()) % 7)
    if (day := _read_date(" ".join(words[1:]), today)).isoweekday() != weekday:
        raise ValueError(f"{day} is a {_WEEKDAYS[day.weekday()].title()}")
    return day


def _read_date(text: str, today: date) -> date:
    if numbers := _NUMERIC_DATE.fullmatch(text):
        first, second, third = int(numbers[1]), int(numbers[3]), int(numbers[4])
        if len(numbers[1]) == 4:
            return _date(first, second, third)
        if len(numbers[4]) != 4:
            raise ValueError("write the year in full, like 2031-03-14")
        if numbers[2] == "." or first > 12 or first == second:
            return _date(third, second, first)
        if second > 12:
            return _date(third, first, second)
        raise ValueError(
            f"that could be {_date(third, first, second)} or {_date(third, second, first)}; write one of those"
        )
    words = text.replace(".", " ").replace("-", " ").split()
    months = [month for word in words if (month := _index(word, _MONTHS))]
    days = [int(day[1]) for word in words if (day := _DAY.fullmatch(word))]
    years = [int(word) for word in words if re.fullmatch(r"\d{4}", word)]
    if (len(months), len(days), len(words) - len(years)) != (1, 1, 2) or len(years) > 1:
        raise ValueError(_EXAMPLES)
    if years:
        return _date(years[0], months[0], days[0])
    candidates = []
    for year in range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            candidates.append(date(year, months[0], days[0]))
    coming = [day for day in candidates if day >= today - _JUST_GONE]
    return coming[0] if coming else _date(today.year, months[0], days[0])


def _date(year: int, month: int, day: int) -> date:
    if year not in _YEARS:
        raise ValueError(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}")
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"there is no day {day} of month {month} in {year}") from None


def _index(word: str, names: tuple[str, ...]) -> int:
    """From 1, of the name that the word is or shortens. 0 if there is none."""
    word = word.removesuffix(".")
    return next((index for index, name in enumerate(names, 1) if len(word) >= 3 and name.startswith(word)), 0)


def _in_zone(wall: datetime, zone: tzinfo | None) -> datetime:
    earlier, later = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if earlier != later:
        raise ValueError("the clocks change at that time; give another, or add an offset such as UTC+01:00")
    return earlier.astimezone()
