"""NIST's ACVP vectors, where they lie beside the checkout."""

import gzip
import json
import re
from functools import cache

import pytest
from commands import SHARED

from pqbench.schemes.mlkem import PARAMETERS


@cache
def _groups(name):
    return json.loads(gzip.decompress((SHARED / f"vectors/{name}.json.gz").read_bytes()))


def _decoded(value):
    is_hex = isinstance(value, str) and re.fullmatch("[0-9A-F]*", value)
    return bytes.fromhex(value) if is_hex else value


def require_vectors():
    if not (SHARED / "vectors").is_dir():
        pytest.skip("NIST's ACVP vectors are not beside the checkout")


def acvp_cases(name, scheme):
    """Each case with its group's fields too."""
    require_vectors()
    for group in _groups(name)["testGroups"]:
        for case in group["tests"] if group["parameterSet"] == scheme else ():
            yield {field: _decoded(value) for field, value in (group | case).items()}


def accepts(call, *arguments):
    try:
        call(*arguments)
    except ValueError:
        return False
    return True


def check_kem(kem, scheme):
    count = 0
    for case in (c for n in ("keyGen", "encapDecap") for c in acvp_cases(f"ML-KEM-{n}", scheme)):
        function, valid = case.get("function", "keyGen"), case.get("testPassed")
        count += 1
        if function == "keyGen":
            assert kem.keygen(case["d"], case["z"]) == (case["ek"], case["dk"])
        elif function == "encapsulation":
            assert kem.encaps(case["ek"], case["m"]) == (case["k"], case["c"])
        elif function == "decapsulation":
            assert kem.decaps(case["dk"], case["c"]) == case["k"]
        elif function == "encapsulationKeyCheck":
            assert accepts(kem.encaps, case["ek"], bytes(32)) == valid
        else:
            ciphertext = bytes(PARAMETERS[scheme].ciphertext_bytes)
            assert accepts(kem.decaps, case["dk"], ciphertext) == valid
    assert count == 80


def check_dsa(dsa, scheme):
    count = 0
    for name in ("keyGen", "sigGen", "sigVer"):
        for case in acvp_cases(f"ML-DSA-{name}", scheme):
            count += 1
            if name == "keyGen":
                assert dsa.keygen(case["seed"]) == (case["pk"], case["sk"])
            elif name == "sigGen":
                rnd = case.get("rnd", bytes(32))
                assert dsa.sign_internal(case["sk"], case["message"], rnd) == case["signature"]
            else:
                valid = dsa.verify_internal(case["pk"], case["message"], case["signature"])
                assert valid == case["testPassed"]
    assert count == 60
