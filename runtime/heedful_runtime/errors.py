"""Each message names the cause and the remedy, and never quotes a transcript."""


class HeedfulError(Exception):
    """Base of every error that input can cause."""


class InputError(HeedfulError, ValueError):
    """A transcript, file, corpus or option that cannot be used."""


class InputTypeError(HeedfulError, TypeError):
    """A value of a type that is not accepted."""


class ModelError(HeedfulError, ValueError):
    """An unknown model or a damaged bundle."""


class MissingExtraError(HeedfulError, ImportError):
    """An optional dependency that is not installed."""

    @classmethod
    def of(cls, extra: str, purpose: str) -> "MissingExtraError":
        return cls(
            f"{purpose} needs the '{extra}' extra. In a clone of Heedful, run: pip install \".[{extra}]\""
        )
