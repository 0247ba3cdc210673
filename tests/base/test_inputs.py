import codecs

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dominosim import InputError
from dominosim._base.inputs import (
    MAX_FILE_BYTES,
    parse_games,
    parse_rate,
    parse_seed,
    parse_threads,
    read_text,
)


@pytest.mark.parametrize(
    "typed",
    [
        *(1_000_000, 1e6, np.int64(1_000_000), "1000000", "1e6", "1E+06", "1_000_000", "1000000.0"),
        *("1,000,000", "1.000.000", "1 000 000", "1\u202f000\u202f000", "1'000'000", "10,00,000"),
        *("1M", "1m", "1 M", "1000k", "1000K", "0.001B", " 1M\r\n", "\ufeff1M", "+1M", "\uff11M"),
    ],
)
def test_a_million_however_it_is_typed(typed):
    assert parse_games(typed) == 1_000_000


def test_suffixes_are_exact():
    assert [parse_games(text) for text in ("1.1k", "2,5M", "4.35M")] == [1100, 2_500_000, 4_350_000]
    assert parse_seed(str(2**63 - 1)) == 2**63 - 1


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1.000", "ambiguous"),
        ("1,500k", "ambiguous"),
        *((text, "whole number") for text in ("", "many", "1.5", "1,5", "1,00,0", "nan", "1kk")),
        *((value, "whole number") for value in (True, None, 2.5, float("inf"), [1])),
        *((text, "from 1 to 1,000,000,000,000") for text in ("0", "-5", "1e13", "1e999999999")),
        ("9" * 5000, "from 1 to"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_counts_name_the_cause(typed, cause):
    with pytest.raises(InputError, match=f"games .*{cause}"):
        parse_games(typed)


@pytest.mark.parametrize("typed", [0.35, "0.35", ".35", "35%", " 35 % ", "0,35", "35.0%", "35,0%"])
def test_rates(typed):
    assert parse_rate(typed, "rate") == 0.35


@pytest.mark.parametrize(
    ("typed", "cause"),
    [(35, "35% or 0.35"), ("1", "ambiguous"), ("0", "above 0%"), ("100%", "below"), ("x", "rate")],
)
def test_bad_rates_name_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_rate(typed, "rate")


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,_ eEkM%+-'", max_size=14))
def test_any_text_is_a_number_in_range_or_an_input_error(text):
    for parse, low, high in ((parse_games, 1, 10**12), (lambda t: parse_rate(t, "rate"), 0, 1)):
        try:
            number = parse(text)
        except InputError:
            continue
        assert low <= number <= high


def test_threads():
    assert parse_threads(None) >= 1
    with pytest.raises(InputError, match="threads must be from 1 to 1,024"):
        parse_threads(0)


@pytest.mark.parametrize(
    "data",
    [codecs.BOM_UTF8 + "é\r\nb".encode(), "é\r\nb".encode("utf-16"), "é\rb".encode()],
)
def test_files_as_editors_save_them(tmp_path, data):
    (tmp_path / "f").write_bytes(data)
    assert read_text(tmp_path / "f", "file") == "é\nb"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"a\n\xe9", "not UTF-8 text, at line 2"), (b" " * (MAX_FILE_BYTES + 1), "over the limit")],
    ids=["latin-1", "huge"],
)
def test_unreadable_files(tmp_path, data, cause):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "f", "file")
