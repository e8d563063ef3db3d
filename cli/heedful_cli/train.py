"""`heedful train`"""

from pathlib import Path
from typing import Annotated

import typer

from heedful_cli.corpus_options import CorpusPath, Labels, checking_usage
from heedful_cli.options import Participant, SingleSpeaker

_ARCH_HELP = (
    "jlpc, jlpc-pre, jlpc-post, prompt-only, response-only, prompt-response, linear, linear-mv, similarity, "
    "similarity-mv, kcg, kcg-mv, length-gated-svm or length-gated."
)
_ENCODER_HELP = (
    "permissive (the default), a Hugging Face name or folder, words, words:NAME, or a GloVe or word2vec "
    "text file."
)


def train(
    corpus: CorpusPath,
    arch: Annotated[str, typer.Option(metavar="NAME", help=_ARCH_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the bundle.")],
    encoder: Annotated[str | None, typer.Option(help=_ENCODER_HELP)] = None,
    epochs: Annotated[int | None, typer.Option(help="By default, suited to the corpus's size.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same bundle.")] = 0,
    relevance: Annotated[
        bool, typer.Option("--relevance", help="Read only talk about mood; for long, general conversations.")
    ] = False,
    remove_prompts: Annotated[
        bool | None,
        typer.Option(
            "--remove-prompts/--keep-prompts", help="Drop prompts that give the label away. Default: in JLPC."
        ),
    ] = None,
    read_prompts: Annotated[
        bool, typer.Option("--read-prompts", help="Make length-gated the JLPC paper's BERT baseline.")
    ] = False,
    gnn: Annotated[str | None, typer.Option(help="The graph layer: gcn (the default), gat or gin.")] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Use the paper's own training settings.")] = False,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Such as categories=5.")
    ] = None,
    whole_vocabulary: Annotated[
        bool, typer.Option("--whole-vocabulary", help="Keep every word of a word-vector file.")
    ] = False,
    folds: Annotated[int, typer.Option(help="For calibration and the card's figures.")] = 4,
    sensitivity: Annotated[float | None, typer.Option(help="Set thresholds for this sensitivity.")] = None,
    specificity: Annotated[float | None, typer.Option(help="Set thresholds for this specificity.")] = None,
    undecided: Annotated[
        float | None, typer.Option(help="Or leave this share undecided. Default: 0.25.")
    ] = None,
    prevalence: Annotated[
        float | None, typer.Option(help="By default, the corpus's share of positives.")
    ] = None,
    scale: Annotated[str | None, typer.Option(help="What `phq` is: PHQ-8 or PHQ-9.")] = None,
    licence: Annotated[
        str | None, typer.Option(help="The bundle's terms, for its manifest and card.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a bundle that is in DIR.")] = False,
    labels: Labels = None,
    participant: Participant = None,
    single_speaker: SingleSpeaker = False,
) -> None:
    """Train a model on labelled interviews, and write it as a bundle."""
    from heedful_export import training  # isort: skip (first, so that a missing extra is named)
    from heedful_export.corpus import load_corpus
    from heedful_export.evaluation import Policy

    pairs = (text.partition("=") for text in setting or ())
    settings = {name.strip().replace("-", "_"): value.strip() for name, _, value in pairs}
    with checking_usage():
        options = training.Options(
            arch=arch,
            encoder=encoder,
            epochs=epochs,
            seed=seed,
            settings=settings | ({"gnn": gnn} if gnn else {}),
            paper=paper,
            relevance=relevance,
            remove_prompts=remove_prompts,
            read_prompts=read_prompts,
            whole_vocabulary=whole_vocabulary,
            folds=folds,
            policy=Policy(sensitivity, specificity, undecided),
            prevalence=prevalence,
            scale=scale,
            **({"licence": licence} if licence else {}),
        )
    interviews = load_corpus(
        corpus, labels, participant=participant, single_speaker=single_speaker, labelled=False
    )
    typer.echo(f"Read {len(interviews)} interviews. Training {arch}.", err=True)
    trained = training.train(interviews, out=out, overwrite=overwrite, progress=True, **dict(options))
    for name, measured in trained.evaluations.items():
        if "auc" in measured.metrics:
            typer.echo(f"AUC, {name}: {measured.metrics['auc']}", err=True)
    for warning in trained.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    typer.echo(f"Wrote {out} ({trained.bundle.size / 1e6:.1f} MB). Its card is {out / 'card.md'}.", err=True)
