"""Load the stored results of `nerpipe diagnose`."""

from pathlib import Path

from nerpipe.database.engine import Engine

TABLES = ("runs", "findings", "terms", "term_sets", "patterns", "curve", "scores", "comparison")


def load_diagnoses(engine: Engine, folders: list[Path]) -> None:
    engine.run("schema/diagnosis")
    for table in TABLES:
        for file in (file for folder in folders for file in folder.glob(f"{table}.parquet")):
            engine.view_files("diagnosed", [file])
            engine.connection.execute(
                f"INSERT INTO {table} BY NAME SELECT * EXCLUDE (filename) FROM diagnosed"
            )
