import codecs
from dataclasses import replace

import pytest
import torch
from tests.samples import digit_images

from digitcaps.errors import SetupError
from digitcaps.training.augment import augment
from digitcaps.training.corpus import NOT_A_DIGIT, build_corpus, hold_out
from digitcaps.training.datasets import list_pictures, read_strokes
from digitcaps.training.pairs import overlay
from digitcaps.training.recipes import RECIPES, Augmentation
from digitcaps.training.sampler import Sampler

LINE = '{"label": 7, "strokes": [[[0, 0], [5, 0], [2, 9]]]}'


def test_a_corpus_mixes_every_source_and_keeps_whole_writers_out(tiny_data):
    own = tiny_data, tiny_data / "strokes.jsonl", tiny_data / "pictures"
    corpus = build_corpus(*own, RECIPES["cnn"], pytest.fail)
    assert {name: len(labels) for name, (_, labels) in corpus.validation.items()} == {
        "strokes": 10,
        "images": 10,
        "mnist": 10,
    }
    images, labels = corpus.epoch()
    assert images.shape == (290 + 40 * 4 + 40 * 3 + 30 * 3 + 30, 28, 28)
    assert (labels == NOT_A_DIGIT).sum() == 30


def test_no_writer_is_on_both_sides():
    writers = [index % 30 for index in range(300)]
    held = hold_out(writers, RECIPES["cnn"]).tolist()
    assert {writer for writer, out in zip(writers, held, strict=True) if out} == {3, 13, 23}
    assert sum(held) == 30
    assert not hold_out(["only"] * 5, RECIPES["cnn"]).any()


def test_strokes_files_as_windows_saves_them(tmp_path):
    clean, saved = tmp_path / "clean.jsonl", tmp_path / "saved.jsonl"
    clean.write_text(f"{LINE}\n{LINE}")
    saved.write_bytes(codecs.BOM_UTF8 + f"{LINE}\r\n\r\n {LINE} \r\n\r\n".encode())
    assert list(read_strokes(saved).values()) == list(read_strokes(clean).values())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{LINE}\n{LINE.replace('7', '12')}".encode(), "line 2: label"),
        (LINE[:-5].encode(), "line 1: Invalid JSON"),
        (LINE.encode("utf-16"), "UTF-8"),
        (b"\n", "holds no digits"),
    ],
)
def test_a_bad_strokes_file_is_explained(tmp_path, content, message):
    (tmp_path / "bad.jsonl").write_bytes(content)
    with pytest.raises(SetupError, match=message):
        read_strokes(tmp_path / "bad.jsonl")


def test_labels_come_from_folder_names_even_when_some_are_missing(tmp_path):
    for name in ("7/a.PNG", "7/._a.PNG", "7/Thumbs.db", "9/deep/b.jpg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [(found.path.name, found.label) for found in list_pictures(tmp_path)] == [
        ("a.PNG", 7),
        ("b.jpg", 9),
    ]


def test_augmentation_changes_pictures_within_range():
    torch.manual_seed(0)
    images = torch.tensor(digit_images(20)).unsqueeze(1)
    changed = augment(images, Augmentation())
    assert 0 <= changed.min() <= changed.max() <= 1
    assert (changed - images).abs().mean() > 0.03
    torch.testing.assert_close(augment(images, Augmentation(0, 0, 0, 0, 0, 0)), images, atol=1e-4, rtol=0)


def test_an_epoch_shows_each_sample_once_until_some_prove_hard():
    torch.manual_seed(0)
    focused, even = Sampler(1000, focus=10), Sampler(1000, focus=0)
    assert sorted(focused.epoch().tolist()) == list(range(1000))
    for sampler in (focused, even):
        sampler.record(torch.arange(1000), (torch.arange(1000) < 25).float())
    assert sorted(even.epoch().tolist()) == list(range(1000))
    counts = focused.epoch().bincount(minlength=1000)
    # 25 hard samples weigh 11 each, against 975 that weigh 1.
    assert (set(counts[:25].tolist()), set(counts[25:].tolist())) == ({8, 9}, {0, 1})


def test_the_cnn_and_capsnet_get_the_same_data():
    cnn, capsnet = RECIPES["cnn"], RECIPES["capsnet"]
    assert replace(cnn, architecture="capsnet") == capsnet


def test_pairs_have_different_classes_and_shifts_of_up_to_four():
    images = torch.zeros(400, 1, 28, 28)
    images[:, 0, 14, 14] = 1
    labels, layers = overlay(images, torch.arange(400) % 10, torch.Generator().manual_seed(0))
    assert layers.shape == (400, 2, 36, 36)
    assert (labels[:, 0] != labels[:, 1]).all()
    assert set((layers.nonzero()[:, 2:] - 18).flatten().tolist()) == set(range(-4, 5))
