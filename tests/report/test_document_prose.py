"""The prose follows the data. Exhibits are marked as missing here, since drawing them is slow."""

import dataclasses
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import ALL_VARIANTS, HAND_WRITTEN, PEERS, TIMER, make_run, plausible_cost

from pqbench.errors import InputError
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.context import StudyContext
from pqbench.records.provenance import Skipped
from pqbench.report.paper.markup import Typesetter
from pqbench.report.paper.outline import read_outline
from pqbench.report.text import to_html, to_latex
from pqbench.resources import PAPER_TEMPLATES
from pqbench.stats.verdicts import ALPHA, THRESHOLD

OPERATIONS = ("ntt", "noise", "noise_batch", "encaps")
INTERPRETATIONS = ("the lead falls", "Noise sampling does gain", "no one kernel")


def results_of(**options):
    small = {"schemes": ("ML-KEM-768",), "operations": OPERATIONS, "rounds": 2}
    return analyse(make_run(**(small | options)))


def cost_with(**changes):
    """Costs in which each named variant costs what another usually does."""
    return lambda scheme, op, variant: plausible_cost(scheme, op, changes.get(variant, variant))


@pytest.fixture
def templates(tmp_path):
    (tmp_path / "templates/sections").mkdir(parents=True)
    shutil.copy(PAPER_TEMPLATES / "outline.yaml", tmp_path / "templates")
    return tmp_path / "templates"


def test_swapping_two_variants_reverses_the_prose(prose, tmp_path):
    faster, slower = (
        r"avx2}? is [^ ]+ faster than \S*o3\b",
        r"avx2}? is (?:[^ ]+ )?slower than \S*o3\b",
    )
    variants = ("o3", "lto", "avx2")
    for cost, said, unsaid in [
        (plausible_cost, faster, slower),
        (cost_with(o3="avx2", avx2="o3"), slower, faster),
    ]:
        page = prose(results_of(variants=variants, cost=cost))
        for text in (page, " ".join((tmp_path / "supplement.tex").read_text().split())):
            assert len(re.findall(said, text)) >= 2
            assert not re.search(unsaid, text)


def test_the_numbers_are_the_data_and_an_earlier_pdf_goes(prose, tmp_path):
    (tmp_path / "paper.pdf").write_text("stale")
    text = prose(results_of(variants=("o3", "avx2")))
    assert not (tmp_path / "paper.pdf").exists()
    quoted = re.search(r"polynomial arithmetic \(ntt\), avx2 is ([\d.]+)× faster", text)
    assert float(quoted[1]) == pytest.approx(40, rel=0.02)


def test_interpretation_needs_data_that_license_it(prose):
    def batched(scheme, operation, variant):
        gain = 3 if (operation, variant) == ("noise_batch", "avx2") else 1
        return plausible_cost(scheme, operation, variant) / gain

    variants = ("o3", "lto", "avx2")
    licensed = prose(results_of(variants=variants, cost=batched))
    assert [claim for claim in INTERPRETATIONS if claim not in licensed] == []
    for options in (
        {"cost": cost_with(avx2="o3")},
        {"cost": cost_with(avx2="o0")},
        {"cost": batched, "processes": 3},
    ):
        text = prose(results_of(variants=variants, **options))
        assert [claim for claim in INTERPRETATIONS if claim in text] == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cost": cost_with(avx2="o3"), "spread": 0, "rounds": 20}, "avx2 is as fast as o3"),
        ({"cost": cost_with(avx2="o3"), "spread": 0.2}, "avx2 is not shown to differ from o3"),
        ({"processes": 1}, "too few processes for a verdict"),
        (
            {"cost": lambda s, op, v: 2000 if (op == "noise") == (v == "avx2") else 1000},
            "(faster in 1 of 2 cells and slower in 1)",
        ),
    ],
)
def test_each_direction_has_its_words(prose, options, expected):
    text = prose(results_of(variants=("o3", "avx2"), **options))
    assert expected in text
    assert ("faster than o3" in text) == ("slower" in expected)


