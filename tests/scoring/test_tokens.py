import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

import heedful_zoo
from heedful_runtime.token_row import QUESTION_TOKENS, TokenRow
from heedful_runtime.tokens import Tokenizer
from heedful_runtime.words import plain, words_in

_BUNDLE = heedful_zoo.load("permissive")
_DEFINITION = _BUNDLE.parts[_BUNDLE.manifest.encoder.tokenizer]
_LOADED = tokenizers.Tokenizer.from_str(_DEFINITION.decode())
LIBRARY = _LOADED.compile() if hasattr(_LOADED, "compile") else _LOADED
FOR_ANY_TEXT, FOR_PLAIN_TEXT = Tokenizer(_DEFINITION), Tokenizer(_DEFINITION, plain=True)
PIECES = st.sampled_from(
    ["low", "Sad", "don't", "end.", ".", "2.5", "é", "眠れない", "[PAD]", "##ing", "\n", "a\x00b", "so " * 70]
)
TEXTS = st.lists(PIECES | st.text(max_size=8), max_size=8).map(" ".join)
PLAIN_TEXTS = TEXTS.map(words_in).map(plain)


def library_ids(text):
    return LIBRARY.encode(text, add_special_tokens=False).ids


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS)
def test_token_ids_are_the_librarys_own(text):
    assert FOR_ANY_TEXT(text) == FOR_ANY_TEXT.array(text).tolist() == library_ids(text)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(PLAIN_TEXTS, PLAIN_TEXTS), max_size=4))
def test_a_row_holds_each_texts_own_ids_between_padding(exchanges):
    row = TokenRow(exchanges, FOR_PLAIN_TEXT)
    readings = [(library_ids(asked)[-QUESTION_TOKENS:], library_ids(said)) for asked, said in exchanges]
    assert [row[index] for index in range(len(row))] == readings
    assert row.ids.tolist() == [0, 0, *(id for pair in readings for ids in pair for id in [*ids, 0, 0])]
    assert row.question_lengths.tolist() == [len(asked) for asked, _ in readings]
    assert row.answer_lengths.tolist() == [len(said) for _, said in readings]


def test_a_long_question_keeps_its_end():
    row = TokenRow([("well " * 99 + "do you sleep", "no"), ("why", "so " * 99 + "tired")], FOR_PLAIN_TEXT)
    assert row[0] == (library_ids("well " * (QUESTION_TOKENS - 3) + "do you sleep"), library_ids("no"))
    assert len(row[1].answer) == 100
