import pytest

from pqbench.analysis import published
from pqbench.config import read_config
from pqbench.errors import InputError
from pqbench.experiments.study.planning import plan_study

SAVED = "profile: quick\nrun: 007\nschemes: [ml-kem-512]\nvariants:\n  - o0\n  - avx2\npgf: yes\n"


def plan_in(folder, **overrides):
    return plan_study(read_config(folder, overrides), folder)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "config.yaml").write_bytes(SAVED.replace("\n", line_end).encode(encoding))
    config = read_config(tmp_path, {"seed": 3})
    plan = plan_in(tmp_path, seed=3)
    assert (config.run, config.pgf, plan.schemes, plan.seed) == ("007", True, ("ML-KEM-512",), 3)
    assert plan.variants == ("o0", "avx2", "o0-twin")


def test_the_command_line_wins(tmp_path):
    (tmp_path / "config.yaml").write_text(SAVED)
    plan = plan_in(tmp_path, variants="lto, avx2-twin", profile="full")
    assert (plan.profile, plan.variants) == ("full", ("lto", "avx2-twin", "avx2"))


def test_profiles_replicate_as_the_method_demands(tmp_path):
    quick, paper, full = (plan_in(tmp_path, profile=name) for name in ("quick", "paper", "full"))
    assert plan_in(tmp_path) == paper
    assert 8 <= quick.processes < 20 <= paper.processes < full.processes
    assert (paper.precision, paper.fewest_processes) == (0.5, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("profil: quick", "Did you mean 'profile'"),
        ("profile: quik", "Did you mean 'quick'"),
        ("variants: [o3, axv2]", "Did you mean 'avx2'"),
        ("operations: [invnt]", "Did you mean 'invntt'"),
        ("schemes: [ML-KEM-1042]", "Did you mean 'ML-KEM-1024'"),
        ("processes: 0", "'processes' cannot be '0'"),
        ("processes: many", "'processes' cannot be 'many'"),
        ("variants: []", "at least 1"),
        ("run: ../up", "cannot name a run's folder"),
        ("seed: 1\nseed: 2", "line 2: 'seed' is given twice"),
        ("variants:\n\t- o3", "line 2"),
        ("profile=quick", "key: value"),
        ("\0", "not YAML"),
    ],
)
def test_bad_settings_name_the_cause(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        plan_in(tmp_path)


@pytest.mark.parametrize("width", [3.3, "3.3in", "3,3", "8.382 cm", "83.82mm", "238.49pt"])
def test_a_figures_width_may_have_a_unit(tmp_path, width):
    assert read_config(tmp_path, {"figure_width": width}).figure_width == pytest.approx(3.3, 1e-3)


@pytest.mark.parametrize("setting", [{"figure_width": "84"}, {"templates": "absent"}])
def test_a_width_or_folder_that_cannot_be_is_refused(tmp_path, setting):
    with pytest.raises(InputError, match=next(iter(setting.values()))):
        read_config(tmp_path, setting)


def test_the_original_profile_is_the_published_study(tmp_path):
    plan = plan_in(tmp_path, profile="original")
    assert plan.schemes == published.SCHEMES
    assert set(plan.operations) == {*published.SPEEDUPS, "keccak"}
    assert not {"lto", "avx2", "neon", "avx512"} & set(plan.variants)