@pytest.mark.parametrize(
    "options",
    [
        {"variants": ("o3",)},
        {"variants": ("o0", "o3-novec", "o3", "o3-twin")},
        {"variants": ("lto", "avx2")},
        {"variants": ("o3-novec", "o3", "lto-novec", "lto"), "operations": ("keccak",)},
        {"variants": ("o3", "avx2", "avx2-twin"), "processes": 1},
        {"variants": ("o3-twin", "mine"), "operations": ("decaps",)},
        {"variants": ("mine", "yours"), "processes": 2},
        {"variants": ("mine",), "schemes": ("custom",), "operations": ()},
        {"variants": ("o3", "mine", "liboqs"), "schemes": ("custom", "ML-KEM-512")},
        {"variants": ("liboqs", "libcrux", "pqclean-avx2")},
        {"variants": ("pqclean-clean", "pqclean-avx2"), "operations": ("ntt",)},
        {"variants": ("avx2", "openssl"), "operations": ("encaps_checked",), "processes": 1},
        {"variants": (*ALL_VARIANTS, *PEERS), "operations": (*OPERATIONS, "keccak")},
        {"variants": ("o3", HAND_WRITTEN[-1]), "operations": ("keccak", "keccak_batch", "keygen")},
        {"variants": ("o3", "avx2"), "schemes": ("ML-KEM-512", "ML-KEM-1024"), "processes": 2},
        {"variants": ("o3",), "schemes": ("ML-DSA-44",), "operations": ("ntt",)},
        {"variants": ("liboqs", "mine"), "schemes": ("ML-DSA-87",), "operations": ("sign",)},
        {"variants": ("o3", "avx2"), "schemes": ("ML-KEM-768", "ML-DSA-65"), "processes": 1},
        {"variants": ("o3", "avx2", "mine"), "schemes": ("custom", "ML-DSA-65")},
    ],
)
def test_any_subset_reads_as_sentences(prose, options):
    text = prose(results_of(**options))
    assert "Conclusion" in text
    assert not re.findall(r"\b(?:None|nan|n/a|Undefined)\b|[\ue000{}]| [.,;]|\.\.|\(\)", text)


def test_manifests_alone_get_a_comparison_and_no_replication(prose):
    costs = {"old": 1050, "a_b&c<i>": 1000}
    options = {
        "schemes": ("custom",),
        "operations": (),
        "builds": {"old": {"unchecked": ("chain",)}},
    }
    text = prose(results_of(variants=tuple(costs), cost=lambda s, op, v: costs[v], **options))
    said = r"a_b&c<i> is 1\.0[456]× faster than old, but some answers are unchecked"
    assert len(re.findall(said, text)) == 3
    assert not re.findall("SIMD|ML-KEM|FIPS|published study", text)


@pytest.mark.parametrize(("factor", "verdict"), [(2, "faster"), (0.5, "slower")])
def test_the_standings_follow_the_data(prose, factor, verdict):
    def cost(scheme, operation, variant):
        return 9000 * (factor if variant == "pqclean-avx2" else 1)

    text = prose(results_of(variants=("o3", "avx2", "pqclean-avx2"), cost=cost))
    said = re.findall(r"avx2 runs at (\S+)× \S+ \S+ the speed of the fastest .*?; (\w+)", text)
    assert [(float(size), word) for size, word in said] == [
        (pytest.approx(factor, rel=0.02), verdict)
    ]


def test_a_slow_baseline_is_owned_up_to(prose):
    variants, warning = ("o3", "lto", "pqclean-clean"), "our speedups over o3 are that much higher"
    assert warning not in prose(results_of(variants=variants))
    assert warning in prose(results_of(variants=variants, cost=cost_with(o3="o0")))


def test_the_vectoriser_gets_no_credit_for_winning_back_a_loss(prose):
    variants = ("o3-novec", "o3", "lto-novec", "lto")
    assert "the plain comparison understates it" in prose(results_of(variants=variants))
    text = prose(results_of(variants=variants, cost=cost_with(**{"lto-novec": "o0", "lto": "o3"})))
    assert "the plain comparison understates it" not in text
    assert "win back" in text


def test_the_pooled_test_is_blamed_only_where_it_misleads_more_than_ours(prose):
    twins = {"variants": ("o3", "o3-twin"), "operations": (), "rounds": 10}
    assert "fresh evidence" in prose(results_of(spread=0.05, **twins))
    assert "fresh evidence" not in prose(results_of(spread=0, **twins))


@pytest.mark.parametrize(
    ("cost", "word"), [({}, "faster"), ({"o3": "avx2", "avx2": "o3"}, "slower")]
)
def test_the_abstract_gives_the_geometric_mean_and_its_direction(prose, tmp_path, cost, word):
    results = results_of(variants=("o3", "avx2"), cost=cost_with(**cost))
    prose(results)
    found = re.findall(r"([\d.]+)× (\w+) than", (tmp_path / "abstract.txt").read_text())
    assert {said for _, said in found} == {word}
    assert float(found[0][0]) == pytest.approx(40, rel=0.03)


