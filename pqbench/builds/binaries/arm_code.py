"""Walking aarch64 machine code."""

import re

from capstone import CS_ARCH_ARM64, CS_MODE_ARM, Cs  # type: ignore[import-untyped, unused-ignore]

from pqbench.builds.binaries.image import UNDECODED, Image, Use, Walk

_WIDTH = 4
# Compilers copy memory through whole vector registers, which is no use of lanes.
_LANES = re.compile(r"\bv\d+\.")
# Of the instructions that name lanes, those that an Armv8.0 CPU need not have.
_EXTENSIONS = {
    "SHA3": re.compile("eor3|rax1|xar|bcax"),
    "SHA2": re.compile(r"sha(1|256|512)\w*"),
    "AES": re.compile(r"aes\w+"),
    "RDM": re.compile("sqrdml[as]h"),
    "DotProd": re.compile("[su]dot"),
}
_BRANCH = re.compile(r"bl?|b\.\w+|[ct]bn?z")
_CALL = re.compile(r"bl|blr\w*")
_REGISTER_JUMP = re.compile(r"br|bra[ab]z?")
_END = re.compile(r"b|ret\w*|brk|udf|hlt")
# The second half of an address, after the adrp that gave its page.
_IN_PAGE = re.compile(r"\w+, \[?(x\d+)(?:, #(\w+))?\]?")


class ArmWalk(Walk):
    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self._decoder = Cs(CS_ARCH_ARM64, CS_MODE_ARM)
        # By function, then by register: every page that it was given, and every offset from it.
        self._pages: dict[tuple[int, str], set[int]] = {}
        self._offsets: dict[tuple[int, str], dict[int, int]] = {}

    def _run_from(self, address: int, end: int = 0) -> None:
        if (start := self.image.section_around(address)) is None:
            return
        code = self.image.code[start]
        limit = start + len(code)
        for at in range(address, min(end or limit, limit), _WIDTH):
            if not end and at in self.uses:
                return
            word = code[at - start : at - start + _WIDTH]
            decoded = next(self._decoder.disasm_lite(word, at), None)
            if decoded is None:
                self.features.add(UNDECODED)
                return
            mnemonic, operands = decoded[2:]
            self._note(at, word, mnemonic, operands)
            if end:
                continue
            if _REGISTER_JUMP.fullmatch(mnemonic):
                if not self._ends_a_stub(at):
                    self._sweep_function(at)
                return
            if _END.fullmatch(mnemonic):
                return
            if _CALL.fullmatch(mnemonic) and self.image.ends_at(at + _WIDTH):
                return

    def _ends_a_stub(self, at: int) -> bool:
        """The linker's stub loads a slot, adds to its address, and jumps."""
        return self.uses.get(at - 2 * _WIDTH, Use()).data in self.image.slots

    def _note(self, at: int, word: bytes, mnemonic: str, operands: str) -> None:
        if word[3] >> 1 & 0xF == 0b0010:
            self.features.add("SVE")
        elif _LANES.search(operands):
            self.features.add("NEON")
            self.features |= {n for n, names in _EXTENSIONS.items() if names.fullmatch(mnemonic)}
        if mnemonic.endswith(("div", "divr")):
            self.divisions.add(at)
        if _BRANCH.fullmatch(mnemonic):
            self._record(at, Use(branch=_last_number(operands)))
        elif mnemonic == "adr":
            self._record(at, Use(data=_last_number(operands)))
        else:
            self._record(at, Use(indirect=mnemonic.startswith(("br", "blr")) and mnemonic != "brk"))
            self._join_halves(at, mnemonic, operands)

    def _join_halves(self, at: int, mnemonic: str, operands: str) -> None:
        """Branches may part an address's halves. Any pair in a function that names code counts."""
        function = self.image.function_around(at)[0]
        if mnemonic == "adrp":
            key = function, operands.partition(",")[0]
            pages, offsets = {_last_number(operands)}, self._offsets.get(key, {})
            self._pages.setdefault(key, set()).update(pages)
        elif mnemonic in ("add", "ldr") and (half := _IN_PAGE.fullmatch(operands)):
            key = function, half[1]
            pages, offsets = self._pages.get(key, set()), {at: int(half[2] or "0", 0)}
            self._offsets.setdefault(key, {}).update(offsets)
        else:
            return
        for place, offset in offsets.items():
            for target in (page + offset for page in pages):
                if target in self.image.sizes or target in self.image.slots:
                    self._record(place, Use(data=target))


def _last_number(operands: str) -> int:
    return int(operands.rpartition("#")[2], 0)
