import logging
import os
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parent.parent
os.environ.setdefault("OMP_NUM_THREADS", "1")  # Test files run side by side.
pytest.register_assert_rewrite("tests.pipeline.harness")


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of day, and test processes must agree on every name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets that docs/data.md lays out. It is not in the repository."""
    folder = Path(os.environ.get("NERPIPE_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data sets: set NERPIPE_TEST_DATA (see docs/data.md)")
    return folder


@pytest.fixture(scope="session")
def s3_server():
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    settings = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        yield settings
    server.stop()


@pytest.fixture
def s3(s3_server):
    """The URL of a new bucket on a loopback S3 server. Subprocesses inherit its settings."""
    import fsspec

    bucket = f"bucket-{uuid.uuid4().hex[:8]}"
    fsspec.filesystem("s3").mkdir(bucket)
    return f"s3://{bucket}"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Copies of remote models go to a temporary folder. Hugging Face's downloads stay put."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(cache / "huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, checks its exit status, and gives its `out` and `err`."""
    from nerpipe.cli.main import main

    def run(*arguments, fails=False):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        status = ended.value.code
        err += status if isinstance(status, str) else ""
        assert bool(status) == fails, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def site(monkeypatch, tmp_path):
    """A web server on loopback. Pauses between tries are short, and no proxy is set."""
    from tests.sources.web_server import serving

    monkeypatch.setattr("nerpipe.files.http.PAUSES", (0.01, 0.02))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with serving() as served:
        yield served