def test_noisy_twins_bring_a_warning(prose):
    def biased(scheme, operation, variant):
        return plausible_cost(scheme, operation, variant) * (1.2 if variant == "o3-twin" else 1)

    variants = ("o3", "o3-twin")
    assert "should not be trusted" in prose(results_of(variants=variants, cost=biased))
    assert "should not be trusted" not in prose(results_of(variants=variants))


def test_a_reused_kernel_is_not_credited_to_hand_written_code(prose):
    results = results_of(variants=("o3", "avx2"), operations=("ntt", "keccak"))
    builds = [b.model_copy(update={"reused": {"keccak": "k.c"}}) for b in results.setup.builds]
    setup = results.setup.model_copy(update={"builds": builds})
    assert "For keccak it runs the portable C" in prose(dataclasses.replace(results, setup=setup))


def test_the_machine_is_described_as_recorded(prose):
    results = results_of(variants=("o3",))
    host = results.setup.host.model_copy(update={"virtual": True})
    timer = TIMER.model_copy(update={"unit": "cycles"})
    setup = results.setup.model_copy(update={"host": host, "timer": timer})
    before, after = prose(results), prose(dataclasses.replace(results, setup=setup))
    for words in ("This is a virtual machine", "It counts core cycles"):
        assert words in after
        assert words not in before
    assert "ticks" in before
    assert "ticks" not in after


def test_the_method_states_the_constants_in_use(prose):
    text = prose(results_of(variants=("o3",)))
    assert f"α = {ALPHA}" in text
    assert f"more than {THRESHOLD:.0%} from equality" in text


def test_a_section_is_present_only_when_its_condition_holds(prose):
    skipped = (Skipped(variant="avx2", reason="this CPU lacks AVX2"),)
    assert "What was not measured" not in prose(results_of(variants=("o3",)))
    assert "avx2: this CPU lacks AVX2." in prose(results_of(variants=("o3",), skipped=skipped))


def test_a_new_section_is_one_entry_and_one_file(prose, templates):
    with (templates / "outline.yaml").open("a") as outline:
        outline.write("  - {name: extra, title: Extra}\n")
    (templates / "extra.md").write_text("\ufeffhere on {{ data.scheme }}.\r\n")
    assert "Extra here on ML-KEM-768." in prose(results_of(variants=("o3",)), templates)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{{ ref("twins") }}', "refers to fig:twins"),
        ('{{ cite("pqmagik") }}', "Did you mean 'pqmagic'"),
        ("# Heading", "cannot be set"),
        ("one\n{% if %}", r"conclusion\.md, line 2"),
        ("{{ dta.scheme }}", r"conclusion\.md, line 1: 'dta'"),
    ],
)
def test_a_mistake_in_a_template_is_named(prose, templates, text, message):
    (templates / "sections/conclusion.md").write_text(text)
    with pytest.raises(InputError, match=message):
        prose(results_of(variants=("o3",)), templates)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab 0\n*_`#-[]()<>&\\%$.\ue000\ue001"))
def test_a_value_is_never_read_as_markdown(value):
    typesetter = Typesetter()
    fragment = typesetter.typeset(f"{typesetter.slot(value)} *x*")
    assert fragment.html == f"<p>{to_html(value)} <em>x</em></p>\n"
    assert fragment.latex == f"{to_latex(value)} \\emph{{x}}\n\n"


@pytest.mark.parametrize("name", ["outline", "supplement", "original", "migration", "machines"])
def test_every_outline_can_be_read(name):
    assert read_outline(PAPER_TEMPLATES, name).sections


def test_the_original_profile_gets_a_paper_of_its_own(prose):
    usual = results_of(variants=("o0", "o3-novec", "o3", "avx2-unscheduled"))
    plan = usual.setup.plan.model_copy(update={"profile": "original"})
    setup = usual.setup.model_copy(update={"plan": plan})
    assert prose(dataclasses.replace(usual, setup=setup)) != prose(usual)


@pytest.mark.parametrize(
    ("peer", "entered"), [("pqclean-avx2", ["plain"]), ("liboqs", ["plain", "checked"])]
)
def test_a_league_that_no_peer_entered_gets_no_sentence(peer, entered):
    calls = ("keygen", "encaps", "encaps_checked", "encaps_prepared")
    found = StudyContext(results_of(operations=calls, variants=("avx2", peer)))
    assert [name for name in ("plain", "checked", "prepared") if found.standings(name)] == entered
