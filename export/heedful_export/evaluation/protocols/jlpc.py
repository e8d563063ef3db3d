"""Rinaldi, Fox Tree and Chaturvedi (2020), sections 3 and 4."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from heedful_export.evaluation.baselines import RANDOM
from heedful_export.evaluation.protocols.base import FINE_TUNED, PaperProtocol, mean_and_deviation
from heedful_export.evaluation.results import Predictions, described
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.significance import p_text, t_test
from heedful_export.evaluation.splits import Split, random_splits
from heedful_export.evaluation.tables import Cell, Table

BERT = "google-bert/bert-base-uncased"
_CORPUS = (170, 49)
# Table 1: the row's name, and the F1 of the depressed and of the other class.
_PUBLISHED = {
    RANDOM: ("Random", "0.303 (0.081)", "0.690 (0.044)"),
    "prompt-only": ("PO", "0.246 (0.080)", "0.784 (0.032)"),
    "response-only": ("RO", "0.309 (0.121)", "0.798 (0.031)"),
    "prompt-response": ("PR", "0.324 (0.121)", "0.787 (0.030)"),
    FINE_TUNED: ("BERT", "0.362 (0.080)", "0.780 (0.062)"),
    "jlpc": ("JLPC", "0.416 (0.110)", "0.761 (0.057)"),
    "jlpc-pre": ("JLPCPre", "0.358 (0.121)", "0.776 (0.037)"),
    "jlpc-post": ("JLPCPost", "0.440 (0.080)", "0.768 (0.078)"),
}
_RIVALS = ("prompt-response", FINE_TUNED)


class Jlpc(PaperProtocol):
    title = "The protocol of Rinaldi et al. (2020)"
    archs = tuple(name for name in _PUBLISHED if name != RANDOM)
    seed_count = 10
    encoder = "words"

    def _splits(self) -> list[Split]:
        return random_splits(self.interviews, self.seeds)

    def options(self, arch: str) -> dict[str, Any]:
        options = super().options(arch) | {"remove_prompts": True}
        if arch == FINE_TUNED:
            options |= {"encoder": options["encoder"] or BERT, "read_prompts": True}
        return options

    def method(self) -> str:
        return (
            f"{described(self.interviews)}. Each random split tests on 30% of the "
            "people, and sets a fifth of the rest aside for validation. Predictive prompts are removed for "
            "every architecture; the TF-IDF baselines keep them. Figures with intervals pool the splits."
        )

    def departures(self, archs: Sequence[str]) -> Iterator[str]:
        encoder = self.request.encoder
        if (len(self.interviews), sum(i.label == 1 for i in self.interviews)) != _CORPUS:
            yield "The corpus is not the paper's {} DAIC interviews, {} of them positive.".format(*_CORPUS)
        yield "The splits are drawn anew, stratified by label, and ignore any that the corpus marks."
        if encoder and Path(encoder).is_file():
            yield f"Word vectors come from {Path(encoder).name}. The paper's are GloVe's, of 100 dimensions."
        else:
            yield (
                f"The encoder is {Path(encoder).name if encoder else 'the bundled word vectors'}, not GloVe. "
                "For the paper's, give its 100-dimensional text file as the encoder."
            )
        yield (
            "Word vectors read text without hesitations such as 'um' and 'mm', and read 'mhm' as 'yeah', so "
            "backchannels make fewer categories than in the paper."
        )
        yield (
            "The search for predictive prompts runs inside each split; the paper's ran over all splits, "
            "and so saw their test parts. Ours weighs prompts for either class, needs five people to have "
            "been asked, stops when the AUC is that of chance, and has its own list of prefixes."
        )
        yield "Hyperparameters are those that the authors chose on validation data, with no new search."
        yield "Where the authors' code departs from their equations, the equations are followed."
        if FINE_TUNED in archs:
            model = Path(self.options(FINE_TUNED)["encoder"]).name
            yield f"The BERT row is {model}, pooled over the answers' tokens, with its token table frozen."
        yield from super().departures(archs)

    def paper(self, test: Predictions, validation: Predictions) -> Section:
        parts = [split.test for split in self.splits]
        ours = {name: self.by_run(test[name], parts) for name in _PUBLISHED if name in test}
        rivals = [name for name in _RIVALS if name in ours]

        def row(name: str) -> Iterator[Cell]:
            title, *published = _PUBLISHED[name]
            yield title
            for metric, theirs in zip(("f1_positive", "f1_negative"), published, strict=True):
                yield from (mean_and_deviation(ours[name][metric], 3), theirs)
            for rival in rivals:
                p = t_test(ours[name]["f1_positive"], ours[rival]["f1_positive"])
                yield p_text(p) if name.startswith("jlpc") else None

        header = ["", "F1 depressed", "Paper", "F1 not depressed", "Paper"]
        note = (
            "Means over the test sets, with standard deviations. The paper's are on DAIC, and compare with "
            "ours only on that corpus. p is from its t-test on the first F1, which is optimistic because the "
            "splits overlap. Our random row is what guessing gives on average, so it hardly varies."
        )
        table = Table.of("", header + [f"p against {_PUBLISHED[r][0]}" for r in rivals], map(row, ours), note)
        return Section.of("The paper's table 1", [table])
