"""Check that the optional libraries that a reader needs are installed."""

from importlib.util import find_spec

from nerpipe.errors import SourceError

_MODULES = {
    "pdf": ("pdfminer", "pypdf"),
    "web": ("trafilatura", "feedparser", "warcio"),
    "xlsx": ("openpyxl", "defusedxml"),
}


def require_extra(extra: str, file_name: str) -> None:
    missing = [module for module in _MODULES[extra] if find_spec(module) is None]
    if missing:
        raise SourceError(
            f"{file_name}: reading it needs the `{extra}` extra ({', '.join(missing)}). "
            f'Run `pip install ".[{extra}]"` in a checkout of nerpipe.'
        )
