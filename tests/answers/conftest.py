import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.answers.county import articles, refresh
from tests.answers.town import publish_town
from tests.pipeline.harness import Project


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """Read it only. A test that changes it takes `own_town`."""
    return publish_town(Project(tmp_path_factory.mktemp("town")))


@pytest.fixture
def own_town(town, request):
    return town.copy(f"workspace-{abs(hash(request.node.nodeid))}")


@pytest.fixture(scope="session")
def county(tmp_path_factory):
    """Read it only. A test that changes it takes `own_county`."""
    return refresh(Project(tmp_path_factory.mktemp("county")), *articles(), name="first.jsonl")


@pytest.fixture
def own_county(county, request):
    return county.copy(f"workspace-{abs(hash(request.node.nodeid))}")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
