import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from heedful import HeedfulError
from heedful_export.encoders import MINILM, MPNET, Choice
from heedful_export.encoders.transformer import Transformer
from heedful_export.training import Options, check_parity, fine_tune, fit, fit_run, settings_for, train
from heedful_runtime.encoder import Reading
from heedful_runtime.features import cut_in_turn
from heedful_runtime.pipeline import Pipeline
from training.invented import EVERYDAY, MOODS, changed, people, turns_of

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *EVERYDAY.split(), *" ".join(MOODS).split()]
VECTORS = "the 1 0\nSad 9 9\nsad 0 2\nHappy 0 -2\ndo 2 0\nn't 4 0\nzebra 5 5\nnew york 7 7\n"


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-bert")
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.enable_truncation(8)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(WORDS), max_position_embeddings=32, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def vectors_by_transformers(source, text):
    tokens = transformers.AutoTokenizer.from_pretrained(source)(text, return_tensors="pt")
    with torch.no_grad():
        return transformers.AutoModel.from_pretrained(source)(**tokens).last_hidden_state[0].numpy()


def quickly(cache, interviews=None, arch="response-only", **options):
    return fit_run(interviews or people(), Options(arch=arch, calibrate=False, **options), cache=cache)


def test_a_folders_encoder_gives_the_vectors_that_transformers_does(tiny_bert, cache):
    text = "sad garden and a long rain on the road to the market"
    bundle = quickly(cache, arch="prompt-response", encoder=tiny_bert, epochs=1).bundle
    features = Pipeline(bundle).features(turns_of(text, text))
    wanted = vectors_by_transformers(tiny_bert, text).mean(axis=0)
    assert features.answers[0] == pytest.approx(wanted, abs=2e-3)
    assert features.prompts[0] == pytest.approx(wanted, abs=2e-3)
    assert tiny_bert not in bundle.manifest.model_dump_json()


def test_the_encoders_own_pooling_is_followed_or_refused(tiny_bert, tmp_path):
    transformers.AutoModel.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    modules = [{"type": f"models.{kind}", "path": "pool"} for kind in ("Transformer", "Pooling", "Normalize")]
    (tmp_path / "modules.json").write_text(json.dumps(modules))
    first = vectors_by_transformers(tiny_bert, "sad")[0]
    (tmp_path / "pool").mkdir()
    (tmp_path / "pool/config.json").write_text('{"pooling_mode_cls_token": true}')
    vector = Transformer(str(tmp_path))([Reading([], [WORDS.index("sad")])])[0].detach().numpy()
    assert vector == pytest.approx(first / np.linalg.norm(first), abs=1e-3)
    (tmp_path / "pool/config.json").write_text('{"pooling_mode_max_tokens": true}')
    with pytest.raises(HeedfulError, match="mean or CLS pooling"):
        Transformer(str(tmp_path))


def test_fine_tuning_unfreezes_from_the_top_with_lower_rates_below(tiny_bert, cache, monkeypatch):
    sample = cache.sample(cache.encoded(Choice.named(tiny_bert)).changed(relevance=None), people())
    encoder, steps, step = Transformer(tiny_bert), [], torch.optim.Adam.step

    def recorded(optimiser):
        groups = optimiser.param_groups
        steps.append([g["lr"] * any(p.grad is not None for p in g["params"]) for g in groups])
        step(optimiser)

    monkeypatch.setattr(torch.optim.Adam, "step", recorded)
    fine_tune(
        encoder, sample.features, sample.labels, settings_for("length-gated", unfreezing=0.75, layer_ratio=2)
    )
    assert [np.count_nonzero(rates) for rates in steps] == [1] * 3 + [2] * 3 + [3] * 3 + [4] * 3
    _, top, middle, bottom = steps[-1]
    assert top == pytest.approx(2 * middle) == pytest.approx(4 * bottom)


def test_length_gated_ships_the_tuned_encoder(tiny_bert, cache):
    run = quickly(cache, arch="length-gated", encoder=tiny_bert, settings={"encoder_rate": 0.003})
    pipeline = Pipeline(run.bundle)
    scores = [pipeline.head(pipeline.features(interview.turns)).score for interview in people(10, seed=1)]
    assert min(scores[1::2]) > max(scores[0::2])
    assert (
        run.bundle.manifest.encoder.layers != cache.encoded(Choice.named(tiny_bert)).manifest.encoder.layers
    )


