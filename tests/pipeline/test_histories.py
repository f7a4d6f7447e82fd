from collections import Counter

from tests.pipeline.faults import forker
from tests.pipeline.histories import History, check_histories
from tests.pipeline.rules import Row


def test_random_histories_follow_the_rules():
    tally = Counter()
    check_histories(3, steps=12, random_seed=1, tally=tally)
    assert tally["runs"] > 6


def test_a_history_with_every_kind_of_step_follows_the_rules():
    """A few random ones may miss some."""
    rows = [Row(story, 0, "coast", 1, key) for story, key in [(0, "id"), (2, "url"), (3, "text")]]
    with forker() as forks:
        history = History(forks, Counter())
        history.start({"1.txt": rows[:1], "day9.csv": rows})
        history.add_or_overwrite(
            "day10.csv", [Row(0, 1, "hill", 2, "id"), Row(2, 1, "coast", 1, "url")]
        )
        history.rename(pick=0, number=1)
        history.kill_a_refresh(at=20)
        history.edit(pick=1, at=2)
        history.append(pick=0, row=Row(7, 0, "hill", 3, "text"))
        history.remove(pick=1, killed_at=12)
        history.add_again(pick=0)
        history.rotate(pick=0)
        history.change_option()
        history.teardown()
    assert history.tally["kills"] == 2
