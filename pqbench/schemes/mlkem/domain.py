"""The correctness check of ML-KEM's kernels in the NTT domain, whose form is each library's own."""

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.answers import WrongAnswer, congruent, find_order
from pqbench.schemes.calls import Array, Caller, Calls, In, InOut, Out
from pqbench.schemes.mlkem import Q
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.inputs import Inputs
from pqbench.schemes.mlkem.model import N

KERNELS = ("ntt", "invntt", "basemul")
# Montgomery arithmetic leaves one of these factors in a result.
SCALES = (1, 2**16 % Q, pow(2**16, -1, Q))
_ANY_ORDER = " in any order of coefficients"


def check(operation: str, inputs: Inputs, call: Caller) -> bool:
    """Returns whether one of KERNELS could be checked. Raises VariantError for a wrong answer."""
    if call.has("ntt"):
        (f,) = _operands(inputs.calls("ntt"))
        spectra = fips203.ntt(f)
        if find_order(_transform("ntt", f, call), spectra, Q, SCALES) is None:
            return _check_other_domain(f, inputs, call)
        # Once more, with the negative coefficients that the timed calls have.
        order = find_order(call("ntt", inputs.calls("ntt"))[0], spectra, Q, SCALES)
        if order is None:
            raise WrongAnswer("ntt", "FIPS 203")
    elif call.has("invntt"):
        (spectra,) = _operands(inputs.calls("invntt"))
        order = find_order(spectra, fips203.ntt(_transform("invntt", spectra, call)), Q, SCALES)
        if order is None:
            raise WrongAnswer("invntt", "FIPS 203", _ANY_ORDER)
        if operation == "invntt":
            return True
    else:
        # No transform tells the order, so a difference from the standard's proves nothing.
        return _is_right(operation, inputs.calls(operation), np.arange(N), call)
    if operation != "ntt" and not _is_right(operation, inputs.calls(operation), order, call):
        raise WrongAnswer(operation, "FIPS 203")
    return True


def _is_right(operation: str, calls: Calls, order: Array, call: Caller) -> bool:
    """Whether invntt or basemul agrees with the model, for a domain that is kept in `order`."""
    operands = [rows[..., np.argsort(order)] for rows in _operands(calls)]
    if operation == "invntt":
        expected = fips203.inverse_ntt(operands[0])
    else:
        expected = fips203.dot(*operands)[:, order]
    return congruent(call(operation, calls)[0], expected, Q, SCALES)


def _check_other_domain(f: Array, inputs: Inputs, call: Caller) -> bool:
    """The transform is not FIPS 203's in any order. It may still be right, as a shorter NTT is."""
    if not call.has("invntt"):
        raise WrongAnswer("ntt", "FIPS 203", f"{_ANY_ORDER}. If it is meant to, name invntt too")
    spectra = _transform("ntt", f, call)
    if find_order(spectra, f, Q, SCALES) is not None:
        raise VariantError("ntt gives a wrong answer: it transforms nothing")
    if not congruent(_transform("invntt", spectra, call), f, Q, SCALES):
        raise WrongAnswer("ntt", "FIPS 203", f"{_ANY_ORDER}, and invntt does not undo it")
    if not call.has("basemul"):
        return False
    a, b = _operands(inputs.calls("basemul"))
    operands = (In(_transform("ntt", rows, call).astype(np.int16)) for rows in (a, b))
    product = call("basemul", Calls((Out(N, np.int16), *operands)))[0]
    expected = fips203.inverse_ntt(fips203.dot(fips203.ntt(a), fips203.ntt(b)))
    # Each operand carries the domain's constant factor, so the product may carry any.
    if not congruent(_transform("invntt", product, call), expected, Q, range(1, Q)):
        raise VariantError("ntt, basemul and invntt give a wrong answer: not the ring's product")
    return True


def _operands(calls: Calls) -> list[Array]:
    return [rows.reshape(len(rows), -1, N).astype(np.int64) for rows in calls.inputs]


def _transform(operation: str, polys: Array, call: Caller) -> Array:
    """Reduced on both sides, since one kernel's output may be out of the next one's range."""
    rows = (polys.reshape(-1, N).astype(np.int64) % Q).astype(np.int16)
    return call(operation, Calls((InOut(rows),)))[0].astype(np.int64).reshape(polys.shape) % Q
