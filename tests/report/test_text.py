import html
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqbench.report import text

seeded = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (52.34, "52.3"),
        (2, "2.00"),
        (9.996, "10.0"),
        (999.7, "1,000"),
        (1234567, "1,230,000"),
        (0.012345, "0.0123"),
        (-1.5, "−1.50"),
        (0, "0"),
        (math.nan, "n/a"),
        (math.inf, "n/a"),
    ],
)
def test_three_significant_digits(value, expected):
    assert text.significant(value) == expected


def test_ratios_percentages_and_ranges():
    assert text.times(52.34) == "52.3×"
    assert text.percent(0.0123) == "1.2%"
    assert text.percent(-0.05) == "−5.0%"
    assert text.percent(-1e-9) == "0.0%"
    assert text.interval(51.84, 52.9) == "[51.8, 52.9]"
    assert text.span(4.7, 52.34) == "4.70–52.3×"
    assert text.span(2.001, 2.002) == "2.00×"
    assert {text.times(math.nan), text.percent(math.nan), text.interval(1, math.nan)} == {"n/a"}


def test_a_narrow_interval_gets_another_digit():
    assert text.interval(1.001, 1.004) == "[1.001, 1.004]"


@pytest.mark.parametrize(
    ("marked", "latex"),
    [
        ("50% & #1", r"50\% \& \#1"),
        ("`gen_a` is 3×", r"\texttt{gen\char95{}a} is 3\ensuremath{\times}"),
        ("`--cores`", r"\texttt{-{}-cores}"),
        ("[1, 2]", "{[}1, 2{]}"),
        ("café\n\n中", r"caf\'e  (U+4E2D)"),
        ("a lone ` mark", "a lone {`} mark"),
    ],
)
def test_latex(marked, latex):
    assert text.to_latex(marked) == latex


def test_html():
    assert text.to_html("a<b & `<i>`") == "a&lt;b &amp; <code>&lt;i&gt;</code>"


def test_a_backtick_in_a_users_text_is_not_mark_up():
    assert text.to_html(text.code("a`b`c")) == "<code>a`b`c</code>"
    assert text.to_html(text.literal("a`b`c")) == "a`b`c"


@seeded
@given(st.text(st.characters(exclude_characters="\u02cb")))
def test_any_name_comes_back_from_html_and_plain_text(name):
    inside = re.fullmatch("<code>([^<>]*)</code>", text.to_html(text.code(name)))
    assert html.unescape(inside[1]) == name
    assert text.to_plain(text.code(name)) == name


@seeded
@given(st.text() | st.text("\\{}$&#%_^~`input "))
def test_any_text_becomes_printable_ascii_with_no_active_character(marked):
    latex = text.to_latex(marked)
    assert latex.isascii()
    assert latex.isprintable()
    bare = re.sub(r"\\[&%#_^]", "", latex)
    assert not set(bare) & set("&%#_^$")
    assert bare.count("{") == bare.count("}")
    assert r"\input" not in latex
