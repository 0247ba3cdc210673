import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "ppo.py"


def test_the_ppo_example_learns_to_beat_greedy(tmp_path):
    pytest.importorskip("torch")
    command = [sys.executable, EXAMPLE, "--updates", "40", "--games", "2000"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert re.search(r"^ppo is the best of these agents", printed, re.MULTILINE)
