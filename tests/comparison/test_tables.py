"""Tables as people save them."""

import pytest
from timing_files import read, save

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.sides import read_side
from pqbench.errors import InputError

CLEAN = "operation,process,us\nntt,1,1234.5\nntt,2,999\nkeygen,1,25000.25\nntt,1,7\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "    "),
    "padded": CLEAN.replace(",", " , "),
    "markdown": "".join(f"| {r.replace(',', ' | ')} |\n" for r in CLEAN.split()).replace(
        "\n", "\n|---|---|--:|\n", 1
    ),
    "decimal commas": GERMAN,
    "points in thousands": GERMAN.replace("1234", "1.234").replace("25000", "25.000"),
    "spaces in thousands": GERMAN.replace("1234", "1\u202f234").replace("25000", "25 000"),
    "commas in thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "exponents": CLEAN.replace("999", "9.99E+02"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows": GERMAN.replace("us", "Time (µs)").replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": f'[draft] "Timings, us\n2026-01-05,,\n,,\n{CLEAN}',
    "Excel's hint": f"sep=;\n{GERMAN}",
    "empty rows": CLEAN.replace("\n", "\n\n,,\n \n"),
    "comments": CLEAN.replace("\nkeygen", "\n# after lunch\nkeygen"),
    "a row made a comment": CLEAN + "# ntt,3,8\n",
    "short rows": CLEAN.replace("us", "us,note").replace("999", "999,warm"),
    "trailing delimiters": CLEAN.replace("999", "999,,"),
    "upper case": CLEAN.replace("operation,process,us", "OPERATION,Process,Microseconds"),
    "mixed case": CLEAN.replace("ntt,2", "NTT,2"),
    "joined": CLEAN.replace("keygen", "operation,process,us\nkeygen"),
    "index": "".join(f"{n or ''},{row}\n" for n, row in enumerate(CLEAN.split())),
    "unit column": "op,pid,value,unit\nntt,1,1234.5,us\nntt,2,0.999,ms\nkeygen,1,25000.25,µs\n"
    "ntt,1,7000,ns",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_table_reads_as_a_clean_one(tmp_path, form):
    found = read(save(tmp_path / "t", FORMS[form]))
    assert {name: (s.unit, s.values.tolist(), s.sizes.tolist()) for name, s in found.items()} == {
        "ntt": ("us", [1234.5, 7, 999], [2, 1]),
        "keygen": ("us", [25000.25], [1]),
    }


