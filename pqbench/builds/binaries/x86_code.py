"""Walking x86-64 machine code."""

from iced_x86 import CpuidFeature, Decoder, FlowControl, Instruction, Mnemonic, OpAccess

from pqbench.builds.binaries.image import UNDECODED, Image, Use, Walk

_FEATURES = {number: name for name, number in vars(CpuidFeature).items() if name.isupper()}
_IN_EVERY_CPU = (
    *("INTEL", "X64", "CMOV", "CX8", "CMPXCHG", "CPUID", "FPU", "FXSR", "XSAVE", "TSC", "RDTSC"),
    *("MULTIBYTENOP", "PAUSE", "CET_", "SYSCALL", "CLFSH", "PREFETCH"),
)
_ENDS = (FlowControl.RETURN, FlowControl.EXCEPTION, FlowControl.INTERRUPT)
_JUMPS = (FlowControl.UNCONDITIONAL_BRANCH, FlowControl.INDIRECT_BRANCH)
_CALLS = (FlowControl.CALL, FlowControl.INDIRECT_CALL)
_INDIRECT = (FlowControl.INDIRECT_CALL, FlowControl.INDIRECT_BRANCH)
MNEMONICS = {number: name for name, number in vars(Mnemonic).items() if name.isupper()}
# Of integers and of floating-point numbers.
DIVISIONS = {number for number, name in MNEMONICS.items() if "DIV" in name}
READS = (OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
WRITES = (OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)


class X86Walk(Walk):
    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self.instructions: dict[int, Instruction] = {}
        self._decoders = {start: Decoder(64, code) for start, code in image.code.items()}
        self._needed: set[int] = set()

    def _run_from(self, address: int, end: int = 0) -> None:
        if (start := self.image.section_around(address)) is None:
            return
        decoder = self._decoders[start]
        decoder.position, decoder.ip = address - start, address
        while decoder.can_decode and (decoder.ip < end if end else decoder.ip not in self.uses):
            instruction = decoder.decode()
            if instruction.is_invalid:
                self.features.add(UNDECODED)
                return
            self._note(instruction)
            flow = instruction.flow_control
            if end:
                continue
            if flow == FlowControl.INDIRECT_BRANCH and not instruction.is_ip_rel_memory_operand:
                self._sweep_function(instruction.ip)
                return
            if flow in _ENDS or flow in _JUMPS:
                return
            if flow in _CALLS and self.image.ends_at(decoder.ip):
                return

    def _note(self, instruction: Instruction) -> None:
        self.instructions[instruction.ip] = instruction
        if instruction.mnemonic in DIVISIONS:
            self.divisions.add(instruction.ip)
        # Compilers use TZCNT's encoding for any CPU, since older ones run it as BSF.
        if instruction.mnemonic != Mnemonic.TZCNT:
            for number in set(instruction.cpuid_features()) - self._needed:
                self._needed.add(number)
                if not _FEATURES[number].startswith(_IN_EVERY_CPU):
                    self.features.add(_name(_FEATURES[number]))
        data = instruction.ip_rel_memory_address if instruction.is_ip_rel_memory_operand else 0
        indirect = instruction.flow_control in _INDIRECT
        self._record(instruction.ip, Use(instruction.near_branch_target, data, indirect))


def _name(feature: str) -> str:
    if feature.startswith("AVX512"):
        return "AVX-512"
    return "SSE2" if feature == "SSE" else feature.replace("SSE4_", "SSE4.").replace("_", "-")
