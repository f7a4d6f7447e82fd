import logging

import pytest

from tests.pipeline.harness import Project, changed_model


@pytest.fixture(scope="module", autouse=True)
def restored_logging():
    """The command line takes over the library's logger."""
    yield
    logger = logging.getLogger("nerpipe")
    logger.handlers, logger.propagate, logger.level = [], True, logging.NOTSET


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def words_model(tmp_path_factory):
    """A second model: the tiny one, but finding single words only."""
    return changed_model(tmp_path_factory.mktemp("models") / "words", thresholds=[0.5, 1.0])
