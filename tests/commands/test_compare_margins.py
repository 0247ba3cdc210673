"""`compare` weighs the evidence alike under every margin, and earlier verdicts stand."""

import json

import dominosim
from dominosim._commands import compare as command


def compare(**how):
    return dominosim.compare("muggins", "heuristic", "greedy", progress=False, **how)


def test_every_margin_sees_the_same_intervals():
    assert compare(margin="0.01%").looks.equals(compare(margin="5%").looks)


def test_a_verdict_from_stakes_that_followed_the_margin_stands(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(command, "earlier_answer_stands", lambda *_: True)
        old = compare(margin="10%", out=tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    del summary["values"]["any_margin"]
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    assert compare(margin="10%", out=tmp_path) == old != compare(margin="10%")
    assert compare(margin="1%", out=tmp_path).any_margin
