"""Numbers as they are shown and typed."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.messages import Refusal
from engine.teaching.numbers import Range, read_number, show, show_exact, show_limit


@pytest.mark.parametrize(
    ("value", "text"),
    [
        *[(0.0, "0.000"), (-0.0, "0.000"), (-0.33, "−0.3300"), (9.9996, "10.00")],
        *[(0.12345 - 1e-16, "0.1235"), (9999.6, "10000"), (12345.6, "12346"), (1.5e7, "1.500e7")],
        *[(-1e-5, "−0.00001000"), (None, "—"), (math.nan, "—"), (-math.inf, "—")],
    ],
)
def test_shown(value, text):
    assert show(value) == text


@given(st.floats(-1e99, 1e99, allow_subnormal=False), st.booleans())
def test_what_is_shown_can_be_typed_back(value, trim):
    assert read_number(show(value, trim=trim)) == approx(value, rel=5.001e-4, abs=0)
    assert read_number(show_exact(value)) == approx(value, rel=1e-14, abs=0)
    assert not re.fullmatch(r"−[0.]*", show(value, trim=trim))


@given(st.floats(1e-99, 1e99))
def test_a_limit_is_rounded_down(limit):
    assert 0.99 * limit < read_number(show_limit(limit)) <= limit * (1 + 1e-11)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1e-5", 1e-5), ("0,01", 0.01), ("0,001", 0.001), (" −3 ", -3), ("１２．５", 12.5)],
        *[(".5", 0.5), ("1,234.5", 1234.5), ("1,000,000", 1e6), ("10 000", 1e4), ("- 2", -2)],
    ],
)
def test_typed(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("wanted", "text", "why"),
    [
        *[(Range(), text, "wanted") for text in ("", "ten", "nan", "1.2.3", "10²", "1 5", "½")],
        (Range(), "1,000", "ambiguous"),
        (Range(), "inf", "too_large"),
        (Range(), "-1e200", "at_least"),
        (Range(0, above=True), "-0", "above"),
        (Range(1, 10, whole=True), "2.5", "whole_wanted"),
        (Range(1, 10, whole=True), "1,000", "too_large"),
    ],
)
def test_a_field_says_what_it_wants(wanted, text, why):
    with pytest.raises(Refusal) as refusal:
        wanted.read(text)
    assert refusal.value.message.key == f"number.{why}"
