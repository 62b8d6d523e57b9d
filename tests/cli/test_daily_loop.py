"""Which commit, which function, and keeping what was measured."""

import json
import platform
import subprocess

import pytest
from commands import pqbench as command

import pqbench
from pqbench.builds.revisions import Repository
from pqbench.errors import InputError
from pqbench.workflow import history

pytestmark = pytest.mark.xdist_group("daily loop")
SOURCE = """\
__attribute__((noinline)) static void spin(volatile unsigned *x) {
    for (int i = 0; i < %d; i++) *x = *x * 3 + 1;
}
void work(void *scratch) { spin(scratch), spin(scratch); }
"""
LATER = "void later(void *scratch) { (void)scratch; }\n"
MANIFEST = "sources: [f.c]\ncflags: [-O1]\nfunctions: {work: work, later: later}\n"


def git(folder, *words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    return subprocess.check_output(["git", "-C", folder, *identity, *words], text=True).strip()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Of its commits, 2 does not build, 4 does ten times the work, and only 5 has `later`."""
    folder, commits = tmp_path_factory.mktemp("repository"), []
    git(folder, "init", "-q")
    quick, slow = SOURCE % 100, SOURCE % 1000
    for number, source in enumerate([quick, quick, "no C", quick, slow, slow + LATER]):
        (folder / "f.c").write_text(source)
        git(folder, "add", "f.c")
        git(folder, "commit", "-q", "--allow-empty", "-m", f"<b>{number}")
        commits.append(git(folder, "rev-parse", "HEAD"))
    (folder / "pqbench.yaml").write_text(MANIFEST)
    return folder, commits


def test_a_range_begins_at_its_start(repository):
    folder, commits = repository
    assert list(Repository(folder).history("HEAD~2..")) == commits[3:]
    assert list(Repository(folder).history("HEAD")) == commits
    for bad in ("HEAD..HEAD~1", "nowhere..HEAD", "HEAD~1...HEAD", "--all", ""):
        with pytest.raises(InputError):
            Repository(folder).history(bad)


def test_history_passes_over_what_does_not_build_or_changes_nothing(repository, tmp_path):
    folder, commits = repository
    before, page = git(folder, "status", "--porcelain"), tmp_path / "a.html"
    said = command("history", folder, "HEAD~5..HEAD~1", "--op", "work", "--json", "-o", page)
    found = json.loads(said.stdout)
    assert [skip["commit"] for skip in found["skipped"]] == [commits[2]]
    assert {commits[4]} <= {point["commit"] for point in found["points"]} <= {*commits[3:5]}
    assert "<b>" not in page.read_text()
    assert git(folder, "status", "--porcelain") == before


def test_a_long_range_is_narrowed_to_its_step(monkeypatch):
    commits, timed = [f"{number:040}" for number in range(1000)], set()

    class Pretended(history._Search):
        def _code_at(self, at):
            return self._code.setdefault(at, at)

        def _passes(self, at):
            return True

        def _time(self, together):
            timed.update(together)
            return [{"commit": commits[min(at for at in together if at >= 617)]}]

    monkeypatch.setattr(history, "Toolchain", lambda: None)
    found = history.History(commits, {})
    Pretended(None, None, None, found).between(0, 999)
    assert found.steps == [{"commit": commits[617]}]
    assert len(timed) < 40


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it needs an x86-64 CPU")
def test_the_function_that_changed_has_all_of_the_change(repository):
    words = ("count", repository[0], "--revisions", "HEAD~2", "HEAD~1", "--op", "work")
    before, after = json.loads(command(*words, "--by-function", "--json").stdout)["counts"]
    for row in (before, after):
        assert sum(row["functions"].values()) == row["instructions"]
    assert before["functions"]["work"] == after["functions"]["work"]
    assert after["functions"]["spin"] > 9 * before["functions"]["spin"]
    table = command(*words, "--by-function").stdout
    assert "spin" in table
    assert "\nwork " not in table.partition("function")[2]


def test_a_saved_run_gives_the_numbers_that_were_reported(tmp_path):
    folder = tmp_path / "run"
    found = pqbench.measure("o0", "o3", operations="ntt", processes=2, save=folder).comparisons
    assert len(pqbench.load(folder).processes) == 2
    again = pqbench.analyse(folder)["comparisons"].query("baseline == 'o0' and candidate == 'o3'")
    assert list(again["speedup"]) == pytest.approx(list(found["speedup"]))
    compared = pqbench.compare(folder, folder, baseline_variant="o0", candidate_variant="o3")
    assert list(compared.comparisons["operation"]) == ["ntt"]
    assert "never overwritten" in command("measure", "o0", "o3", "--save", folder, status=2).stderr


def test_the_command_line_answers_as_people_expect(tmp_path):
    assert command("--version").stdout.startswith("pqbench ")
    assert "..." not in command("--help").stdout.partition("Commands")[2]
    assert "signatures" in command("measure", "o0", "o3", "--scheme", "Ed25519", status=2).stderr
    said = command("run", "--set", "proceses=3", cwd=tmp_path, status=2).stderr
    assert "'processes'" in said
    assert "ML-KEM-9" in command("run", "--schemes", "ML-KEM-9", cwd=tmp_path, status=2).stderr
