"""Install nerpipe as a user does, outside the checkout, without downloading its dependencies."""

import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
_PACKAGED = ["nerpipe", "flows", "tasks", "sql"]

# Every Python process of the installation notes each host that it looks up or connects to.
_NETWORK_LOG = """\
import sys

def note(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    with open(LOG, "a") as log:
        print(host, file=log)
    if host not in ("127.0.0.1", "localhost"):
        raise OSError("This test has no network.")

open(LOG, "a").close()
sys.addaudithook(note)
"""


@dataclass(frozen=True)
class Installation:
    folder: Path

    def program(self, name):
        return self.folder / "bin" / name

    def hosts_contacted(self):
        return set((self.folder / "hosts.log").read_text().split())


def run(*command, cwd, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=inherited | environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_source(target):
    """A build in the checkout would leave files there, and could pick up stale ones."""
    for name in _PACKAGED:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, target / name, symlinks=True, ignore=ignore)
    for name in ("pyproject.toml", "deployment.yaml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, target)
    return target


def build_wheel(folder):
    source = copy_source(folder / "source")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    run(*build, "--outdir", folder, source, cwd=folder)
    shutil.rmtree(source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def install(requirement, folder):
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent)
    (packages,) = folder.glob("lib/python*/site-packages")
    # The .pth files of a folder named this way are not run, so the editable install stays out.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    installation = Installation(folder)
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    pip = [installation.program("python"), "-m", "pip", "--disable-pip-version-check"]
    run(*pip, "install", *options, requirement, cwd=folder)
    assert (packages / "nerpipe" / "flows").is_dir()
    (packages / "network_log.py").write_text(f"LOG = {str(folder / 'hosts.log')!r}\n{_NETWORK_LOG}")
    (packages / "network_log.pth").write_text("import network_log")
    return installation
