import pytest

from tests.pipeline.conftest import project, restored_logging, words_model  # noqa: F401

RULES = {
    "PERSON": ["Mary Jones", "John Smith"],
    "GPE": ["Arden", "Port Elva"],
    "ORG": ["the Harbour Trust"],
    "VESSEL": ["Sea Lark"],
}


@pytest.fixture(scope="session")
def ruler(tmp_path_factory):
    """A real spaCy pipeline whose answers are known, as `--names` takes it."""
    import spacy

    pipeline, folder = spacy.blank("en"), tmp_path_factory.mktemp("ruler")
    pipeline.add_pipe("entity_ruler").add_patterns(
        [{"label": label, "pattern": name} for label, names in RULES.items() for name in names]
    )
    pipeline.to_disk(folder)
    return f"spacy:{folder}"
