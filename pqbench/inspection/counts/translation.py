"""Copies of basic blocks that run anywhere, and end in the dispatcher of csrc/probe/blocks.c.

A copy leaves the registers, the flags and the stack as its original would, return addresses too.
"""

import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING

from iced_x86 import (
    Code,
    Encoder,
    FlowControl,
    Instruction,
    InstructionInfoFactory,
    MemoryOperand,
    Mnemonic,
    OpKind,
    Register,
    RegisterExt,
)

from pqbench.errors import Unavailable

if TYPE_CHECKING:
    from iced_x86._iced_x86_py import Register as RegisterNumber

# Where a copy goes when the call starts a thread or a process. No code is there.
CLONED = 1
_CLONING_CALLS = (56, 57, 58, 435)
# The fields of `shared` in blocks.c.
_RAX, _SCRATCH, _DISPATCH, _LOWEST_STACK, _ROUNDS_BEFORE, _ROUNDS_AFTER = (
    MemoryOperand(displ=8 * index, displ_size=8, seg=Register.GS) for index in range(6)
)
# None needs a REX prefix, which would not go with ah.
_SPARE = (Register.RSI, Register.RDI, Register.RBX, Register.RCX, Register.RDX, Register.RBP)
_LONGEST_SHORT_JUMP = 8
_INFO = InstructionInfoFactory()


def ends_block(instruction: Instruction) -> bool:
    return instruction.flow_control != FlowControl.NEXT or instruction.is_invalid


def translate(block: Sequence[Instruction]) -> bytes:
    *straight, last = block
    try:
        return b"".join(map(_copy, straight)) + _ending(last)
    except ValueError as error:
        raise Unavailable(f"one of its instructions cannot be moved: {error}") from error


def _encode(instruction: Instruction) -> bytes:
    encoder = Encoder(64)
    encoder.encode(instruction, 0)
    return encoder.take_buffer()


def _store(field: MemoryOperand, register: "RegisterNumber") -> bytes:
    return _encode(Instruction.create_mem_reg(Code.MOV_RM64_R64, field, register))


def _load(register: "RegisterNumber", field: MemoryOperand) -> bytes:
    return _encode(Instruction.create_reg_mem(Code.MOV_R64_RM64, register, field))


def _set(register: "RegisterNumber", value: int) -> bytes:
    return _encode(Instruction.create_reg_u64(Code.MOV_R64_IMM64, register, value))


_SAVE_RAX, _RESTORE_RAX = _store(_RAX, Register.RAX), _load(Register.RAX, _RAX)
_TO_DISPATCHER = _encode(Instruction.create_mem(Code.JMP_RM64, _DISPATCH))


def _note_stack() -> bytes:
    lower = _store(_LOWEST_STACK, Register.RSP)
    compare = _encode(Instruction.create_reg_mem(Code.CMP_R64_RM64, Register.RSP, _LOWEST_STACK))
    keep_flags = b"\x9f\x0f\x90\xc0"  # lahf; seto al
    skip = bytes([0x73, len(lower)])  # jae
    restore_flags = b"\x04\x7f\x9e"  # add al, 127; sahf
    return _SAVE_RAX + keep_flags + compare + skip + lower + restore_flags + _RESTORE_RAX


def _add_rcx(field: MemoryOperand) -> bytes:
    add = b"\x48\x8d\x04\x08"  # lea rax, [rax + rcx]
    return _SAVE_RAX + _load(Register.RAX, field) + add + _store(field, Register.RAX) + _RESTORE_RAX


def _copy(instruction: Instruction) -> bytes:
    if instruction.segment_prefix == Register.GS or instruction.mnemonic == Mnemonic.WRGSBASE:
        raise Unavailable("it uses the gs segment, which the probe needs")
    copy = _moved(instruction)
    if instruction.is_string_instruction and (
        instruction.has_rep_prefix or instruction.has_repne_prefix
    ):
        return _add_rcx(_ROUNDS_BEFORE) + copy + _add_rcx(_ROUNDS_AFTER)
    # A push shows in the painted stack; room that is reserved and never written does not.
    if instruction.op0_kind == OpKind.REGISTER and instruction.op0_register == Register.RSP:
        return copy + _note_stack()
    return copy


def _moved(instruction: Instruction) -> bytes:
    """An address that was relative to the instruction goes through a register that it leaves."""
    if not instruction.is_ip_rel_memory_operand:
        return _encode(instruction)
    used = {RegisterExt.full_register(u.register) for u in _INFO.info(instruction).used_registers()}
    spare = next(register for register in _SPARE if register not in used)
    moved = instruction.copy()
    moved.memory_base, moved.memory_displacement, moved.memory_displ_size = spare, 0, 0
    borrow = _store(_SCRATCH, spare) + _set(spare, instruction.ip_rel_memory_address)
    return borrow + _encode(moved) + _load(spare, _SCRATCH)


def _go(address: int) -> bytes:
    return _SAVE_RAX + _set(Register.RAX, address) + _TO_DISPATCHER


def _push(address: int) -> bytes:
    """push imm32; mov dword [rsp + 4], imm32"""
    halves = struct.pack("<Q", address)
    return b"\x68" + halves[:4] + b"\xc7\x44\x24\x04" + halves[4:]


def _ending(last: Instruction) -> bytes:
    if last.is_jmp_short_or_near:
        return _go(last.near_branch_target)
    if last.is_call_near:
        return _push(last.next_ip) + _go(last.near_branch_target)
    if last.flow_control == FlowControl.CONDITIONAL_BRANCH:
        return _either(last, _go(last.next_ip), _go(last.near_branch_target))
    if last.code in (Code.RETNQ, Code.RETNQ_IMM16):
        drop = b"\x48\x8d\xa4\x24" + struct.pack("<I", last.immediate16)  # lea rsp, [rsp + n]
        return _SAVE_RAX + b"\x58" + drop + _TO_DISPATCHER  # pop rax
    if last.code in (Code.JMP_RM64, Code.CALL_RM64):
        return_address = _push(last.next_ip) if last.code == Code.CALL_RM64 else b""
        return _SAVE_RAX + _moved(_target_into_rax(last)) + return_address + _TO_DISPATCHER
    if last.code == Code.SYSCALL:
        return b"".join(map(_refuse_call, _CLONING_CALLS)) + _encode(last) + _go(last.next_ip)
    what = "an instruction that the decoder does not know" if last.is_invalid else f"`{last}`"
    raise Unavailable(f"it runs {what}, which cannot be followed")


def _either(branch: Instruction, not_taken: bytes, taken: bytes) -> bytes:
    short = branch.copy()
    short.as_short_branch()
    short.near_branch64 = _LONGEST_SHORT_JUMP + len(not_taken)
    return _encode(short).ljust(_LONGEST_SHORT_JUMP, b"\x90") + not_taken + taken


def _target_into_rax(branch: Instruction) -> Instruction:
    load = branch.copy()
    load.code, load.has_repne_prefix = Code.MOV_R64_RM64, False
    load.op1_kind, load.op1_register = branch.op0_kind, branch.op0_register
    load.op0_kind, load.op0_register = OpKind.REGISTER, Register.RAX
    return load


def _refuse_call(number: int) -> bytes:
    """A second thread would share the dispatcher's state. A system call clobbers rcx anyway."""
    difference = b"\x8d\x88" + struct.pack("<i", -number)  # lea ecx, [rax - number]
    leave = _go(CLONED)
    return difference + bytes([0xE3, 2, 0xEB, len(leave)]) + leave  # jrcxz leave; jmp past it
