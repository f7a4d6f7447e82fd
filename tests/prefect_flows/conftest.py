import json
import os
import random

import pytest

from tests.prefect_flows.installing import build_wheel, install
from tests.prefect_flows.serving import Api, Serve, free_port

# Prefect reads these when a test module imports it.
os.environ["DO_NOT_TRACK"] = "1"
os.environ["PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY"] = "false"

NOUNS = ["school", "hospital", "bridge", "library", "museum", "airport", "factory", "market"]


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    return install(build_wheel(folder), folder / "venv")


@pytest.fixture(scope="session")
def shared_serve(installation, tmp_path_factory, s3_server):
    """Starting takes long, so tests share one. It runs from a wheel, and reaches the S3 server."""
    port = free_port()
    command = [installation.program("nerpipe"), "serve", "--port", str(port)]
    serve = Serve(command, tmp_path_factory.mktemp("serve"))
    serve.api = Api(f"http://127.0.0.1:{port}/api")
    yield serve
    if serve.is_up():
        serve.stop()


@pytest.fixture
def serve(shared_serve):
    if not shared_serve.is_up():
        shared_serve.start()
    return shared_serve


@pytest.fixture
def api(serve, tmp_path):
    """A flow that a test calls reports to the server too, and saves starting a process."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.settings import PREFECT_API_URL, PREFECT_HOME, temporary_settings

    with temporary_settings({PREFECT_API_URL: serve.api.url, PREFECT_HOME: tmp_path / "prefect"}):
        yield serve.api
        # At exit these would wait for a server that is gone.
        APILogWorker.drain_all()
        EventsWorker.drain_all()


@pytest.fixture
def write_news():
    def write(file, count):
        file.parent.mkdir(parents=True, exist_ok=True)
        chance = random.Random(file.name)
        with file.open("w") as lines:
            for number in range(count):
                text = "The {} is near the {}. We saw a {} and a {}.".format(
                    *chance.sample(NOUNS, 4)
                )
                print(json.dumps({"text": f"{text} It was {file.stem} {number}."}), file=lines)
        return str(file)

    return write
