"""The study's settings: the profiles and the config file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from pqbench.errors import InputError, unknown_name
from pqbench.registry import ON_REQUEST, STANDALONE
from pqbench.schemes import DEFAULT_SCHEME, SCHEMES, family_of
from pqbench.variants import UNSCHEDULED_SUFFIX, platform_of, twin_of
from pqbench.yaml_file import Flags, read_yaml, validate

CONFIG_FILE = "config.yaml"
# The four builds of the published study, on the code that it timed.
STUDY_PEERS = ("pqclean-clean-o0", "pqclean-clean-o3-novec", "pqclean-clean", "pqclean-avx2")


@dataclass(frozen=True)
class Profile:
    """How much a study measures, where the config does not say."""

    processes: int
    # The study takes no process beyond its tenth after so many seconds. None: there is no limit.
    seconds: float | None
    rounds: int
    samples_per_round: int
    schemes: tuple[str, ...]
    # It takes the installed peers; and builds some variants again with a second compiler.
    peers: bool
    other_compiler: bool
    # The standalone experiments that it includes.
    experiments: tuple[str, ...]
    # The processes of a standalone experiment, and the most of a supplement.
    experiment_processes: int
    # After so many seconds, a standalone experiment hardly waits for quiet. None: it always does.
    experiment_seconds: float | None
    # It takes the slow supplements: cold caches, counters, energy, loops and Callgrind's.
    slow_supplements: bool
    # Rebuilds and experiments cover every build, parameter set and call, not only the main ones.
    exhaustive: bool
    energy_window_seconds: float
    # Empty: those of this machine, and all. Variants that are peers count where they are installed.
    variants: tuple[str, ...] = ()
    operations: tuple[str, ...] = ()
    # The outline of its paper, in paper/templates/.
    outline: str = "outline"


_PAPER = Profile(
    processes=24,
    seconds=120,
    rounds=12,
    samples_per_round=3,
    schemes=tuple(SCHEMES),
    peers=True,
    other_compiler=True,
    experiments=tuple(name for name in STANDALONE if name not in ON_REQUEST),
    experiment_processes=8,
    experiment_seconds=40,
    slow_supplements=True,
    exhaustive=False,
    energy_window_seconds=0.1,
)
PROFILES = {
    "quick": replace(
        _PAPER,
        processes=8,
        seconds=None,
        schemes=(DEFAULT_SCHEME,),
        peers=False,
        other_compiler=False,
        experiments=(),
        slow_supplements=False,
    ),
    "paper": _PAPER,
    # Just the published study. Its AVX2 code shares no lanes between hashes, and PQClean keeps it.
    "original": replace(
        _PAPER,
        processes=12,
        seconds=None,
        schemes=tuple(scheme.name for scheme in family_of(DEFAULT_SCHEME).schemes),
        other_compiler=False,
        experiments=(),
        slow_supplements=False,
        variants=("o0", "o3-novec", "o3", platform_of().simd + UNSCHEDULED_SUFFIX, *STUDY_PEERS),
        operations=(
            *("ntt", "invntt", "basemul", "frommsg", "gen_a", "noise", "keccak"),
            *("indcpa_keygen", "indcpa_enc", "indcpa_dec", "keygen", "encaps", "decaps"),
        ),
        outline="original",
    ),
    "full": replace(
        _PAPER,
        processes=100,
        seconds=None,
        rounds=48,
        samples_per_round=2,
        experiment_processes=24,
        experiment_seconds=None,
        exhaustive=True,
        energy_window_seconds=0.25,
    ),
}


# In per cent: what a run aims at when neither a precision nor a number of processes is given.
USUAL_PRECISION = 0.5
# What limits a run that was asked for a precision: its time, unless it is told another.
USUAL_MAX_TIME, _MOST_PROCESSES = 300.0, 100_000
_FEWEST_PROCESSES = 10
_IN_AN_INCH = {"": 1, "in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}
_NARROWEST, _WIDEST = 3, 12


def _without_unit(unit: str) -> BeforeValidator:
    """Lets a user write 0.5% or 60s."""

    def strip(value: object) -> object:
        if isinstance(value, bool):
            return str(value)  # YAML reads `yes` as true, which would count as 1.
        return value.strip().removesuffix(unit).strip() if isinstance(value, str) else value

    return BeforeValidator(strip)


def _as_names(value: object) -> object:
    """Lets a command line say variants=o3,avx2."""
    if isinstance(value, str):
        return [name.strip() for name in value.split(",") if name.strip()]
    return value


def _as_names_or_none(value: object) -> object:
    return [] if isinstance(value, str) and value.strip().lower() == "none" else _as_names(value)


def _as_authors(value: object) -> object:
    """One text is one line of authors, since a name may hold a comma."""
    return [value] if isinstance(value, str) else value


def _as_inches(value: object) -> float:
    """Reads a figure's width: inches, or a length such as 8.4cm."""
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*(in|cm|mm|pt|)\s*", str(value).lower())
    inches = float(found[1].replace(",", ".")) / _IN_AN_INCH[found[2]] if found else 0
    if not _NARROWEST <= inches <= _WIDEST:
        raise InputError(
            f"{value} is no width for a figure. Give {_NARROWEST} to {_WIDEST} inches, as a number "
            "or as in 3.3in, 8.4cm, 84mm or 240pt."
        )
    return inches


