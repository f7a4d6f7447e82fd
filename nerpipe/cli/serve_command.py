"""The command that starts Prefect."""

from nerpipe.cli.commands import Commands


def register(commands: Commands) -> None:
    pass
