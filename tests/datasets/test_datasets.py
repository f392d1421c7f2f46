import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris

from thetalab import InputError
from thetalab.datasets import DATASETS, DIGITS_TRAINING_ROWS, dataset, digits_network


@pytest.mark.parametrize("name", [name for name, entry in DATASETS.items() if entry.shape])
def test_generated_points_are_seeded_and_short(name):
    first, again, other = (dataset(name).load(101, 0.2, seed) for seed in (1, 1, 2))
    assert (first.x.shape, first.y.shape) == ((101, 2), (101,))
    assert np.array_equal(first.x, again.x)
    assert not np.array_equal(first.x, other.x)
    assert np.array_equal(first.x, first.x.round(3))
    clean = dataset(name).load(101, 0, 1)
    assert not (np.array_equal(first.x, clean.x) and np.array_equal(first.y, clean.y))


def test_labels_follow_their_shapes():
    circle, xor, plane = (dataset(name).load() for name in ("circle", "xor", "plane"))
    assert np.array_equal(circle.y, np.hypot(*circle.x.T) < 3)
    assert np.array_equal(xor.y, xor.x.prod(axis=1) < 0)
    assert plane.y == pytest.approx(plane.x.sum(axis=1) / 10, abs=1e-3)


@pytest.mark.parametrize("name", ["blobs", "spiral"])
def test_k_classes_are_balanced_and_shuffled(name):
    examples = dataset(name).load(500, classes=5)
    assert np.bincount(examples.y).tolist() == [100] * 5
    assert set(examples.y[-50:]) == set(examples.classes)


def test_shipped_data_is_the_published_data():
    iris, digits = load_iris(), load_digits()
    for name, x, y in (
        ("iris", iris.data, iris.target_names[iris.target]),
        ("digits", digits.data / 16, digits.target),
    ):
        ours = dataset(name).load()
        assert sorted(zip(ours.x.tolist(), ours.y, strict=True)) == sorted(zip(x.tolist(), y, strict=True))


def test_the_shipped_network_reads_digits_it_never_saw():
    digits, split = dataset("digits").load(), DIGITS_TRAINING_ROWS
    assert (split, digits_network().sizes) == (int(0.8 * len(digits.x)), (64, 25, 10))
    assert np.mean(digits_network().predict(digits.x[split:]) == digits.y[split:]) >= 0.96


@pytest.mark.parametrize("bad", [{"count": 0}, {"count": 10**9}, {"noise": np.nan}, {"seed": -1}, {"classes": 1}])
def test_bad_options_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        dataset("spiral").load(**bad)
