"""Commands that end in a paper."""

from pathlib import Path
from typing import Annotated

import typer

from pqbench.cli.commands import example

app = typer.Typer()


@app.command(**example("run --variants o3,avx2 --schemes ML-KEM-768 --set processes=8"))
def run(
    experiments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[EXPERIMENT]...",
            help="tls, signatures, classical, handshake or threads: only these, and a short paper.",
        ),
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="quick, original, paper (the default) or full."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The run's name. By default, the CPU and a hash."),
    ] = None,
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Where config.yaml and all outputs are.")
    ] = Path(),
    variants: Annotated[str | None, typer.Option(metavar="A,B", help="Variants to take.")] = None,
    schemes: Annotated[str | None, typer.Option(metavar="S,T", help="Schemes to take.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Any key of config.yaml. Repeatable."),
    ] = None,
) -> None:
    """Run the whole study, from the builds to the paper."""
    from pqbench.workflow.snakefile import launch

    given = {"profile": profile, "run": name, "variants": variants, "schemes": schemes}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        key = key.strip().lower()
        if not equals:
            raise typer.BadParameter(f"--set needs KEY=VALUE, as in processes=8, not {setting!r}.")
        if given.get(key) not in (None, value):
            raise typer.BadParameter(f"{key} is given twice. Keep one.")
        given[key] = value
    raise typer.Exit(launch(folder, given, experiments or []))


@app.command(**example("machines laptop server"))
def machines(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN RUN...",
            help="Folders of stored runs, or names under data/. The first is the baseline.",
        ),
    ],
    name: Annotated[str, typer.Option(metavar="NAME", help="The paper's name.")] = "machines",
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Where data/ and all outputs are.")
    ] = Path(),
) -> None:
    """Set stored runs side by side in a paper. It needs no compiler."""
    from pqbench.workflow.machines import compare_machines

    compare_machines(runs, name, folder)


@app.command(**example("cluster --profile quick"))
def cluster(
    profile: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="quick, original, paper (the default) or full."),
    ] = None,
    name: Annotated[
        str, typer.Option(metavar="NAME", help="The paper's name. Each kind's run is NAME-KIND.")
    ] = "cluster",
    folder: Annotated[
        Path,
        typer.Option(
            "--dir", metavar="DIR", help="Where cluster.yaml, config.yaml and all outputs are."
        ),
    ] = Path(),
) -> None:
    """Run the study on each kind of node of a Slurm cluster."""
    from pqbench.workflow.cluster.command import run_cluster

    raise typer.Exit(run_cluster(folder, name, profile))
