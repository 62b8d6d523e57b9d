import pytest

from pqbench.terminal_table import format_table

HEADERS = ["operation", "baseline", "both in µs", "calls a second", "95% interval", "note"]
ROWS = [
    ["polyvec_decompress", "1,234,567", "381 and 56.4", "2,620 and 17,700", "[6.71, 6.80]", "same"],
    ["ntt", "5,960", "1.84 and 3.29", "543,000 and 304,000", "[0.555, 0.563]", "a few words " * 6],
]


@pytest.mark.parametrize("width", [60, 80, 100, 120, 200])
def test_a_table_fits_and_breaks_no_word_or_number(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    text = format_table(HEADERS, ROWS, left=1)
    assert max(map(len, text.splitlines())) <= width
    assert text.split().count("words") == 6
    for name, *numbers, _ in ROWS:
        own = [line for line in text.splitlines() if line.startswith(name)]
        assert all(any(number in line for line in own) for number in numbers)
