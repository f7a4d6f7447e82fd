import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets that docs/data.md lays out. It is not in the repository."""
    folder = Path(os.environ.get("NERPIPE_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data sets: set NERPIPE_TEST_DATA (see docs/data.md)")
    return folder
