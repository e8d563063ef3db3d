"""When to abstain, and which flags to raise."""

from dataclasses import dataclass, replace

from heedful_runtime.features import Features
from heedful_runtime.manifest import Manifest
from heedful_runtime.result import Flag, Reason
from heedful_runtime.scout import FOREIGN, Skim

_WORDS_A_CHANCE, _MOST_CHANCES = 150, 4


@dataclass(frozen=True)
class Tally:
    """What the gates need to know. Tallies of separate exchanges add up, which keeps live scoring cheap."""

    words: int = 0
    foreign_words: int = 0
    disclosures: int = 0
    most_relevant: float = 0.0

    @classmethod
    def of(cls, skim: Skim, disclosures: int) -> "Tally":
        words = [passage.words for passage in skim.passages]
        foreign = (skim.log_odds[:, FOREIGN] > 0).tolist()
        return cls(sum(words), sum(n for n, other in zip(words, foreign, strict=True) if other), disclosures)

    def with_features(self, features: Features | None) -> "Tally":
        return replace(self, most_relevant=float(features.relevance.max()) if features else 0.0)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.words + other.words,
            self.foreign_words + other.foreign_words,
            self.disclosures + other.disclosures,
            max(self.most_relevant, other.most_relevant),
        )

    @property
    def flags(self) -> tuple[Flag, ...]:
        raised: dict[Flag, int] = {"self_harm": self.disclosures, "self_harm_unchecked": self.foreign_words}
        return tuple(flag for flag, count in raised.items() if count)

    def refusal(self, manifest: Manifest) -> Reason | None:
        if manifest.english_only and self.foreign_words * 2 > self.words:
            return "not_english"
        return "too_short" if self.words < max(manifest.lengths.minimum, 1) else None

    def is_on_topic(self, manifest: Manifest) -> bool:
        """Long talk has more passages that only seem relevant, so it must hold a clearer one."""
        if manifest.relevance is None:
            return self.most_relevant > 0
        chances = min(max(self.words / _WORDS_A_CHANCE, 1), _MOST_CHANCES)
        return 1 - self.most_relevant < (1 - manifest.relevance.topic_floor) / chances