def test_the_bert_baseline_reads_prompts_and_answers_as_one_cut_sequence(tiny_bert, tmp_path):
    run = train(people(), "length-gated", tmp_path, encoder=tiny_bert, read_prompts=True, epochs=1, folds=2)
    turns = turns_of("garden " * 20, "sad " * 15, "bus", "calm " * 15)
    analysis = Pipeline(run.bundle.changed(english_only=False)).analyse(turns, explain=True)
    garden, sad, calm = map(WORDS.index, ("garden", "sad", "calm"))
    assert analysis.features.readings == [Reading([garden] * 10, [sad] * 15 + [calm] * 4)]
    assert analysis.result.evidence == ()


@pytest.mark.parametrize(
    ("lengths", "kept"), [((3, 4), (3, 4)), ((9, 6), (6, 4)), ((2, 30), (0, 10)), ((30, 2), (9, 1))]
)
def test_cutting_alternates_until_one_side_runs_out(lengths, kept):
    assert cut_in_turn(Reading(*map(list, map(range, lengths))), 10) == tuple(map(list, map(range, kept)))


def test_distilled_word_vectors_need_no_layers(tiny_bert, cache):
    encoder = Pipeline(quickly(cache, arch="length-gated-svm", encoder=tiny_bert, epochs=1).bundle).encoder
    sad, calm = encoder.table(encoder.tokenize("sad calm"))
    wanted = [vectors_by_transformers(tiny_bert, word).mean(axis=0) for word in ("sad", "calm")]
    assert encoder.layers is None
    assert sad - calm == pytest.approx(wanted[0] - wanted[1], abs=5e-3)


@pytest.mark.parametrize("header", ["", "8 2\n"], ids=["glove", "word2vec"])
def test_a_text_file_of_word_vectors(tmp_path, cache, header):
    (tmp_path / "vectors.txt").write_text(header + VECTORS)
    interviews = [changed(i, turns=i.turns + turns_of("And?", "I don't")) for i in people()]
    interviews[0] = changed(interviews[0], turns=interviews[0].turns + turns_of("And?", "zebra"))

    def mean_vector(text, **options):
        bundle = quickly(cache, interviews, encoder=tmp_path / "vectors.txt", epochs=1, **options).bundle
        return Pipeline(bundle).features(turns_of("So?", text)).answers[0].tolist()

    assert mean_vector("The SAD, don't zebra!") == [1, 0.5]
    assert mean_vector("happy zebra", whole_vocabulary=True) == [2.5, 1.5]


def test_the_svm_averages_words_not_answers(cache):
    pipeline = Pipeline(quickly(cache, arch="length-gated-svm", epochs=1).bundle)
    forms = turns_of("A?", "sad", "B?", "calm rain dog"), turns_of("A?", "sad calm rain dog")
    apart, together = (pipeline.head(pipeline.features(turns)).score for turns in forms)
    assert apart == pytest.approx(together, abs=1e-5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"the 1 2\nsad 1\n", "Line 2"),
        (b"the 1 nan\n", "Line 1"),
        (b"\x1f\x8b\x08\xff", "Line 1"),
        (b"", "none"),
    ],
)
def test_a_faulty_vector_file_is_named(tmp_path, cache, content, message):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(HeedfulError, match=message):
        quickly(cache, encoder=tmp_path / "vectors.txt")


def test_a_folder_without_a_model_is_refused(tmp_path, cache):
    with pytest.raises(HeedfulError, match="Cannot load the encoder"):
        fit(people(), Options(arch="jlpc", encoder=tmp_path), cache=cache)


def test_weights_that_were_cut_short_are_refused(tiny_bert, tmp_path):
    weights = shutil.copytree(tiny_bert, tmp_path / "encoder") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:100])
    with pytest.raises(HeedfulError, match="Cannot load the encoder"):
        Transformer(str(weights.parent))


@pytest.mark.pretrained
@pytest.mark.parametrize("name", [MINILM, MPNET])
def test_the_real_sentence_encoders(name, cache):
    text = "I can't sleep, and Mondays are the worst."
    run = quickly(cache, arch="similarity-mv", encoder=name, epochs=2)
    wanted = vectors_by_transformers(name, text).mean(axis=0)
    found = Pipeline(run.bundle).features(turns_of("So?", text)).answers[0]
    assert found == pytest.approx(wanted / np.linalg.norm(wanted), abs=1e-3)
    assert check_parity(run.bundle, run.model.head) < 1e-4
