"""Manifests: anyone's implementation, described in YAML. docs/manifests.md explains each key."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from pqbench.errors import InputError, unknown_name
from pqbench.schemes import (
    CUSTOM,
    DEFAULT_SCHEME,
    SCHEMES,
    Scheme,
    operations_among,
    other_kem,
    other_signature,
)
from pqbench.yaml_file import NOTHING, Flags, read_yaml, validate

MANIFEST_FILE = "pqbench.yaml"
_SYMBOL = re.compile(r"[A-Za-z_][\w.$]*", re.ASCII)
_LONGEST_NAME = 60
_THOUSANDS = re.compile(r"\d{1,3}([,\s]\d{3})+")
_MOST_BYTES = 1 << 26


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_path(value: object) -> object:
    return value.strip().replace("\\", "/") if isinstance(value, str) else value


def _as_defines(value: object) -> object:
    words = _as_list(value)
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        return dict(word.removeprefix("-D").partition("=")[::2] for word in words)
    return value


def _as_symbol(value: object) -> object:
    if isinstance(value, str) and not _SYMBOL.fullmatch(value := value.strip()):
        raise InputError(f"{value!r} is no symbol. Give the function's name alone, as nm shows it.")
    return value


def _as_name(value: object) -> object:
    if isinstance(value, str) and not (
        0 < len(value := " ".join(value.split())) <= _LONGEST_NAME
        and value.replace("\N{ZERO WIDTH JOINER}", "").isprintable()
    ):
        raise InputError(f"{value!r} is no name. Use 1 to {_LONGEST_NAME} printable characters.")
    return value


def _without_separators(value: object) -> object:
    grouped = isinstance(value, str) and _THOUSANDS.fullmatch(value.strip())
    return re.sub(r"\D", "", str(value)) if grouped else value


def _as_sizes(value: object) -> object:
    if not isinstance(value, dict):
        kem, signature = (", ".join(kind.model_fields) for kind in (Sizes, SizesOfSignature))
        raise InputError(f"`sizes` must map {kem} to numbers of bytes; or else {signature}.")
    signs = any(bare_name(str(key)).startswith("sig") for key in value)
    return validate(SizesOfSignature, value, "size") if signs else validate(Sizes, value, "size")


Name = Annotated[str, BeforeValidator(_as_name)]
Symbol = Annotated[str, BeforeValidator(_as_symbol)]
Place = Annotated[str, BeforeValidator(_as_path)]
Places = Annotated[tuple[Place, ...], BeforeValidator(_as_list)]
Bytes = Annotated[int, BeforeValidator(_without_separators), Field(gt=0, le=_MOST_BYTES)]


class Sizes(BaseModel):
    """What a manifest says of a KEM that pqbench does not know."""

    model_config = ConfigDict(frozen=True)

    public_key: Bytes
    secret_key: Bytes
    ciphertext: Bytes
    # A shorter one could be equal to another by chance, and fail the correctness check.
    shared_secret: Annotated[Bytes, Field(ge=8)]

    def stated(self) -> other_kem.KemSizes:
        return other_kem.KemSizes(**self.model_dump())


class SizesOfSignature(BaseModel):
    """What a manifest says of a signature scheme that pqbench does not know."""

    model_config = ConfigDict(frozen=True)

    public_key: Bytes
    secret_key: Bytes
    # The longest that it can be.
    signature: Bytes

    def stated(self) -> other_signature.SignatureSizes:
        return other_signature.SignatureSizes(**self.model_dump())


class _Code(BaseModel):
    """What a manifest may say both for all its schemes and for one."""

    model_config = ConfigDict(frozen=True)

    sources: Places = ()
    library: Place | None = None
    include: Places = ()
    cflags: Flags = ()
    defines: Annotated[dict[str, str], BeforeValidator(_as_defines)] = {}
    # Whether the code overwrites secrets before it returns.
    wipes: bool = False

    @property
    def define_flags(self) -> list[str]:
        pairs = self.defines.items()
        return [f"-D{name}" if value in NOTHING else f"-D{name}={value}" for name, value in pairs]


class Part(_Code):
    """The code of one scheme."""

    # Both by operation. The first also has the functions that prepare keys.
    symbols: dict[str, Symbol]
    notes: dict[str, str] = {}
    # Both only for a scheme that pqbench does not know. NIST's security category is 0 if unknown.
    sizes: Annotated[Sizes | SizesOfSignature | None, BeforeValidator(_as_sizes)] = None
    level: Annotated[int, Field(ge=0, le=5)] = 0


class Manifest(_Code):
    name: Name
    description: str = ""
    version: str = ""
    compiler: str | None = None
    cflags: Flags = ("-O3",)
    ldflags: Flags = ()
    native: bool | None = None
    requires: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()
    schemes: dict[str, Part] = {}
    functions: dict[Name, Symbol] = {}

    @field_validator("schemes", mode="before")
    @classmethod
    def _known_schemes(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise InputError("Under `schemes`, write each scheme's name, a colon and its symbols.")
        others = [str(_as_name(name)) for name, values in given.items() if _has_sizes(values)]
        if CUSTOM in map(bare_name, others):
            raise InputError(f"{CUSTOM} is the scheme of `functions`. Give yours another name.")
        try:
            names = _known(given, "scheme", [*SCHEMES, *others])
        except InputError as error:
            raise InputError(
                f"{error} Any other KEM or signature scheme needs a name of its own and `sizes`."
            ) from None
        return {scheme: _part(scheme, values) for scheme, values in names.items()}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.operations:
            raise InputError("It names nothing to time. Add `schemes` or `functions`.")
        for scheme in self.operations:
            part = self.part(scheme)
            if bool(part.sources) == bool(part.library):
                raise InputError(f"Give either `sources` or `library` for {scheme}.")
        return self

    @property
    def operations(self) -> dict[str, tuple[str, ...]]:
        """The operations that it names, by scheme. The functions are those of `custom`."""
        named = {name: operations_among(name, part.symbols) for name, part in self.schemes.items()}
        return named | ({CUSTOM: tuple(self.functions)} if self.functions else {})

    def with_only(self, operations: Collection[str]) -> Self:
        """A copy without the symbols that these operations do not need.

        The calls of a scheme that pqbench does not know check each other, so they all stay.
        """

        def narrowed(name: str, part: Part) -> Part:
            wanted = [operation for operation in part.symbols if operation in operations]
            if name not in SCHEMES or not wanted:
                return part
            kept = SCHEMES[name].with_key_functions(wanted)
            return part.model_copy(update={"symbols": {k: part.symbols[k] for k in kept}})

        schemes = {name: narrowed(name, part) for name, part in self.schemes.items()}
        functions = {name: symbol for name, symbol in self.functions.items() if name in operations}
        return self.model_copy(update={"schemes": schemes, "functions": functions})

    def part(self, scheme: str) -> Part:
        """All that holds for one scheme: its own settings, after the manifest's."""
        if scheme == CUSTOM:
            # Sources that hold a scheme may not compile without that scheme's settings.
            host = self.schemes.get(DEFAULT_SCHEME) or next(iter(self.schemes.values()), None)
            own = (host or Part(symbols={})).model_copy(
                update={"symbols": self.functions, "notes": {}, "sizes": None}
            )
        else:
            own = self.schemes[scheme]
        return own.model_copy(
            update={
                "sources": own.sources if own.library else self.sources + own.sources,
                "library": own.library or (None if own.sources else self.library),
                "include": own.include + self.include,
                "cflags": self.cflags + own.cflags,
                "defines": self.defines | own.defines,
                "wipes": own.wipes if "wipes" in own.model_fields_set else self.wipes,
            }
        )


