"""What release 0.1.0 offered its users is still there. Additions are allowed."""

import inspect
import json
import re
import shutil

import pytest
import typer
import yaml
from commands import ROOT, SNAKEMAKE, measure, run
from commands import pqbench as command

import pqbench
from pqbench import stats
from pqbench.cli.main import app
from pqbench.config import read_config

FIXTURES = ROOT / "tests/fixtures"
RUN = FIXTURES / "format-1"

# <> is an argument, in [] if it is optional. After an option, each = stands for a value that it
# takes. What ends in ... may be repeated.
COMMANDS = {
    "run": "[<>...] --profile= --name= --dir=",
    "machines": "<>... --name= --dir=",
    "cluster": "--profile= --name= --dir=",
    "measure": """<>... --scheme=... --op=... --processes= --cold --fixed-inputs --json
        --revisions== --same-manifest --fail-if-slower= --output=... -o=...""",
    "compare": """<> <> --fail-if-slower= --json --format= --output=... -o=... --baseline-variant=
        --candidate-variant= --scheme=... --op=... --centre= --value-column= --operation-column=
        --process-column= --unit= --decimal=""",
    "count": "<>... --scheme=... --op=... --json --emulate",
    "check": "[<>...] --scheme=... --constant-time --loops --emulate",
    "doctor": "",
    "init": "<>",
    "peers install": "[<>...]",
    "peers list": "",
}
CONFIG = {
    "profile": "quick",
    "run": "mine",
    "schemes": ("ML-KEM-512", "ML-DSA-44"),
    "variants": ("o3", "avx2"),
    "operations": ("ntt",),
    "experiments": ("classical", "handshake", "threads"),
    "processes": 5,
    "rounds": 4,
    "samples_per_round": 3,
    "seed": 7,
    "compiler": "gcc",
    "compilers": ("clang",),
    "flag_sets": {"small": ("-Os",)},
    "cpu": 0,
    "pgf": True,
}
# For each function: the parameters that may be given by position, and the defaults.
SIGNATURES = {
    pqbench.available_variants: ("", {}),
    pqbench.kem: ("scheme variant", {"scheme": "ML-KEM-768", "variant": None}),
    pqbench.dsa: ("scheme variant", {"scheme": "ML-DSA-65", "variant": None}),
    pqbench.load: ("path", {}),
    pqbench.compare: (
        "baseline candidate",
        {"fail_if_slower": None, "schemes": (), "operations": (), "centre": None}
        | {"baseline_variant": "", "candidate_variant": "", "unit": "", "decimal": ""}
        | {"value_column": "", "operation_column": "", "process_column": ""},
    ),
    stats.speedup: (
        "baseline candidate",
        {"paired": True, "rng": 0, "centre": "middle", "threshold": 0.01},
    ),
    stats.mann_whitney: ("baseline candidate", {"alternative": "two-sided"}),
    stats.cliffs_delta: ("baseline candidate", {}),
}
COMPARISON_KEYS = """scheme operation baseline candidate unit baseline_median candidate_median
    speedup low high verdict cliffs_delta log10_p processes warnings"""
SAVED_COMPARISON_KEYS = f"""{COMPARISON_KEYS} p p_holm baseline_centre candidate_centre
    baseline_mean candidate_mean baseline_processes candidate_processes baseline_samples
    candidate_samples"""
GATE_KEYS = "passed percent tested untestable undecided regressions failures missing"
COUNT_KEYS = """scheme operation variant instructions branches memory_operands retired_instructions
    string_rounds inputs fewest_instructions most_instructions instructions_error
    conditional_branches loads stores stack_operands class_multiply class_arithmetic class_logic
    class_shuffle class_move class_branch class_other width_scalar width_128 width_256 width_512
    stack_bytes code_bytes simulated_inputs callgrind_instructions callgrind_difference
    simulated_i1_misses simulated_d1_misses simulated_ll_misses simulated_branch_misses
    estimated_cycles note"""
SAMPLE_COLUMNS = "scheme operation variant process round batch elapsed stratum value unit"


def lacking(released, offered):
    """The words of `released` that are not among the names in `offered`."""
    return set(released.split()) - set(offered)


def usage(name):
    """A command's arguments and its options, written as in COMMANDS."""
    found = typer.main.get_command(app)
    for word in name.split():
        found = found.commands[word]
    arguments, options = [], []
    for parameter in found.params:
        if parameter.param_type_name == "argument":
            word = "<>..." if parameter.nargs == -1 else "<>"
            arguments.append(word if parameter.required else f"[{word}]")
        else:
            values = "" if parameter.is_flag else "=" * parameter.nargs
            repeats = "..." if parameter.multiple else ""
            options += [flag + values + repeats for flag in parameter.opts]
    return arguments, options


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_takes_its_arguments_and_options(name):
    arguments, options = usage(name)
    released = COMMANDS[name].split()
    assert arguments == [word for word in released if "<>" in word]
    assert {word for word in released if "<>" not in word} <= set(options)


