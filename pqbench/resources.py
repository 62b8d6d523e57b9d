"""Where the C, the workflow and the paper's templates are: in the wheel, or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
CSRC = ROOT / "csrc"
PEER_SOURCES = ROOT / "peers"
SNAKEFILE = ROOT / "Snakefile"
PAPER_TEMPLATES = ROOT / "paper" / "templates"
PROFILES = ROOT / "profiles"