def read_manifest(path: Path) -> Manifest:
    values = read_yaml(path)
    if all(value in NOTHING for key, value in values.items() if key.strip().lower() == "name"):
        unnamed = path.resolve().parent.name if path.name == MANIFEST_FILE else path.stem
        values["name"] = unnamed[:_LONGEST_NAME]
    try:
        return validate(Manifest, values, "manifest key")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _has_sizes(part: object) -> bool:
    return isinstance(part, dict) and any(key.strip().lower() == "sizes" for key in part)


def _part(scheme: str, values: object) -> Part:
    if not isinstance(values, dict):
        raise InputError(f"{scheme} needs `symbols`: a map from operations to functions.")
    part = validate(Part, values, f"{scheme} key")
    if not part.symbols:
        raise InputError(f"{scheme} has no symbols. Name at least one, or remove the scheme.")
    if scheme in SCHEMES and (part.sizes or part.level):
        raise InputError(
            f"The standard fixes the sizes and level of {scheme}. Remove them, or rename it."
        )
    known = SCHEMES.get(scheme)
    if not known and not part.sizes:
        raise InputError(f"The `sizes` of {scheme} are empty. Give them all, in bytes.")
    others = other_kem.OPERATIONS if isinstance(part.sizes, Sizes) else other_signature.OPERATIONS
    valid = (*known.operations, *known.key_functions) if known else others
    symbols = _known(part.symbols, "operation", valid)
    if known:
        _require_key_functions(known, symbols)
    elif lacking := [name for name in valid if name not in symbols]:
        raise InputError(f"The calls of {scheme} check each other. Add {lacking[0]} to `symbols`.")
    notes = _known(part.notes, "operation in notes", operations_among(scheme, symbols))
    return part.model_copy(update={"symbols": symbols, "notes": notes})


def _require_key_functions(scheme: Scheme, symbols: Collection[str]) -> None:
    """A call on a prepared key and the functions that prepare it come together, or not at all."""
    for operation, preparation in scheme.preparations.items():
        needed = (operation, *preparation.required)
        given = [name for name in (*needed, preparation.release) if name in symbols]
        if given and (lacking := [name for name in needed if name not in symbols]):
            raise InputError(
                f"{given[0]} of {scheme.name} needs {' and '.join(lacking)} too. "
                "Complete its `symbols`, or remove it."
            )


def bare_name(name: str) -> str:
    """Equal for two spellings of one name. A plus sign counts, as in NTRU+."""
    return re.sub(r"[^\w+]|_", "", name).casefold()


def _known(given: dict[str, Any], kind: str, valid: Iterable[str]) -> dict[str, Any]:
    """With each key spelt as in `valid`, and in that order."""
    spellings: dict[str, str] = {}
    for spelling in valid:
        spellings.setdefault(bare_name(spelling), spelling)
    found: dict[str, Any] = {}
    for key, value in given.items():
        if (name := spellings.get(bare_name(key))) is None:
            raise unknown_name(kind, key, spellings.values())
        if name in found:
            raise InputError(f"The {kind} {name} is given twice. Keep one.")
        found[name] = value
    return {name: found[name] for name in spellings.values() if name in found}