def test_config_keys(tmp_path):
    (tmp_path / "config.yaml").write_text(json.dumps(CONFIG))
    config = read_config(tmp_path, {})
    assert {key: getattr(config, key) for key in CONFIG} == CONFIG


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: function.__name__)
def test_a_function_keeps_its_parameters_and_defaults(function):
    names, defaults = SIGNATURES[function]
    parameters = inspect.signature(function).parameters
    by_position = [name for name, p in parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
    required = [name for name, p in parameters.items() if p.default is p.empty]
    assert by_position[: len(names.split())] == names.split()
    assert required == [name for name in names.split() if name not in defaults]
    assert {name: parameters[name].default for name in defaults} == defaults


def test_the_results_of_stats():
    slow, fast = [[4, 5, 6]] * 5, [[1, 2, 3]] * 5
    found = stats.speedup(slow, fast)
    assert isinstance(found, stats.Speedup)
    assert not lacking("estimate low high verdict p processes warnings", dir(found))
    test = stats.mann_whitney(slow, fast)
    assert isinstance(test, stats.MannWhitney)
    assert not lacking("u p log10_p", dir(test))


def test_a_kem():
    kem = pqbench.kem(variant="o3")
    ek, dk = kem.keygen(d=bytes(32), z=bytes(32))
    secret, ct = kem.encaps(ek=ek, m=bytes(32))
    assert kem.decaps(dk=dk, ct=ct) == secret


def test_a_signature_scheme():
    dsa = pqbench.dsa(variant="o3")
    pk, sk = dsa.keygen(seed=bytes(32))
    sig = dsa.sign(sk=sk, message=b"m", ctx=b"", rnd=bytes(32))
    assert sig == dsa.sign(sk, b"m")
    assert dsa.verify(pk=pk, message=b"m", sig=sig, ctx=b"") and dsa.verify(pk, b"m", sig)
    internal = dsa.sign_internal(sk=sk, message=b"m", rnd=bytes(32))
    assert dsa.verify_internal(pk=pk, message=b"m", sig=internal)


@pytest.fixture
def whole_run(tmp_path):
    """Both stored fixtures as one run: a study, and its three experiments on migration."""
    folder = shutil.copytree(RUN, tmp_path / "data/old")
    return shutil.copytree(FIXTURES / "format-1-experiments", folder, dirs_exist_ok=True)


def test_a_stored_run(whole_run):
    found = pqbench.load(whole_run)
    assert not lacking(SAMPLE_COLUMNS, found.samples)
    assert not lacking(SAMPLE_COLUMNS, found.single_calls)
    assert not lacking("plan host timer builds", dir(found.setup))
    assert (len(found.processes), len(found.skipped)) == (5, 0)
    assert set(found.experiments) == {"classical", "handshake", "threads"}
    estimates = found.experiments["classical"].supplements["estimates"]
    assert not lacking("table missing facts", dir(estimates))


def test_the_result_of_compare(tmp_path):
    found = pqbench.compare(RUN, RUN, fail_if_slower=5)
    assert not lacking(SAVED_COMPARISON_KEYS, found.comparisons)
    assert (found.geomean, len(found.skipped), found.gate.passed) == (1, 0, True)
    assert found.warnings
    forms = {"txt": "table", "json": "json", "csv": "csv", "md": "markdown", "tex": "latex"}
    for suffix, form in forms.items():
        found.save(path=tmp_path / f"saved.{suffix}")
        assert (tmp_path / f"saved.{suffix}").read_bytes().decode() == found.render(form=form)
    assert found.render() == found.render("table")


def test_the_json_of_compare(tmp_path):
    (tmp_path / "old.csv").write_text("operation,ns\nkept,2\ngone,3\n")
    (tmp_path / "new.csv").write_text("operation,ns\nkept,1\nfresh,3\n")
    options = ("--json", "--fail-if-slower", 5)
    done = command("compare", "old.csv", "new.csv", *options, cwd=tmp_path, status=1)
    found = json.loads(done.stdout)
    assert not lacking("comparisons skipped geomean warnings gate", found)
    assert not lacking(SAVED_COMPARISON_KEYS, found["comparisons"][0])
    assert not lacking("variant reason scheme operation side", found["skipped"][0])
    assert not lacking(GATE_KEYS, found["gate"])


def test_the_json_of_measure_and_its_environment(tmp_path):
    arguments = ("o3", "o3-twin", "avx2", "--op", "tomsg", "--fail-if-slower", 5)
    environment = {"PQBENCH_HIDE_FEATURES": "avx2", "PQBENCH_LOCK": tmp_path / "lock"}
    found = measure(*arguments, processes=1, status=1, **environment)
    (row,), (skipped,) = found["comparisons"], found["skipped"]
    assert not lacking(COMPARISON_KEYS, row)
    assert not lacking(GATE_KEYS, found["gate"])
    assert skipped["variant"] == "avx2" and skipped["reason"]
    assert (tmp_path / "lock").exists()


def test_the_json_of_count_and_its_environment():
    done = command("count", "o3", "--op", "tomsg", "--json", PQBENCH_VALGRIND="none")
    found = json.loads(done.stdout)
    (row,) = found["counts"]
    assert not lacking(COUNT_KEYS, row)
    assert (found["skipped"], row["estimated_cycles"]) == ([], None)


def test_the_compiler_is_taken_from_the_environment(tmp_path):
    done = command("check", "o3", CC="no-such-cc", PQBENCH_CACHE=tmp_path, status=2)
    assert "no-such-cc" in done.stderr


def test_the_csv_files_and_numbers_of_the_stored_fixtures(whole_run, tmp_path):
    released = yaml.safe_load((FIXTURES / "released-outputs.yaml").read_text())
    run(SNAKEMAKE, "--config", "run=old", "--", "paper/build/old/report.html", cwd=tmp_path)
    for name, columns in released["columns"].items():
        header = (tmp_path / f"figures/old/{name}.csv").read_text().splitlines()[0]
        assert not lacking(columns, header.split(",")), name
    numbers = (tmp_path / "paper/build/old/numbers.tex").read_text()
    assert not lacking(released["numbers"], re.findall(r"\\pqbdefine\{(.*?)\}", numbers))
