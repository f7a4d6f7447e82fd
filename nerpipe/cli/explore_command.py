"""The command that starts the explorer."""

from argparse import Namespace

from nerpipe.cli.commands import Commands, port_number


def register(commands: Commands) -> None:
    explore = commands.add(
        "explore", _explore, "browse, search and review the database in a browser"
    )
    explore.add_argument(
        "--port", type=port_number, default=4300, metavar="N", help="default: 4300"
    )
    explore.add_argument("--read-only", action="store_true", help="take no reviews")
    explore.add_argument("--open", action="store_true", help="open it in the default browser")


def _explore(options: Namespace) -> None:
    from nerpipe.explorer.server import explore

    explore(
        options.workspace, options.port, read_only=options.read_only, opens_browser=options.open
    )
