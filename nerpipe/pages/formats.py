"""Numbers, dates and links as a reader sees them."""

from datetime import date, datetime
from urllib.parse import urlsplit


def count(number: float) -> str:
    return f"{number:,.0f}"


def counted(number: int, one: str) -> str:
    return f"{number:,} {one if number == 1 else one + 's'}"


def share(part: float) -> str:
    return "<0.1%" if 0 < part < 0.0005 else f"{part:.1%}"


def ratio(times: float) -> str:
    return f"{times:,.{0 if times >= 10 else 1}f}×"


def decimal(number: float) -> str:
    return f"{number:,.2f}"


def day(when: date) -> str:
    written = f"{when.day} {when:%b} {when.year}"
    return f"{written}, {when:%H:%M} UTC" if isinstance(when, datetime) else written


def span(first: date | None, last: date | None) -> str:
    if first and last:
        return day(first) if first == last else f"{day(first)} to {day(last)}"
    return f"from {day(first)}" if first else f"until {day(last)}" if last else "all dates"


def web_link(url: str | None) -> str | None:
    """Return the URL if it is an HTTP or HTTPS address, and otherwise None.

    A document's URL comes from its publisher, so it can't be trusted to be safe as a link.
    """
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.netloc else None
