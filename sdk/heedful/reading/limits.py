"""How large one interview may be. Three hours of talk is about 30,000 words."""

from collections.abc import Sequence

from heedful_runtime.errors import InputError

MAX_WORDS = 500_000
MAX_CHARACTERS = 10_000_000
MAX_TURNS = 200_000
MAX_LINES = 2_000_000
MAX_BYTES = 50_000_000
MAX_JSON_VALUES = 4_000_000
MAX_DEPTH = 200
HEADER_WITHIN = 60  # lines


def several_interviews() -> InputError:
    return InputError("This holds several interviews. Use read_many and score_many, or `heedful score`.")


def no_words() -> InputError:
    return InputError("The transcript is empty: it holds no words. Check that the export finished.")


def too_large(limit: int, unit: str) -> InputError:
    return InputError(
        f"The interview is over the limit of {limit:,} {unit}. If it is several interviews, "
        "save them as JSON Lines or as a table with an interview_id column."
    )


def too_deep() -> InputError:
    return InputError(f"The file is nested deeper than the limit of {MAX_DEPTH} levels. Export it again.")


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise too_large(limit, unit)


def check_length(texts: Sequence[str]) -> None:
    characters = sum(map(len, texts))
    check(characters, MAX_CHARACTERS, "characters")
    if characters > MAX_WORDS:
        check(len(" ".join(texts).split(maxsplit=MAX_WORDS)), MAX_WORDS, "words")
