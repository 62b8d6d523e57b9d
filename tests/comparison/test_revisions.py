"""One manifest at two git revisions."""

import pytest
from commands import measure
from manifests import shell, storing, write

from pqbench.builds.revisions import at_revisions
from pqbench.errors import InputError

GIT = "git -c user.name=t -c user.email=t@example.org -c protocol.file.allow=always"


def commit(folder, tag):
    shell(folder, f"{GIT} add -A && {GIT} commit -q --allow-empty -m {tag} && git tag {tag}")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def source(implementation, name="../src/f.c"):
    return (implementation.path.parent / name).read_text()


@pytest.fixture
def repository(tmp_path):
    """`bare` has no manifest yet; f stores 1 at `one`, 2 at `two`, and 3 in the work tree."""
    top = tmp_path / "it's mine"
    (top / "src").mkdir(parents=True)
    shell(top, "git init -q && echo 'src export-ignore' > .gitattributes")
    (top / "src/f.c").write_text(storing(1))
    commit(top, "bare")
    write(top / "bench", {}, sources=["../src/*.c"])
    commit(top, "one")
    (top / "src/f.c").write_text(storing(2))
    commit(top, "two")
    (top / "src/f.c").write_text(storing(3))
    return top


def test_each_side_has_its_own_files_and_the_repository_is_untouched(repository, monkeypatch):
    before, manifest = snapshot(repository), str(repository / "bench/m.yaml")
    monkeypatch.setenv("GIT_INDEX_FILE", str(repository / ".git/index"))
    implementations = [
        *at_revisions(manifest, ["HEAD~1", "two"])[0],
        *at_revisions(manifest, "..")[0],
    ]
    assert list(map(source, implementations)) == [storing(n) for n in (1, 2, 3, 3)]
    names = ["mine (HEAD~1)", "mine (two)", "mine (work tree)", "mine (work tree)-twin"]
    assert [implementation.name for implementation in implementations] == names
    assert snapshot(repository) == before


@pytest.mark.parametrize(
    ("revision", "message"),
    [
        ("nowhere", "no commit 'nowhere'"),
        ("HEAD:src", "no commit"),
        ("one..two", "no commit"),
        ("--all", "is no revision"),
        ("", "is no revision"),
        ("bare", "At bare: there is no bench/m.yaml.*--same-manifest"),
    ],
)
def test_a_revision_that_cannot_be_used(repository, revision, message):
    with pytest.raises(InputError, match=message):
        at_revisions(str(repository / "bench/m.yaml"), [revision, "."])


def test_a_new_manifest_can_build_an_old_revision(repository):
    manifest = str(repository / "bench/m.yaml")
    (old, _), _ = at_revisions(manifest, ["bare", "."], same_manifest=True)
    assert source(old) == storing(1)


def test_a_shallow_clone_and_no_repository(repository, tmp_path):
    shell(repository, 'git clone -q --depth 1 "file://$PWD" ../shallow')
    with pytest.raises(InputError, match="shallow: run git fetch --unshallow"):
        at_revisions(str(tmp_path / "shallow/bench/m.yaml"), ["HEAD~1", "HEAD"])
    with pytest.raises(InputError, match="a manifest in a git work tree"):
        at_revisions(write(tmp_path / "loose", {"f.c": storing(1)}), ["HEAD~1", "HEAD"])


def test_files_that_are_not_the_revisions_are_refused(repository, tmp_path):
    (tmp_path / "outside.c").write_text(storing(1))
    (repository / "bench/link.c").symlink_to(repository / "src/f.c")
    faults = [
        ({"sources": ["../../outside.c"]}, "outside the repository"),
        ({"sources": [str(repository / "src/f.c")]}, "leads into the work tree"),
        ({"sources": ["*.c"]}, "leads into the work tree"),
        ({"sources": ["../src/f.c"], "cflags": [f"-I{repository}"]}, "leads into the work tree"),
        ({"library": "libbuilt.so"}, "only what was committed"),
    ]
    for index, (keys, message) in enumerate(faults):
        manifest = write(repository / "bench", {}, **keys)
        commit(repository, f"fault{index}")
        with pytest.raises(InputError, match=message):
            at_revisions(manifest, ["HEAD", "HEAD"])


def test_a_submodule_is_taken_at_its_pinned_commit(repository, tmp_path):
    shell(repository, f'git clone -q . ../library && {GIT} submodule -q add "$PWD/../library" sub')
    manifest = write(repository / "bench", {}, sources=["../sub/src/f.c"])
    commit(repository, "pinned")
    shell(repository / "sub", "git checkout -q one")
    commit(repository, "moved")
    implementations, _ = at_revisions(manifest, ["pinned", "moved"])
    assert [source(implementation, "../sub/src/f.c") for implementation in implementations] == [
        storing(2),
        storing(1),
    ]
    shell(repository, "git submodule -q deinit -f sub")
    with pytest.raises(InputError, match=r"needs the submodule sub.*git submodule update"):
        at_revisions(manifest, ["pinned", "moved"])


def test_the_gate_passes_only_what_it_tested(repository, tmp_path):
    gate = (repository / "bench/m.yaml", "--fail-if-slower", 1000, "--revisions", "one")
    found = measure(*gate, ".", "-o", tmp_path / "out.html", processes=5)
    (row,) = found["comparisons"]
    assert (row["baseline"], row["candidate"]) == ("mine (one)", "mine (work tree)")
    assert found["gate"]["passed"] and "The gate passed" in (tmp_path / "out.html").read_text()
    assert measure(*gate, ".", processes=1, status=1)["gate"]["tested"] == 0
    (repository / "src/f.c").write_text("broken")
    refused = measure(*gate, ".", "-o", tmp_path / "out.md", status=1)
    assert refused["gate"]["failures"] == ["mine (work tree)"]
    assert "does not build" in (tmp_path / "out.md").read_text()
