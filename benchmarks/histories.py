"""The long form of the stateful test of refreshes: `python -m benchmarks.histories`."""

import argparse
from collections import Counter

from benchmarks.tables import print_table
from tests.pipeline.histories import check_histories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--histories", type=int, default=1000, metavar="N")
    parser.add_argument("--steps", type=int, default=8, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shrink", action="store_true", help="shorten a history that fails")
    options, tally = parser.parse_args(), Counter[str]()
    try:
        check_histories(
            options.histories,
            steps=options.steps,
            random_seed=options.seed,
            tally=tally,
            shrink=options.shrink,
        )
    finally:
        print_table(["Checked", "Count"], [[name, f"{count:,}"] for name, count in tally.items()])


if __name__ == "__main__":
    main()
