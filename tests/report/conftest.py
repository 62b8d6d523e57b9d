"""Drawing is slow, so every exhibit is drawn once, and prose is rendered without any."""

import html
import re
from dataclasses import replace

import pandas as pd
import pytest
from synthetic import HAND_WRITTEN, ODD_NAMES, make_run, with_probes
from synthetic_counts import with_counts
from synthetic_instruments import with_instruments
from synthetic_rebuilds import with_rebuilds

from pqbench.experiments.reporting import write_figures, write_paper
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.figures import FIGURES, TABLES
from pqbench.records.provenance import Skipped
from pqbench.records.supplements import Supplement
from pqbench.report.index import Exhibit, write_index
from pqbench.resources import PAPER_TEMPLATES
from pqbench.schemes import SCHEMES

SETS = ("ML-KEM-512", "ML-KEM-768", "ML-DSA-44", "ML-DSA-65")
KEYGEN = dict.fromkeys(part for scheme in SETS for part in SCHEMES[scheme].parts["keygen"])
PREPARED = ("encaps_prepared", "verify_prepared")
PEERS = ("pqclean-clean-o3-novec", "pqclean-clean", "pqclean-avx2", "liboqs-native")


def _everything(variants, **options):
    run = make_run(
        schemes=SETS,
        operations=(
            *KEYGEN,
            "keccak_batch",
            "keygen",
            "encaps",
            "encaps_checked",
            "sign",
            *PREPARED,
        ),
        variants=(*variants, *HAND_WRITTEN, "o3-twin", *PEERS),
        processes=5,
        rounds=2,
        **options,
    )
    run = with_rebuilds(with_counts(with_instruments(with_probes(run))))
    steps = [(step, lane, "matrix") for step in range(3) for lane in range(2)]
    trace = pd.DataFrame(steps, columns=["step", "lane", "work"])
    trace = trace.assign(scheme="ML-KEM-768", variant="avx2", stream=0)
    return analyse(replace(run, supplements={**run.supplements, "timeline": Supplement(trace)}))


@pytest.fixture(scope="session")
def plainly_named():
    """Results that are enough for every section."""
    return _everything(("o3", "lto", "mine"))


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    """Every exhibit, with awkward names wherever a user chooses them."""
    results = _everything(
        ("o0", "o3-novec", "o3", *ODD_NAMES),
        builds={ODD_NAMES[0]: {"unchecked": ("ntt",), "notes": {"keygen": ODD_NAMES[1]}}},
        skipped=(Skipped(variant="lto", reason="100% of <b> & \\end{table} failed"),),
        cpu="@Odd & <i>CPU</i> #1",
    )
    folder = tmp_path_factory.mktemp("user's run (1)")
    return folder, write_figures("study", results, folder)


@pytest.fixture
def prose(tmp_path):
    kinds = dict.fromkeys(FIGURES, "figure") | dict.fromkeys(TABLES, "table")
    write_index([Exhibit(n, kind, "", missing="not drawn") for n, kind in kinds.items()], tmp_path)

    def render(results, templates=PAPER_TEMPLATES):
        write_paper({"study": results}, tmp_path, tmp_path, templates)
        body = (tmp_path / "report.html").read_text().partition("<body>")[2]
        body = body.partition("</main>")[0]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())

    return render
