"""Runs the correctness check on builds, and keeps the outcome for pqbench's own.

Our code reads nothing but its arguments, so the same bytes on the same CPU pass again. Others' code
may read files or its environment, and is checked every time.
"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pqbench.builds.build import Built
from pqbench.builds.cache import (
    entry_path,
    file_sha256,
    find_files,
    hash_files,
    read_record,
    write_record,
)
from pqbench.locks import hold_file
from pqbench.records.provenance import Host
from pqbench.resources import PACKAGE
from pqbench.schemes.workload import Finding
from pqbench.timing.job import Job
from pqbench.timing.supervisor import run_job

CHECK_SEED = 203
# By scheme, then by operation.
Findings = dict[str, dict[str, Finding]]


def check_builds(harness: Path, host: Host, builds: Sequence[Built], *, again: bool) -> Findings:
    """Checks one variant's builds. With `again`, it trusts no earlier outcome.

    Raises VariantError for a wrong answer.
    """
    if not all(built.recipe.is_own for built in builds):
        return _check(harness, builds)
    checker = (_checking_code(), file_sha256(harness), host.cpu, host.features)
    entries = {
        built.recipe.scheme: entry_path("checks", built.hashes[built.code_file], *checker)
        for built in builds
    }
    # A twin has the same bytes, and waits here for its original's outcome.
    with hold_file(min(entries.values()).with_suffix(".lock")):
        kept = {scheme: {} if again else read_record(entry) for scheme, entry in entries.items()}
        found = _check(harness, [built for built in builds if not kept[built.recipe.scheme]])
        for scheme, findings in found.items():
            write_record(entries[scheme], {name: asdict(each) for name, each in findings.items()})
    return {
        scheme: found.get(scheme) or {name: Finding(**each) for name, each in record.items()}
        for scheme, record in kept.items()
    }


def _check(harness: Path, builds: Sequence[Built]) -> Findings:
    if not builds:
        return {}
    job = Job(harness, tuple(built.target() for built in builds), CHECK_SEED)
    return {scheme: findings for (_, scheme), findings in run_job(job).findings.items()}


@cache
def _checking_code() -> str:
    """A hash of the files' bytes: `code_sha256` would parse them all, in every command."""
    return hash_files(PACKAGE, find_files(PACKAGE, ["schemes/**/*.py", "timing/*.py"]))
