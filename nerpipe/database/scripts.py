"""The files in sql/."""

from importlib import resources


def read_script(name: str) -> str:
    return (resources.files("nerpipe.sql") / f"{name}.sql").read_text("utf-8")
