"""Agarwal, Dias and Dollfus (2024), sections 4 to 6."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from heedful_export.corpus import in_one_split
from heedful_export.evaluation.protocols.base import PaperProtocol, mean_and_deviation
from heedful_export.evaluation.results import Predictions, described
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.splits import Split, marked_split, random_splits
from heedful_export.evaluation.tables import HEADINGS, Table
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

_SIZES = (107, 35, 47)
_METRICS = ("macro_f1", "uar", "accuracy", "macro_precision")
# Table 2: the row's name, then each metric's mean and deviation on the test and on the development set.
_PUBLISHED = {
    "linear": ("Linear-Baseline", ".75 .04 .75 .04 .80 .03 .77 .04", ".79 .04 .78 .03 .82 .03 .82 .04"),
    "linear-mv": ("Linear-MV", ".80 .02 .83 .02 .82 .02 .79 .02", ".77 .02 .76 .03 .80 .02 .79 .02"),
    "similarity": ("Similarity-Baseline", ".77 .03 .77 .04 .81 .02 .78 .03", ".71 0 .70 0 .76 0 .75 0"),
    "similarity-mv": ("Similarity-MV", ".81 .01 .82 .01 .83 .01 .80 .01", ".76 0 .74 0 .79 0 .78 0"),
    "kcg": ("KCG-Baseline", ".68 .01 .69 .01 .72 .01 .68 .01", ".67 .03 .66 .03 .73 .02 .73 .04"),
    "kcg-mv": ("KCG-MV", ".76 .03 .74 .03 .81 .02 .80 .02", ".66 .02 .65 .02 .72 .01 .72 .02"),
}


class MultiView(PaperProtocol):
    title = "The protocol of Agarwal et al. (2024)"
    archs = tuple(_PUBLISHED)
    seed_count = 5
    encoder = "sentence-transformers/all-mpnet-base-v2"

    def _used(self, corpus: Sequence[Interview]) -> Sequence[Interview]:
        corpus = super()._used(corpus)
        if all(interview.split != "test" for interview in corpus):
            return corpus  # a random split keeps copies together
        kept = in_one_split(corpus)
        if all(interview.split != "test" for interview in kept):
            raise InputError(
                "Every test interview repeats a person in the training or development split. "
                "Mark other people as 'test'."
            )
        return kept

    def _splits(self) -> list[Split]:
        seed = self.request.seed
        split = marked_split(self.interviews, seed) or random_splits(self.interviews, [seed])[0]
        return [replace(split, seed=seed) for seed in self.seeds]

    @property
    def _sizes(self) -> tuple[int, int, int]:
        split = self.splits[0]
        return len(split.train), len(split.known) - len(split.train), len(split.test)

    def method(self) -> str:
        train, dev, test = self._sizes
        return (
            f"{described(self.interviews)}: {train} for training, {dev} for development, {test} for test. "
            "Each run keeps the epoch and similarity threshold with the best "
            "development macro-F1. Figures with intervals pool the runs on the test set."
        )

    def departures(self, archs: Sequence[str]) -> Iterator[str]:
        marked, encoder = {i.split for i in self.interviews}, Path(self.request.encoder or self.encoder).name
        if "test" not in marked:
            yield "The corpus marks no test split, so 30% of its people were drawn at random."
        if not marked >= {"dev", "test"}:
            yield "The development set is a random fifth of the other people."
        if copies := len(self.corpus) - len(self.interviews):
            yield f"{copies} dev or test interviews repeat people of an earlier split, and are left out."
        if self._sizes != _SIZES:
            yield "The split is not DAIC-WOZ's {}, {} and {} interviews.".format(*_SIZES)
        if encoder != Path(self.encoder).name:
            yield f"The encoder is {encoder}, not {Path(self.encoder).name}."
        yield (
            "No code is public, and the paper gives no depth, width, head count, batch size or epochs. "
            "These models implement its description; they do not reproduce it."
        )
        yield "The paper gives no similarity thresholds. Three are tried, by the share of pairs they join."
        yield "A sentence is a passage of at most 40 words, paired with its prompt."
        yield (
            "Keywords are words that at least five people used, from ten topics a view. Sentences without a "
            "keyword keep a node of their own."
        )
        yield "The paper quotes its two linear rows from earlier work. Here they are trained like the rest."
        yield from super().departures(archs)

    def paper(self, test: Predictions, validation: Predictions) -> Section:
        header = ["", *(heading for metric in _METRICS for heading in (HEADINGS[metric], "Paper"))]
        note = (
            "Means over the runs, with standard deviations. The paper's are on DAIC-WOZ, and compare with "
            "ours only on that corpus. The development set chose the models, so its figures flatter them."
        )
        sets = {
            "Test set": (test, [split.test for split in self.splits]),
            "Development set": (validation, [s.validation for s in self.splits if s.validation is not None]),
        }
        tables = []
        for column, (title, (predictions, parts)) in enumerate(sets.items(), 1):
            rows = []
            for name in filter(predictions.__contains__, _PUBLISHED):
                ours, row = self.by_run(predictions[name], parts), [_PUBLISHED[name][0]]
                theirs = map(float, _PUBLISHED[name][column].split())
                for metric in _METRICS:
                    row += [mean_and_deviation(ours[metric], 2), f"{next(theirs):.2f} ({next(theirs):.2f})"]
                rows.append(row)
            tables.append(Table.of(title, header, rows, note))
        return Section.of("The paper's table 2", tables)
