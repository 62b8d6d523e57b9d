"""The exhibits and the prose on counters, energy and conditions, from made-up readings."""

import re
from dataclasses import replace

import pytest
from matplotlib.container import BarContainer
from synthetic import make_run
from synthetic_instruments import with_instruments

from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.figures import FIGURES
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement

RUN = {"variants": ("o3", "avx2"), "operations": ("ntt", "gen_a", "keygen"), "rounds": 1}
RUN |= {"schemes": ("ML-KEM-512", "ML-KEM-768")}


def test_the_bars_are_the_data_and_only_what_was_measured_has_a_panel():
    run = with_instruments(make_run(**RUN), events={"l2_misses": 0.01}, watts={"package": 9})
    results = analyse(run)
    chart = FIGURES["counters_caches"](results)
    (axes,) = chart.figure.axes
    widths = [bar.get_width() for c in axes.containers if isinstance(c, BarContainer) for bar in c]
    values = results.counters[results.counters["scheme"] == "ML-KEM-768"]["value"]
    assert sorted(widths) == sorted(values)
    assert "Not measured: `l1d_misses`, `l1i_misses` and `llc_misses`." in chart.caption
    assert not [a for a in FIGURES["energy"](results).figure.axes if "DRAM" in a.get_title()]
    with pytest.raises(Unavailable):
        FIGURES["counters_core"](results)


def test_the_prose_follows_the_readings(prose):
    fast, slow = (analyse(with_instruments(make_run(**RUN), bandwidth=b)) for b in (8, 1))
    text = prose(fast)
    assert "The package idles at 20.0 W." in text
    assert re.search(r"instructions per cycle are (2\.99|3\.0\d) to", text)
    assert "Bandwidth therefore does not limit" in text
    assert "Bandwidth therefore does not limit" not in prose(slow)


def test_without_instruments_the_paper_says_what_is_missing_and_how_to_enable_it(prose):
    names = ("counters", "energy", "conditions")
    gaps = {n: Missing(what=n, reason=f"no {n} & <b>", cure=f"Enable `{n}_`.") for n in names}
    supplements = {name: Supplement(missing=(gap,)) for name, gap in gaps.items()}
    text = prose(analyse(replace(make_run(**RUN), supplements=supplements)))
    for name in names:
        assert f"{name}: no {name} & <b>. Enable `{name}_`." in text
    assert "idles at" not in text
