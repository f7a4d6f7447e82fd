"""The command that starts Prefect."""

from argparse import Namespace
from pathlib import Path

from nerpipe.cli.commands import Commands, port_number
from nerpipe.errors import NerpipeError


def register(commands: Commands) -> None:
    serve = commands.add("serve", _serve, "run a Prefect server, a worker and the deployments")
    server = serve.add_mutually_exclusive_group()
    server.add_argument("--port", type=port_number, default=4200, metavar="N", help="default: 4200")
    server.add_argument(
        "--server", metavar="URL", help="use this Prefect server, such as http://HOST:4200/api"
    )
    role = serve.add_mutually_exclusive_group()
    role.add_argument(
        "--deployments",
        type=Path,
        metavar="FILE.yaml",
        help="more deployments, in Prefect's format",
    )
    role.add_argument(
        "--gpu-worker", action="store_true", help="only take training runs from --server"
    )


def _serve(options: Namespace) -> None:
    from nerpipe.serving.serve import serve
    from nerpipe.storage.workspace import Workspace

    if options.gpu_worker and options.server is None:
        raise NerpipeError("A GPU worker takes its runs from a server. Give --server its address.")
    serve(
        Workspace(options.workspace),
        port=options.port,
        server=options.server,
        more_deployments=options.deployments,
        gpu_worker=options.gpu_worker,
    )
