"""Commands that end in a paper."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def run(
    experiments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[EXPERIMENT]...",
            help="tls, signatures, classical, handshake or threads: only these, and a short paper.",
        ),
    ] = None,
    profile: Annotated[str | None, typer.Option(help="quick, paper (the default) or full.")] = None,
    name: Annotated[
        str | None, typer.Option(help="The run's name. By default, the CPU and a fingerprint.")
    ] = None,
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Where config.yaml and all outputs are.")
    ] = Path(),
) -> None:
    """The whole study: build, verify, measure, analyse, figures, paper."""
    from pqbench.workflow.snakefile import launch

    raise typer.Exit(launch(folder, {"profile": profile, "run": name}, experiments or []))


@app.command()
def machines(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN RUN...",
            help="Folders of stored runs, or names under data/. The first is the baseline.",
        ),
    ],
    name: Annotated[str, typer.Option(help="The paper's name.")] = "machines",
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Where data/ and all outputs are.")
    ] = Path(),
) -> None:
    """A paper that sets several stored runs side by side. Needs no compiler."""
    from pqbench.workflow.machines import compare_machines

    compare_machines(runs, name, folder)


@app.command()
def cluster(
    profile: Annotated[str | None, typer.Option(help="quick, paper (the default) or full.")] = None,
    name: Annotated[
        str, typer.Option(help="The paper's name. Each kind's run is NAME-KIND.")
    ] = "cluster",
    folder: Annotated[
        Path,
        typer.Option(
            "--dir", metavar="DIR", help="Where cluster.yaml, config.yaml and all outputs are."
        ),
    ] = Path(),
) -> None:
    """The study on each kind of node of a Slurm cluster, and one paper of them all."""
    from pqbench.workflow.cluster.command import run_cluster

    raise typer.Exit(run_cluster(folder, name, profile))
