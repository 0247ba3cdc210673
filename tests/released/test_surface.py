"""What programs depend on changes only on purpose, and together with the changelog."""

from surface import SNAPSHOT, surface, unannounced


def test_the_snapshot_is_todays():
    """If not, run `PYTHONPATH=tests python tests/released/surface.py`, and read the diff."""
    assert sorted(surface() ^ {*SNAPSHOT.read_text("utf-8").splitlines()}) == []


def test_a_name_may_go_only_if_the_unreleased_changes_say_so():
    gone = ["dominosim.run keyword: games = 10", "run --json .players[].low", "run --log LEVEL"]
    changelog = "# Log\n## Unreleased\n`run(games=)` and `--log` went.\n## 0.2.0\n`low` went."
    assert unannounced(gone, changelog) == [gone[1]]
