"""Large and small numbers, as each language writes them."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.messages import Message
from engine.teaching.catalog import Catalog
from engine.teaching.numbers import read_number, show, show_exact
from tests.reading import as_read


@pytest.mark.parametrize(
    ("value", "english", "korean"),
    [
        (4e-5, "0.00004", "0.00004"),
        (-4.05e-9, "−4.05 × 10⁻⁹", "−4.05 × 10⁻⁹"),
        (2010.0, "2010", "2010"),
        (12345.0, "12,345", "12,345"),
        (5e5, "500,000", "50만"),
        (1234567.0, "1,234,567", "1,234,567"),
        (-1.5e6, "−1.5 million", "−150만"),
        (999_960_000.0, "1 billion", "10억"),
        (2.27e14, "227 trillion", "227조"),
        (3.2e16, "3.2 × 10¹⁶", "3.2경"),
        (3.2e30, "3.2 × 10³⁰", "3.2 × 10³⁰"),
        (-1e100, "−10¹⁰⁰", "−10¹⁰⁰"),
        (None, "—", "—"),
    ],
)
def test_as_people_write_them(value, english, korean):
    for language, wanted in ("en", english), ("ko", korean):
        assert Catalog(language).number(value, trim=True) == wanted.replace(" ", "\xa0")


@given(
    st.floats(-10, 10).filter(lambda lead: abs(lead) > 0.1),
    st.integers(-12, 22) | st.integers(-300, 300),
    st.integers(1, 17),
    st.booleans(),
    st.sampled_from(["en", "ko"]),
)
def test_words_change_no_digit(lead, power, digits, trim, language):
    numeral = show(lead * 10.0**power, digits, trim=trim)
    text = Catalog(language).text(numeral)
    assert Decimal(as_read(text)) == Decimal(numeral.replace("−", "-"))
    assert not re.search(r"\de", text)


def test_a_sentence_gets_words_but_a_user_s_text_and_a_console_do_not():
    def said(value, **options):
        return Catalog(**options).text(Message("working.equals", name="2e9", value=value))

    assert said(show_exact(2e9)) == said(2e9) == "2e9 = 2\xa0billion"
    assert said(2e9, plain_numbers=True) == "2e9 = 2e9"


@pytest.mark.parametrize("text", [Catalog().number(4.05e-9), "4.05x10^-9", "4.05 * 10^−9"])
def test_a_power_of_ten_can_be_typed_as_it_is_read(text):
    assert read_number(text) == 4.05e-9
