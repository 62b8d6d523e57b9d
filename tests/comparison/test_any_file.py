"""Whatever a file holds, the outcome is a comparison or a message."""

import copy
import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from timing_files import (
    CRITERION,
    LIBOQS,
    OTHER_TOOLS,
    PQ_CRYSTALS,
    PYPERF,
    SUPERCOP,
    aggregate,
    google,
    hyperfine,
    read,
    repetition,
    save,
)

import pqbench
from pqbench.errors import InputError
from pqbench.files import decode_text
from pqbench.yaml_file import read_yaml

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
DOCUMENTS = {
    "google": google(repetition("f", 1.0), repetition("f", 2.0), aggregate("g", "mean", 1.5)),
    "hyperfine": hyperfine(a=[1.0, 1.1, 1.2, 1.3, 1.4], b=[2.0]),
    "criterion": CRITERION,
    "old criterion": [[1, 2], [5, 12]],
    "pyperf": PYPERF,
    **{
        tool: json.loads(OTHER_TOOLS[tool](1))
        for tool in ("hyperfine 2", "jmh", "pytest-benchmark")
    },
}
TEXTS = {
    "supercop": SUPERCOP,
    "pq-crystals": PQ_CRYSTALS,
    "liboqs": LIBOQS,
    "table": "op;process;value;unit\n" + "".join(f"f;{n};1{n},5;ns\n" for n in range(6)),
    "numbers": "1.5\n2.5\n",
    "json": json.dumps(PYPERF),
    **{tool: make(1) for tool, make in OTHER_TOOLS.items() if tool not in DOCUMENTS},
}
ODD = [*"\n\r\t\0\"',;.|#-+:e0 ²٣\x1f\ufeff", "nan", "1e30", "1e-30", "9" * 40, "value", "median:"]
words = st.sampled_from(ODD) | st.text(max_size=4)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | words | st.just("\ud800")
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(words, scalars, max_size=1)


def survives(folder, sound, changed):
    try:
        found = pqbench.compare(
            save(folder / "a", sound), save(folder / "b", changed), fail_if_slower=1
        )
    except InputError as error:
        assert str(error).endswith("."), error
        return
    assert json.loads(found.render("json"))["comparisons"]
    assert all(found.render(form).encode() for form in ("table", "csv", "latex"))


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [place for key in keys for place in [(node, key), *places(node[key])]]


@pytest.mark.parametrize("name", DOCUMENTS)
@seeded
@given(data=st.data())
def test_json_with_any_part_replaced(tmp_path, name, data):
    document = copy.deepcopy(DOCUMENTS[name])
    for _ in range(data.draw(st.integers(1, 2))):
        found = places(document)
        node, key = found[data.draw(st.integers(0, len(found) - 1))]
        node[key] = data.draw(values)
        if data.draw(st.booleans()) and len(node) > 1:
            del node[key]
    survives(tmp_path, DOCUMENTS[name], document)


@pytest.mark.parametrize("name", TEXTS)
@seeded
@given(edits=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 30), words), max_size=3))
def test_text_with_any_part_replaced(tmp_path, name, edits):
    text = TEXTS[name]
    for place, length, word in edits:
        start = place % (len(text) + 1)
        text = text[:start] + word + text[start + length :]
    survives(tmp_path, TEXTS[name], text)


@seeded
@given(st.sampled_from([b"", b"\x1f\x8b\x08", b"\xff\xfe", b"1\n"]), st.binary(), st.booleans())
def test_any_bytes(tmp_path, start, content, packed):
    survives(tmp_path, "1\n", gzip.compress(start + content) if packed else start + content)


@seeded
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_unicode_reads_back(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_yaml_of_two_lines_reads_back(tmp_path, encoding):
    path = save(tmp_path / "y", "author: Müller\r\nunit:\xa0µs\r\n".encode(encoding))
    assert read_yaml(path) == {"author": "Müller", "unit": "µs"}


@seeded
@given(
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1),
    st.lists(st.floats(1e-9, 1e15), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_written_table_reads_back(tmp_path, name, times, delimiter, encoding):
    text = io.StringIO()
    rows = [("operation", "ns"), *((name, time) for time in times)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    found = read(save(tmp_path / "t", text.getvalue().encode(encoding)), decimal="point")
    assert found[name].values.tolist() == times
