from collections import Counter

from tests.pipeline.histories import check_histories


def test_random_histories_follow_the_rules():
    tally = Counter()
    check_histories(6, steps=12, random_seed=1, tally=tally)
    assert tally["kills"] and tally["removals"] and tally["changes of option"], tally
