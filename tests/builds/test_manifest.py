"""Reading manifests, naming them, and choosing what to time. Nothing is compiled here."""

import pytest
from manifests import SCHEME, write

from pqbench.builds import peers
from pqbench.builds.implementations import resolve
from pqbench.builds.manifests.schema import read_manifest
from pqbench.builds.selection import choose_comparison
from pqbench.config import read_config
from pqbench.errors import InputError, PqbenchError
from pqbench.experiments.study.planning import plan_study

SAVED = """\
Name: 007
sources: [src\\a.c]
cflags: -O2 "-DGREETING=a b"
defines: [FAST, LEVEL=1]
schemes:
  ml_kem_512: &small
    cflags: [-mavx2 -mbmi2]
    symbols: {NTT: my_ntt}
  mlkem1024:
    <<: *small
    defines: {LEVEL: 4}
"""
SOURCE = {"a.c": ""}


def with_ntt(folder, scheme=SCHEME, **keys):
    return write(folder, SOURCE, schemes={scheme: {"symbols": {"ntt": "f"}}}, **keys)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "m.yaml").write_bytes(SAVED.replace("\n", line_end).encode(encoding))
    manifest = read_manifest(tmp_path / "m.yaml")
    assert manifest.name == "007"
    assert manifest.operations == {"ML-KEM-512": ("ntt",), "ML-KEM-1024": ("ntt",)}
    part = manifest.part("ML-KEM-1024")
    assert part.sources == ("src/a.c",)
    assert part.cflags == ("-O2", "-DGREETING=a b", "-mavx2", "-mbmi2")
    assert part.define_flags == ["-DFAST", "-DLEVEL=4"]


def test_pasted_spaces_and_an_empty_name_do_no_harm(tmp_path):
    text = "name:\nsources:\xa0[a.c]\nfunctions:\n\xa0\xa0f:\xa0g\n"
    (tmp_path / "pasted.yaml").write_text(text, encoding="utf-8")
    manifest = read_manifest(tmp_path / "pasted.yaml")
    assert (manifest.name, manifest.sources, manifest.functions) == ("pasted", ("a.c",), {"f": "g"})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"source": ["a.c"]}, "Did you mean 'sources'"),
        ({"sources": ["b.c"]}, "There is no file b.c"),
        ({"sources": ["*.S"]}, r"No source matches \*.S"),
        ({"sources": ["."]}, "is a folder"),
        ({"sources": ["m.yaml"]}, "is no .c"),
        ({"sources": ["a.c"], "library": "a.so"}, "either `sources` or `library`"),
        ({"include": ["inc"]}, "no folder inc"),
        ({"functions": {}}, "nothing to time"),
        ({"functions": {"f": "f(void *)"}}, "is no symbol"),
        ({"name": "x" * 100}, "is no name"),
        ({"cflags": ["-Wl", "-z", "now"]}, "in quotes"),
        ({"cflags": "-DA='"}, "No closing quotation"),
        ({"requires": ["axv2"]}, "Did you mean 'avx2'"),
        ({"schemes": [SCHEME]}, "Under `schemes`"),
        ({"schemes": {"ML-KEM-786": {}}}, "Did you mean 'ML-KEM-768'"),
        ({"schemes": {SCHEME: {"symbol": {}}}}, "Did you mean 'symbols'"),
        ({"schemes": {SCHEME: {"symbols": {"encap": "f"}}}}, "Did you mean 'encaps'"),
        ({"schemes": {SCHEME: {"symbols": {"ntt": "f", "NTT": "g"}}}}, "given twice"),
    ],
)
def test_a_bad_manifest_names_the_file_and_the_cause(tmp_path, keys, message):
    with pytest.raises(InputError, match=f"m.yaml: .*{message}"):
        resolve([write(tmp_path, SOURCE, **keys)])


def test_different_code_never_shares_a_name(tmp_path):
    old, new = (write(tmp_path / side, SOURCE) for side in ("old", "new"))
    taken = [write(tmp_path / name, SOURCE, name=name) for name in ("avx2", "x-twin")]
    again = str(tmp_path / "new/../old/m.yaml")
    words = [old, new, f"{old}-twin", "mine (new)-twin", again, *taken, "avx2"]
    assert [implementation.name for implementation in resolve(words)] == [
        *("mine (old)", "mine (new)", "mine (old)-twin", "mine (new)-twin", "mine (old)"),
        *("avx2 (manifest)", "x-twin (manifest)", "avx2"),
    ]


def test_flags_and_requires_name_the_features(tmp_path):
    path = write(tmp_path, SOURCE, cflags=["-mavx2", "-mtune=generic"], requires=["AVX-512"])
    assert resolve([path])[0].features == ("avx512f", "avx2")


def test_a_race_takes_what_both_sides_have(tmp_path):
    both = with_ntt(tmp_path / "both", functions={"chain": "f"})
    custom = write(tmp_path / "custom", SOURCE, functions={"chain": "f"})
    small = with_ntt(tmp_path / "small", "ML-KEM-512")

    def race(*words, schemes=(), operations=()):
        return choose_comparison(resolve(words), schemes, operations)

    cells, remarks = race("o3", both)
    assert cells == [(SCHEME, "ntt")]
    assert "mine has no invntt, basemul" in remarks[0]
    assert (SCHEME, "keccak_batch") not in race("o3", "o0")[0]
    assert race("o3", "o0", operations=["keccak_batch"])[0] == [(SCHEME, "keccak_batch")]
    assert race("o3", small)[0] == [("ML-KEM-512", "ntt")]
    assert race(both, custom)[0] == [("custom", "chain")]
    assert race(both, f"{both}-twin", operations=["chain"])[0] == [("custom", "chain")]
    assert race(both, f"{both}-twin", schemes=["Custom"])[0] == [("custom", "chain")]
    assert "--scheme custom" in race(both, f"{both}-twin")[1][0]
    with pytest.raises(InputError, match=r"nothing in common.*custom \(chain\)"):
        race("o3", custom)


def test_a_study_finds_manifests_beside_its_config_and_takes_their_schemes(tmp_path):
    with_ntt(tmp_path / "my code", "ML-KEM-512", functions={"chain": "f"})
    (tmp_path / "config.yaml").write_text("profile: quick\nvariants: [my code/m.yaml, lto]\n")
    plan, _ = plan_study(read_config(tmp_path, {}), tmp_path)
    assert plan.variants == ("mine", "lto", "mine-twin")
    assert plan.schemes == (SCHEME, "ML-KEM-512", "custom")


def test_long_studies_take_the_installed_peers(tmp_path, monkeypatch):
    name, path = peers.PEER_NAMES[0], tmp_path / with_ntt(tmp_path)
    with pytest.raises(PqbenchError, match=r"pqbench peers install|x86-64 Linux only"):
        resolve([name])
    monkeypatch.setattr(peers, "peer_manifest", lambda _: path)
    monkeypatch.setattr(peers, "default_peers", lambda: [name])

    def origins(**settings):
        _, implementations = plan_study(read_config(tmp_path, settings), tmp_path)
        return {implementation.name: implementation.origin for implementation in implementations}

    assert origins()[name] == "peer"
    assert name not in origins(profile="quick") | origins(variants="o3")