@pytest.mark.parametrize(
    ("text", "hints", "values", "note"),
    [
        ("1.250\n2.500\n", {}, [1.25, 2.5], None),
        ("1,25\n2,5\n", {}, [1.25, 2.5], "If it has two columns"),
        ("1 100\n2 101\n", {}, [1100, 2101], "If it has two columns"),
        ("ns\n----\n12\n13\n", {}, [12, 13], None),
        ("My run\n\n12\n13\n", {}, [12, 13], "line 1 ('My run')"),
        ("1,250\n2,500\n", {"decimal": "comma"}, [1.25, 2.5], None),
        ("1,250\n2,500\n", {"decimal": "point"}, [1250, 2500], None),
        ('process,cycles\n1,"1,250"\n1,980\n', {}, [1250, 980], "separates thousands"),
        ("process;ms\n1;1,250\n", {}, [1.25], "is a decimal mark"),
        ("run,ns,stddev (ns),calls/s\n1,5,1,9\n", {}, [5], "'run', 'stddev (ns)'"),
        (
            "Lauf,Dauer\n1,5\n2,6\n",
            {"value_column": "dauer", "process_column": "Lauf"},
            [5, 6],
            None,
        ),
    ],
)
def test_a_convention_comes_with_a_note(tmp_path, text, hints, values, note):
    reading = read_side(save(tmp_path / "t", text), Hints(**hints))
    assert reading.series[0].values.tolist() == values
    assert note is None or note in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (CLEAN.replace("999", bad), f"line 3: '{bad}' is no time")
            for bad in ("NaN", "inf", "-5", "fast", "#DIV/0!", "1e999", "0x10", "9 9", "-")
        ),
        (CLEAN.replace("999", ""), "line 3: the value is missing"),
        (CLEAN.replace(",999", ""), "line 3: the value is missing"),
        (CLEAN.replace("ntt,2", "ntt,"), "line 3: the process is missing"),
        (CLEAN + "ntt,Total,9\n", "line 6: 'Total' names no process"),
        (CLEAN.replace("999", "1,999"), "line 3: the row has more fields"),
        (CLEAN.replace("999", "x").replace(",7", ",y"), "2 such values; the next: line 5"),
        ('Title\n\nop,ns\n"two\nlines",1\n\nf,x\n', "line 7: 'x'"),
        ("ns\n" + "1\n" * 5000 + "\nx\n", "line 5003: 'x'"),
        ("1\ncycles\n2\n", "line 2: 'cycles'"),
        ("op,ns\nf,1\n\nop,process,ns\nf,1,2\n", "line 4: the row has more fields"),
        ("NaN\n1\n2\n", "line 1: 'NaN'"),
        ("-1\n1\n2\n", "line 1: '-1'"),
        ("1\n#n/a\n2\n", "line 2: '#n/a'"),
        ("1\n2\n---\n3\n", "line 3: '---'"),
        ("1\n#N/A\n2\n", "line 2: '#N/A'"),
        ("1,250\n2,500\n", "'1,250' in line 1 is ambiguous.*--decimal"),
        ("op;cycles\nf;980\nf;1.250\n", "'1.250' in line 3 is ambiguous"),
        ("1.5\n2,5\n", "'1.5' in line 1 has a decimal point, and '2,5' in line 2"),
        ("op,cycles,ns\nf,1,2\n", "'cycles', 'ns'.*--value-column"),
        ("op,speed\nf,1\n", "--value-column"),
        ("size,speed\n1,1\n2,5\n", "--value-column"),
        ('op,ns,note\nf,1,"open\nf,2,\n', "quotes"),
        ('op,ns,note\nf,1,"open\nf,2,"again\nf,3,\n', "line 2: a quote"),
        ("op,ns\nf,x\nop,ns\nf,1\n", "line 2: 'x'"),
        ("op,ns\nf,1,2,3,4\n", "line 2: the row has more fields"),
        (CLEAN.encode("utf-16-be"), "UTF-16 with a BOM"),
        ("op,process,ns\n", "no rows"),
        ("value,unit\n1,ns\n2,cycles\n", "line 3: cycles cannot be mixed with ns"),
        ("value,unit\n1,bytes\n", "line 2: 'bytes' is no unit of time"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_nothing_is_dropped_or_guessed_silently(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(save(tmp_path / "t", text))


@pytest.mark.parametrize("rows", [1, 3, 30])
def test_chunks_may_end_anywhere(tmp_path, monkeypatch, rows):
    monkeypatch.setattr("pqbench.comparison.readers.table_cells._ROWS_AT_ONCE", rows)
    text = "op,ns\n" + 'f,1\n"g",2\n\n"two\nlines, ""long""",3\n5",4\n' * 5
    found = {name: each.values.tolist() for name, each in read(save(tmp_path / "t", text)).items()}
    assert found == {"f": [1] * 5, "g": [2] * 5, 'two\nlines, "long"': [3] * 5, '5"': [4] * 5}
    with pytest.raises(InputError, match="line 32: '1x'"):
        read(save(tmp_path / "t", text + "f,1x"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["f", "Größe", "clé", "ÉTÉ", "a–b", "x²", "€"])
def test_two_lines_are_enough_to_tell_the_encoding(tmp_path, name, encoding):
    (bare,) = read(save(tmp_path / "t", "Time (µs)\n12\n".encode(encoding))).values()
    assert (bare.unit, bare.values.tolist()) == ("us", [12])
    named = read(save(tmp_path / "t", f"op;µs\n{name};12\n".encode(encoding)))
    assert (named[name].unit, named[name].values.tolist()) == ("us", [12])


def test_a_named_column_must_exist(tmp_path):
    with pytest.raises(InputError, match="no column 'run' for --process-column"):
        read(save(tmp_path / "t", CLEAN), process_column="run")
