"""What a job runs on its node: the usual workflow, as far as the samples."""

import json
import os
import subprocess
import sys
from pathlib import Path

from pqbench.resources import PROFILES, SNAKEFILE

LOG = "study.log"


def main(order_file: Path) -> int:
    order = json.loads(order_file.read_bytes())
    settings = order_file.absolute().with_name("settings.json")
    settings.write_text(json.dumps(order["settings"]))
    command = [
        *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(SNAKEFILE)),
        *("--workflow-profile", str(PROFILES / "default"), "--configfile", str(settings)),
        *("--cores", str(order["cpus"]), "--", f"data/{order['settings']['run']}/run.json"),
    ]
    # A user's own profile could send these rules on to other nodes.
    environment = {key: value for key, value in os.environ.items() if key != "SNAKEMAKE_PROFILE"}
    # Afresh: the errors of an attempt that was pre-empted would pass for this one's.
    with order_file.with_name(LOG).open("w") as log:
        done = subprocess.run(command, cwd=order["folder"], env=environment, stdout=log, stderr=log)
    return min(abs(done.returncode), 2)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