Names = Annotated[tuple[str, ...], BeforeValidator(_as_names), Field(min_length=1)]
Count = Annotated[int, Field(ge=1, le=_MOST_PROCESSES)]
Percent = Annotated[float, _without_unit("%"), Field(gt=0, le=100)]
Seconds = Annotated[float, _without_unit("s"), Field(gt=0, allow_inf_nan=False)]


class Config(BaseModel):
    """A study's settings. docs/configuration.md explains each key. None: the profile decides."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    profile: str = "paper"
    run: str | None = None
    schemes: Names | None = None
    variants: Names | None = None
    operations: Names | None = None
    processes: Count | None = None
    rounds: Count | None = None
    samples_per_round: Count | None = None
    precision: Percent | None = None
    max_time: Seconds | None = None
    seed: int = 0
    compiler: str | None = None
    compilers: Annotated[tuple[str, ...], BeforeValidator(_as_names_or_none)] | None = None
    experiments: Annotated[tuple[str, ...], BeforeValidator(_as_names_or_none)] | None = None
    flag_sets: dict[str, Flags] = {}
    cpu: int | None = None
    pgf: bool = False
    title: str | None = None
    authors: Annotated[tuple[str, ...], BeforeValidator(_as_authors)] = ()
    templates: str | None = None
    figure_width: Annotated[float, BeforeValidator(_as_inches)] | None = None

    @field_validator("profile")
    @classmethod
    def _known_profile(cls, name: str) -> str:
        if name.lower() not in PROFILES:
            raise unknown_name("profile", name, PROFILES)
        return name.lower()

    @field_validator("experiments")
    @classmethod
    def _known_experiments(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        for name in names or ():
            if name.lower() not in STANDALONE:
                raise unknown_name("experiment", name, [*STANDALONE, "none"])
        return names and tuple(name.lower() for name in names)

    @property
    def defaults(self) -> Profile:
        return PROFILES[self.profile]

    def stopping(self, usual_processes: int, usual_seconds: float | None = None) -> dict[str, Any]:
        """Returns the fields of a Plan that say when it stops.

        A number of processes is exact. A precision is limited only by time. With neither, a run
        aims at the usual precision, and takes at most `usual_processes`; once it has ten, it also
        stops after `usual_seconds`.
        """
        if self.processes:
            return {"processes": self.processes, "max_time": self.max_time}
        if self.precision:
            limit = self.max_time or USUAL_MAX_TIME
            return {"processes": _MOST_PROCESSES, "precision": self.precision, "max_time": limit}
        usual = {"processes": usual_processes, "precision": USUAL_PRECISION}
        if self.max_time or not usual_seconds:
            return usual | {"max_time": self.max_time}
        return usual | {"max_time": usual_seconds, "fewest_processes": _FEWEST_PROCESSES}

    @property
    def included_experiments(self) -> tuple[str, ...]:
        """The standalone ones. A study of chosen variants, schemes or operations must name them."""
        if self.experiments is not None:
            return self.experiments
        return () if self.variants or self.schemes or self.operations else self.defaults.experiments

    @field_validator("compilers")
    @classmethod
    def _one_program_each(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        for name in names or ():
            if not name.strip() or " -" in name:
                raise InputError(
                    f"{name!r} is no compiler. Name one program; its flags go under flag_sets."
                )
        return names

    @field_validator("flag_sets")
    @classmethod
    def _named_sets(cls, sets: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        for name, flags in sets.items():
            if not re.fullmatch(r"\w[\w.-]{0,29}", name) or twin_of(name):
                raise InputError(
                    f"{name!r} cannot name a flag set. Use up to 30 letters, digits, dots and "
                    "hyphens, as in `flag_sets: {small: [-Os]}`."
                )
            if not flags or not flags[0].startswith("-"):
                raise InputError(f"The flag set {name} must begin with a flag, such as -Os.")
        return sets

    @field_validator("run")
    @classmethod
    def _usable_as_folder(cls, name: str | None) -> str | None:
        if name is not None and (
            re.search(r"[/\\{}]|^[.\s]|\s$", name)
            or not name.isprintable()
            or len(name.encode()) > 100
        ):
            raise InputError(
                f"{name!r} cannot name a run's folder. Use up to 100 characters, with no slash or "
                "brace, and no dot or space at the start. To choose where a run goes, use --dir."
            )
        return name


def read_config(folder: Path, overrides: Mapping[str, Any]) -> Config:
    """The folder's config file, if it has one, under the command line's settings."""
    path = folder / CONFIG_FILE
    saved = read_yaml(path) if path.exists() else {}
    overridden = {str(key).strip().lower() for key in overrides}
    kept = {key: value for key, value in saved.items() if key.strip().lower() not in overridden}
    config = validate(Config, kept | dict(overrides), "config key")
    if config.templates and not (folder / config.templates).is_dir():
        raise InputError(
            f"The templates {folder / config.templates} are no folder. Make it, with a file "
            "such as conclusion.md for each section of your own."
        )
    return config
