"""Where the C, the workflow and the paper's templates are: in the wheel, or in the checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parent
CSRC = ROOT / "csrc"
PEER_SOURCES = ROOT / "peers"
SNAKEFILE = ROOT / "Snakefile"
PAPER_TEMPLATES = ROOT / "paper" / "templates"
PROFILES = ROOT / "profiles"
