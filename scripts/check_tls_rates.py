"""Sets our rates beside those of a plain libssl program and of `openssl speed`, turn about.

    python scripts/check_tls_rates.py PREFIX [TURNS]

PREFIX holds OpenSSL 3.5 or later. It fails if a rate differs by more than 15%.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from pqbench.config import Config
from pqbench.experiments.measuring import measure
from pqbench.experiments.reporting import analyse
from pqbench.records.store import load
from pqbench.timing.runner import Runner
from pqbench.timing.toolchain import Toolchain

TOLERANCE = 0.15
SUITES = (
    *(("X25519", "ECDSA-256"), ("X25519", "RSA-2048")),
    *(("X25519MLKEM768", "ECDSA-256"), ("X25519MLKEM768", "ML-DSA-65")),
)
# By our name: the arguments of `req -newkey`, and the word for `speed`.
NEW_KEY = {"ECDSA-256": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"], "RSA-2048": ["rsa:2048"]}
SPEED = {"ECDSA-256": "ecdsap256", "Ed25519": "ed25519", "RSA-2048": "rsa2048"}
SPEED |= {"ML-DSA-65": "ML-DSA-65"}

Rates = dict[str, float]


def output(*command: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, text=True, check=True, capture_output=True)
    return done.stdout + done.stderr


def make_chain(openssl: Path, signature: str, folder: Path) -> None:
    folder.mkdir()
    for name, issuer in (("root", ""), ("intermediate", "root"), ("leaf", "intermediate")):
        key = ["-newkey", *NEW_KEY.get(signature, [signature]), "-noenc", "-keyout", f"{name}.key"]
        signer = ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"] if issuer else []
        made = ["-x509", "-subj", f"/CN={name}", "-out", f"{name}.pem"]
        output(openssl, "req", *made, *key, *signer, folder=folder)
    sent = (folder / f"{name}.pem" for name in ("leaf", "intermediate"))
    (folder / "chain.pem").write_text("".join(path.read_text() for path in sent))


def theirs(openssl: Path, folder: Path) -> Rates:
    rates = {}
    for group, signature in SUITES:
        files = ("chain.pem", "leaf.key", "root.pem")
        said = output(folder / "loop", group, *files, folder=folder / signature)
        for side, rate in zip(("server", "client"), said.split(), strict=True):
            rates[f"{group} + {signature}, {side}"] = float(rate)
    for scheme, word in SPEED.items():
        said = output(openssl, "speed", "-elapsed", "-seconds", "1", word)
        for operation, doing in (("sign", "sign"), ("verify", "verif")):
            found = re.search(rf"Doing .*{doing}.*: (\d+) .* in ([\d.]+)s", said)
            assert found
            rates[f"{scheme}, {operation}"] = int(found[1]) / float(found[2])
    return rates


def ours(folder: Path) -> Rates:
    began = time.monotonic()
    said = subprocess.check_output([sys.executable, "-m", "pqbench", "tls", "--json"])
    print(f"pqbench tls took {time.monotonic() - began:.0f} s.")
    rates = {
        f"{suite['group']} + {suite['signature']}, {side}": suite[f"{side}_per_second"]
        for suite in json.loads(said)["suites"]
        for side in ("server", "client")
        if not suite["resumed"]
    }
    config = Config(profile="quick", processes=2)
    measure("signatures", Runner(folder, config, Toolchain()))
    for row in analyse("signatures", load(folder))["times"].to_dict("records"):
        if row["variant"] == "openssl":
            rates[f"{row['scheme']}, {row['operation']}"] = 1 / row["seconds"]
    return rates


def main(prefix: Path, turns: int = 3) -> int:
    os.environ["PQBENCH_LIBCRYPTO"] = str(prefix)
    openssl, ratios = prefix / "bin/openssl", defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder, source = Path(scratch), Path(__file__).with_name("tls_loop.c")
        search = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        output("cc", "-O2", source, *search, "-lssl", "-lcrypto", "-o", folder / "loop")
        for signature in {signature for _, signature in SUITES}:
            make_chain(openssl, signature, folder / signature)
        for turn in range(turns):
            expected, found = theirs(openssl, folder), ours(folder / f"turn-{turn}")
            for name, rate in expected.items():
                ratios[name].append(found[name] / rate)
    for name, each in ratios.items():
        print(f"{name:<40} ours over theirs: {median(each):.2f}")
    return int(any(abs(median(each) - 1) > TOLERANCE for each in ratios.values()))


if __name__ == "__main__":
    sys.exit(
        main(Path(sys.argv[1]).absolute(), *map(int, sys.argv[2:3])) if sys.argv[1:] else __doc__
    )
