"""Judging the kernels of the NTT domain, whose form is each implementation's own."""

import numpy as np

from pqbench.schemes.calls import Array, Caller, Calls, In, InOut, Out
from pqbench.schemes.mlkem import Q
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.answers import SCALES, MlKemWorkload, WrongAnswer, find_order
from pqbench.schemes.mlkem.model import N

KERNELS = ("ntt", "invntt", "basemul")
_DIFFERS = "gives a wrong answer: it differs from FIPS 203's"


def check(operation: str, workload: MlKemWorkload, call: Caller) -> bool:
    """Raises VariantError for a wrong answer. False: the answer cannot be checked."""
    if call.has("ntt"):
        f = _operands(workload.calls("ntt"))[0]
        if find_order(_transform("ntt", f, call), fips203.ntt(f)) is None:
            return _check_other_domain(f, workload, call)
        return workload.check(operation, call)
    if not call.has("invntt"):
        return workload.check(operation, call)
    # With no ntt, the inverse tells the order.
    spectra = _operands(workload.calls("invntt"))[0]
    order = find_order(spectra, fips203.ntt(_transform("invntt", spectra, call)))
    if order is None:
        raise WrongAnswer(f"invntt {_DIFFERS} in any order of coefficients")
    if operation == "basemul":
        calls = workload.calls(operation)
        product = fips203.dot(*(rows[..., np.argsort(order)] for rows in _operands(calls)))
        if not _proportional(call(operation, calls)[0], product[:, order], SCALES):
            raise WrongAnswer(f"basemul {_DIFFERS}")
    return True


def _check_other_domain(f: Array, workload: MlKemWorkload, call: Caller) -> bool:
    """The transform is not FIPS 203's in any order. It may still be right, as a shorter NTT is."""
    if not call.has("invntt"):
        raise WrongAnswer(
            f"ntt {_DIFFERS} in any order of coefficients. If it is meant to, name invntt too"
        )
    spectra = _transform("ntt", f, call)
    if find_order(spectra, f) is not None:
        raise WrongAnswer("ntt gives a wrong answer: it transforms nothing")
    if not _proportional(_transform("invntt", spectra, call), f, SCALES):
        raise WrongAnswer(
            f"ntt {_DIFFERS} in any order of coefficients, and invntt does not undo it"
        )
    if not call.has("basemul"):
        return False
    a, b = _operands(workload.calls("basemul"))
    operands = (In(_transform("ntt", rows, call).astype(np.int16)) for rows in (a, b))
    product = call("basemul", Calls((Out(N, np.int16), *operands)))[0]
    expected = fips203.inverse_ntt(fips203.dot(fips203.ntt(a), fips203.ntt(b)))
    # Each operand carries the domain's constant factor, so the product may carry any.
    if not _proportional(_transform("invntt", product, call), expected, None):
        raise WrongAnswer("ntt, basemul and invntt give a wrong answer: not the ring's product")
    return True


def _operands(calls: Calls) -> list[Array]:
    inputs = (argument.rows for argument in calls.arguments if isinstance(argument, In))
    return [rows.reshape(len(rows), -1, N).astype(np.int64) for rows in inputs]


def _transform(operation: str, polys: Array, call: Caller) -> Array:
    """Reduced on both sides, since one kernel's output may be out of the next one's range."""
    rows = (polys.reshape(-1, N).astype(np.int64) % Q).astype(np.int16)
    return call(operation, Calls((InOut(rows),)))[0].astype(np.int64).reshape(polys.shape) % Q


def _proportional(output: Array, expected: Array, scales: tuple[int, ...] | None) -> bool:
    """None: any factor but zero."""
    ours, theirs = output.ravel().astype(np.int64) % Q, expected.ravel() % Q
    at = np.flatnonzero(theirs)[0]
    scale = int(ours[at]) * pow(int(theirs[at]), -1, Q) % Q
    return scale in (scales or range(1, Q)) and np.array_equal(ours, theirs * scale % Q)
