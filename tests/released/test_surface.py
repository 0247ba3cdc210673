"""Programs written against a release keep working."""

from pathlib import Path

import pytest
from surface import surface

RELEASES = sorted((Path(__file__).parents[1] / "data").glob("*/surface.txt"))


@pytest.fixture(scope="module")
def today():
    return surface()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_every_released_name_signature_flag_and_json_key_is_kept(release, today):
    released = set(release.read_text().splitlines())
    assert len(released) > 500
    assert sorted(released - today) == []
