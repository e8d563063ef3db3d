import json
import subprocess
import sys
from pathlib import Path

import pytest
from spoken_cases import LOW

import heedful
import heedful_zoo
from heedful.check import check_device
from heedful_runtime.bundle import Bundle
from heedful_runtime.manifest import Manifest
from heedful_runtime.parts import Parts

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "bundle-1"


def test_a_copied_bundle_gives_the_same_result(folder):
    assert heedful.Scorer(folder).score(LOW) == heedful.score(LOW)


@pytest.mark.parametrize("pattern", ["head-*", "layers-*", "tokenizer-*", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-9])]
)
def test_a_damaged_bundle_is_refused(folder, pattern, damage):
    damage(next(folder.glob(pattern)))
    with pytest.raises(heedful.HeedfulError, match=r"damaged.*again"):
        heedful.Scorer(folder)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda stored: stored["manifest"]["calibration"].update(upper=9), "does not match its hash"),
        (lambda stored: stored.update(format_version=99), "newer Heedful"),
    ],
)
def test_an_edited_or_newer_manifest_is_refused(folder, edit, cause):
    stored = json.loads((folder / "manifest.json").read_bytes())
    edit(stored)
    (folder / "manifest.json").write_text(json.dumps(stored))
    with pytest.raises(heedful.HeedfulError, match=cause):
        heedful.Scorer(folder)


def test_saving_never_destroys_anything_unasked(folder):
    other = Bundle.load(folder).changed(name="other")
    with pytest.raises(heedful.HeedfulError, match="already holds a bundle"):
        other.save(folder)
    other.save(folder, replace=True)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(heedful.HeedfulError, match="not a bundle's"):
        other.save(folder, replace=True)
    assert heedful.Scorer(folder).model.name == "other"
    assert [path.name for path in folder.parent.iterdir()] == ["bundle"]


@pytest.mark.parametrize("name", heedful_zoo.names())
def test_each_zoo_model_reproduces_its_references_and_has_a_card(name):
    assert check_device(name).mismatches == 0
    assert "not validated on spoken clinical interviews" in heedful_zoo.load(name).card


def test_check_exits_1_on_a_mismatch(folder):
    bundle = Bundle.load(folder)
    shifted = bundle.manifest.calibration.model_copy(
        update={"intercept": bundle.manifest.calibration.intercept + 0.2}
    )
    bundle.changed(calibration=shifted).save(folder, replace=True)
    run = subprocess.run(
        [sys.executable, "-m", "heedful_cli", "check", "--model", folder], capture_output=True
    )
    assert run.returncode == 1
    assert b"does not reproduce" in run.stderr


def test_the_zoo_keeps_its_sizes_and_shares_one_screen():
    bundles = {name: heedful_zoo.load(name) for name in heedful_zoo.names()}
    assert set(bundles) == {
        "default",
        "permissive",
        "jlpc",
        "similarity-mv",
        "kcg-mv",
        "length-gated",
        "tiny",
    }
    assert bundles["default"].size <= 15e6
    assert sum(path.stat().st_size for path in heedful_zoo.FOLDER.rglob("*")) <= 33e6
    assert {bundle.manifest.screen for bundle in bundles.values()} == {bundles["permissive"].manifest.screen}
    assert [name for name, bundle in bundles.items() if "GPL" not in bundle.manifest.licence] == [
        "permissive"
    ]


def test_a_manifest_of_format_1_opens_whole():
    stored = json.loads((FORMAT_1 / "manifest.json").read_bytes())
    opened = Manifest.model_validate(stored["manifest"])
    assert opened.model_dump(mode="json", exclude_unset=True) == stored["manifest"]


def test_arrays_of_format_1_open_whole():
    parts = Parts(stored=(FORMAT_1 / "arrays.npy").read_bytes())
    arrays = {name: array.tolist() for name, array in parts.arrays("stored").items()}
    assert arrays == {"codes": [1, 2, 3], "weight": [[0.5, -1]], "words": ["low", "é"]}
