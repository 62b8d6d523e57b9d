"""Calling C. The only module that uses cffi."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from cffi import FFI
from numpy.typing import NDArray

from pqbench.builds.target import FUNCTION_TABLE, Target
from pqbench.errors import MachineError, VariantError
from pqbench.resources import CSRC
from pqbench.system import core_pmu

Words = NDArray[np.uint64]
# An address and a size.
Span = tuple[int, int]
_ffi: Any = FFI()
_ffi.cdef(re.split(r"/\* cdef (?:begin|end) \*/", (CSRC / "pqbench.h").read_text())[1])
_ffi.cdef(
    "void *dlopen(const char *, int); void *dlsym(void *, const char *); char *dlerror(void);"
    "typedef struct { const uint8_t *next; size_t left; size_t drawn; uint64_t seed; } pqb_coins;"
    "struct mallinfo2 { size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks,"
    " fordblks, keepcost; }; struct mallinfo2 mallinfo2(void);"
)
_loader = _ffi.dlopen(None)
# cffi looks a function up at its first use, which would clear the error that this one reports.
_last_error = _loader.dlerror
# The loader's words for a library that is sound, but that the machine does not let it map.
_MACHINE_FAULT = re.compile(
    "failed to map segment|cannot map zero-fill|cannot change memory protections|out of memory"
    "|Cannot allocate memory|Too many open files|Operation not permitted|Permission denied"
)


def _pointer(kind: str, array: NDArray[Any]) -> Any:
    return _ffi.cast(f"{kind} *", array.ctypes.data)


def allocated_bytes() -> int:
    """What this process holds from malloc. It is 0 without glibc 2.33 or later, which tells."""
    if not hasattr(_loader, "mallinfo2"):
        return 0
    heap = _loader.mallinfo2()
    return int(heap.uordblks + heap.hblkhd)


def _open(path: Path) -> Any:
    # Variants export the same names: each must stay out of the others' sight, and see itself
    # before the C library. On macOS, the linker has bound each name to its library already.
    name, mode = os.fsencode(path), os.RTLD_NOW | os.RTLD_LOCAL | getattr(os, "RTLD_DEEPBIND", 0)
    if handle := _loader.dlopen(name, mode):
        return handle
    reason = os.fsdecode(_ffi.string(_last_error()))
    if not _MACHINE_FAULT.search(reason):
        raise VariantError(f"it does not load: {reason}")
    if os.statvfs(path).f_flag & getattr(os, "ST_NOEXEC", 0):
        cure = "Its folder is mounted noexec: set TMPDIR or PQBENCH_CACHE to one that is not."
    else:
        cure = "Free some memory, or raise the limits of `ulimit -a`, and check the file's rights."
    raise MachineError(f"This machine cannot load a library: {reason}. {cure}")


def _open_bound(target: Target) -> Any:
    """Loads a library with its own dependencies, whatever others of their names are about."""
    from pqbench.builds.binaries.rebinding import bind

    with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
        try:
            library = bind(target.library, target.dependencies, Path(folder))
        except FileNotFoundError as error:
            raise VariantError(f"it does not load: {error.filename} is gone") from error
        except OSError as error:
            raise MachineError(
                f"A library cannot be copied to {Path(folder).parent}: {error.strerror}. "
                "Make room there, or set TMPDIR to another folder."
            ) from error
        return _open(library)


class Library:
    """One implementation of one scheme."""

    def __init__(self, target: Target) -> None:
        self.target = target
        handle = _open_bound(target) if target.dependencies else _open(target.library)
        table = _ffi.cast("void **", _loader.dlsym(handle, FUNCTION_TABLE.encode()))
        self.functions: dict[str, int] = {}
        for index, (operation, symbol) in enumerate(target.symbols.items()):
            function = table[index] if target.has_table else _loader.dlsym(handle, symbol.encode())
            if not function:
                raise VariantError(f"it does not export {symbol}")
            self.functions[operation] = int(_ffi.cast("uintptr_t", function))
        self._coins = _ffi.cast("pqb_coins *", _loader.dlsym(handle, b"pqb_coins"))

    @property
    def drawn(self) -> int:
        """How many bytes it took, while fed, from our randombytes (csrc/supply/randombytes.c)."""
        return int(self._coins.drawn) if self._coins else 0

    def seed_stream(self, seed: int) -> None:
        """Chooses what randombytes gives when it is not fed."""
        if self._coins:
            self._coins.seed = seed

    @contextmanager
    def fed(self, coins: NDArray[np.uint8]) -> Iterator[None]:
        """Meanwhile, randombytes gives these bytes first."""
        coins = np.ascontiguousarray(coins)
        if self._coins:
            self._coins.next, self._coins.left = _pointer("uint8_t", coins), coins.size
        try:
            yield
        finally:
            if self._coins:
                self._coins.next, self._coins.left = _ffi.NULL, 0


class Cell:
    """A function with its arguments, as the timed loop takes them."""

    def __init__(
        self,
        function: int,
        rows: Words,
        restore: tuple[NDArray[np.uint8], NDArray[np.uint8]] | None,
        stack_offset: int,
    ) -> None:
        self._kept_alive = (rows, restore)
        # Of an in-place call: a row for each call of a batch.
        self.overwritten = restore[0] if restore else None
        self.c = _ffi.new("pqb_cell *")
        self.c.function = _ffi.cast("void (*)(void)", function)
        self.c.arguments = _pointer("uintptr_t", rows)
        self.c.slots, self.c.arity = rows.shape
        self.c.stack_offset = stack_offset
        if restore:
            overwritten, pristine = restore
            self.c.overwritten = _pointer("void", overwritten)
            self.c.pristine = _pointer("void", pristine)
            self.c.pristine_slots, self.c.slot_bytes = pristine.shape

    def disturb(self, flushed: Sequence[Span], preceding: "Cell | None") -> None:
        """Before each sample, `preceding` is called and then `flushed` leaves the caches."""
        spans = _ffi.new("pqb_span[]", list(flushed))
        self._disturbance = (spans, preceding)
        self.c.spans, self.c.span_count = spans, len(flushed)
        self.c.preceding = preceding.c if preceding else _ffi.NULL


class Harness:
    """The timer and the timed loop."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._c = _ffi.dlopen(_open(path))
        self.nothing = int(_ffi.cast("uintptr_t", self._c.pqb_nothing))
        self.read_lines = int(_ffi.cast("uintptr_t", self._c.pqb_read_lines))
        # What `sample` or `probe` last found, before and after.
        self.probes = _ffi.new("pqb_probe[2]")

    def cpu_identity(self) -> tuple[str, int, int, int]:
        """The maker, family, model and stepping of an x86 CPU."""
        *maker, family, model, stepping = self._words(self._c.pqb_cpu_identity)
        return " ".join(maker), int(family), int(model), int(stepping)

    def cpu_name(self) -> str:
        return " ".join(self._words(self._c.pqb_cpu_name))

    def cpu_features(self) -> list[str]:
        return self._words(self._c.pqb_cpu_features)

    def use_cycles(self) -> int:
        """0, or the errno that says why the cycle counter cannot be read."""
        return int(self._c.pqb_timer_use_cycles(core_pmu() or 0))

    def use_ticks(self) -> None:
        self._c.pqb_timer_use_ticks()

    def lost_cycles(self) -> bool:
        return bool(self._c.pqb_timer_lost_cycles())

    def read_timer(self) -> int:
        return int(self._c.pqb_timer_read())

    def probe_timer(self, count: int, period: int) -> Words:
        elapsed = np.empty(count, np.uint64)
        self._c.pqb_timer_probe(_pointer("uint64_t", elapsed), count, period)
        return elapsed

    def call(self, function: int, arguments: Words) -> int:
        target = _ffi.cast("void (*)(void)", function)
        return int(self._c.pqb_call(target, _pointer("uintptr_t", arguments), len(arguments)))

    def probe(self) -> None:
        """Fills `probes`, with nothing between the two."""
        self._c.pqb_probe_before(self.probes)
        self._c.pqb_probe_after(self.probes + 1)

    def probe_additions(self) -> int:
        return int(self._c.pqb_probe_additions())

    def sample(
        self,
        cell: Cell,
        first_slot: int,
        batch: int,
        warm_up: int,
        elapsed: Words,
        *,
        probe_before: bool = False,
        probe_after: bool = False,
    ) -> int:
        """Fills `elapsed`, and `probes` as asked. Returns the OR of the calls' results."""
        before = self.probes if probe_before else _ffi.NULL
        after = self.probes + 1 if probe_after else _ffi.NULL
        into, count = _pointer("uint64_t", elapsed), len(elapsed)
        return int(
            self._c.pqb_sample(cell.c, first_slot, batch, warm_up, into, count, before, after)
        )

    def open_counter(self, kind: int, config: int, leader: int) -> int:
        """A descriptor, or minus an errno."""
        return int(self._c.pqb_counter_open(kind, config, leader))

    def count(
        self, cell: Cell, slot: int, batch: int, warm_up: int, count: int, leader: int, into: Words
    ) -> int:
        """As `sample`, but it fills the two rows of `into` with readings of a group of events."""
        elapsed = np.ones(count, np.uint64)
        samples = (cell.c, slot, batch, warm_up, _pointer("uint64_t", elapsed), count)
        return int(self._c.pqb_count(*samples, leader, _pointer("uint64_t", into), into.shape[1]))

    @staticmethod
    def _words(fill: Any) -> list[str]:
        text = _ffi.new("char[1024]")
        fill(text, len(text))
        return os.fsdecode(_ffi.string(text)).split()
