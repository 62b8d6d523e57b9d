"""Which peers there are, and the flags of each."""

from dataclasses import dataclass

from pqbench.errors import unknown_name
from pqbench.variants import X86_64, X86_64_V3, platform_of

NATIVE_SUFFIX = "-native"
# It holds the KEMs besides ML-KEM, and Falcon. It is installed along with the second.
KEM_PEER, KEM_PEER_COMES_WITH = "liboqs-kems", "liboqs"


@dataclass(frozen=True)
class Peer:
    name: str
    # The module of pqbench.builds.peers.projects that installs it.
    project: str
    flags: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    # Which of the project's implementations, where it has several.
    edition: str = ""
    # One parameter set a family is enough to show what flags do.
    all_sets: bool = True

    @property
    def native(self) -> bool:
        return self.name.endswith(NATIVE_SUFFIX)

    @property
    def is_from_system(self) -> bool:
        """It is taken from this machine as it is, and not built from a pinned source."""
        return not self.flags

    @property
    def cpu(self) -> str:
        """The target, as both -march and Rust's target-cpu spell it."""
        return "native" if self.native else "x86-64-v3"


def _both_builds(name: str, project: str, edition: str = "") -> tuple[Peer, Peer]:
    return (
        Peer(name, project, ("-O3", "-march=x86-64-v3"), X86_64_V3, edition),
        Peer(name + NATIVE_SUFFIX, project, ("-O3", "-march=native"), X86_64_V3, edition),
    )


_X86 = platform_of(X86_64)
_ALL = (
    Peer("pqclean-clean", "pqclean", _X86.variants["o3"].flags, edition="clean"),
    Peer("pqclean-clean-native", "pqclean", ("-O3", "-march=native"), edition="clean"),
    *(
        Peer(f"pqclean-clean-{rung.name}", "pqclean", rung.flags, rung.features, "clean", False)
        for rung in _X86.ladder
        if not rung.hand_written and rung.name != "o3"
    ),
    *_both_builds("pqclean-avx2", "pqclean", "avx2"),
    *_both_builds("liboqs", "liboqs"),
    # x86-64-v3 lacks the two instructions on which FrodoKEM's and BIKE's speed rests.
    Peer(KEM_PEER, "liboqs", ("-O3", "-march=x86-64-v3", "-maes", "-mpclmul"), X86_64_V3, "kems"),
    *_both_builds("aws-lc", "awslc"),
    *_both_builds("libcrux", "libcrux"),
    *_both_builds("pqmagic", "pqmagic"),
    *_both_builds("wolfssl", "wolfssl"),
    *_both_builds("graviola", "graviola"),
    Peer("openssl", "openssl"),
)
PEERS = {peer.name: peer for peer in _ALL}


def find_peer(name: str) -> Peer:
    if name not in PEERS:
        raise unknown_name("peer", name, PEERS)
    return PEERS[name]
