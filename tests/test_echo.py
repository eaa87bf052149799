import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats
from sklearn.pipeline import make_pipeline

from hyperpursuit import DiscriminantFeatures, Echo, GaussianClassifier

NEIGHBOURS = [(0, -1), (-1, 0), (-1, -1), (-1, 1)]


def plain_echo(model, image, width, annexation):
    """ECHO with a dictionary of cells, summing each field's scores afresh at every use."""
    rows, columns, q = image.shape
    n, pixels = width**2, image.reshape(-1, q)
    result = model.predict(pixels).reshape(rows, columns)
    D = model.mahalanobis(pixels).reshape(rows, columns, -1)
    field_of, sums, rejected = {}, {}, set()

    def area(cell):
        return tuple(slice(i * width, (i + 1) * width) for i in cell)

    def L(cell):
        return n * model.intercepts_ - sums[cell] / 2

    def total(field):
        return sum(L(cell) for cell, own in field_of.items() if own == field)

    def log_ratio(field, cell):
        if total(field).argmax() == L(cell).argmax():
            return 0
        return (total(field) + L(cell)).max() - total(field).max() - L(cell).max()

    def around(cell):
        near = [(cell[0] + dy, cell[1] + dx) for dy, dx in NEIGHBOURS]
        return [other for other in near if other in field_of]

    least = -annexation * n * np.log(10)
    for y in range(rows // width):
        row = [(y, x) for x in range(columns // width)]
        sums |= {cell: D[area(cell)].sum(axis=(0, 1)) for cell in row}
        row = [cell for cell in row if sums[cell][L(cell).argmax()] < stats.chi2.ppf(0.98, n * q)]
        for cell in row:
            fields = [field_of[other] for other in around(cell)]
            best = max(fields, key=lambda field: log_ratio(field, cell), default=None)
            if best is not None and log_ratio(best, cell) > least:
                field_of[cell] = best
        for cell in reversed(row):
            right = field_of.get((y, cell[1] + 1))
            ratio = -np.inf if right is None else log_ratio(right, cell)
            if cell not in field_of:
                field_of[cell] = right if ratio > least else cell
            elif ratio > max(least, L(cell)[total(field_of[cell]).argmax()] - L(cell).max()):
                field_of[cell] = right
        for cell in row if y else []:
            for other in around(cell):
                a, b = field_of[cell], field_of[other]
                if a != b and total(a).argmax() == total(b).argmax():
                    field_of.update({c: b for c, own in field_of.items() if own == a})
        limit = stats.chi2.isf(model.threshold or 0, n * q)
        rejected |= {cell for cell in row if sums[cell][total(field_of[cell]).argmax()] > limit}
    for cell, field in field_of.items():
        result[area(cell)] = -1 if cell in rejected else model.classes_[total(field).argmax()]
    return result


@pytest.fixture(scope="module")
def training(scene):
    chosen = np.isin(scene.labels, [2, 3, 6, 10, 11])
    return scene.cube[chosen][:, ::25], scene.labels[chosen]


@pytest.mark.parametrize("threshold", [None, 0.02])
@pytest.mark.parametrize(("width", "annexation"), [(2, 2), (2, 0.3), (3, 0.5)])
def test_echo_matches_brute_force(threshold, width, annexation, scene, training, monkeypatch):
    monkeypatch.setattr("hyperpursuit.core.scene._READ_VALUES", 1600)
    model = GaussianClassifier(threshold).fit(*training)
    image = scene.cube[40:71, 55:96, ::25]
    found = Echo(model, cell_width=width, annexation=annexation).predict(image)
    assert_array_equal(found, plain_echo(model, image, width, annexation))
    assert np.any(found.ravel() != model.predict(image.reshape(-1, 8)))


def test_a_pipeline_on_a_memory_map(scene, training, tmp_path):
    np.save(tmp_path / "cube.npy", scene.cube[..., ::25])
    cube = np.load(tmp_path / "cube.npy", mmap_mode="r")
    chain = make_pipeline(DiscriminantFeatures(), GaussianClassifier()).fit(*training)
    features = chain[0].transform(cube.reshape(-1, 8)).reshape(145, 145, -1)
    assert_array_equal(Echo(chain).predict(cube), Echo(chain[-1]).predict(features))


@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (1, 1)])
def test_an_image_thinner_than_a_cell_is_classified_by_pixel(shape, scene, training):
    model = GaussianClassifier().fit(*training)
    image = scene.cube[: shape[0], : shape[1], ::25]
    assert_array_equal(Echo(model).predict(image).ravel(), model.predict(image.reshape(-1, 8)))


def test_a_list_of_pixels_is_refused(training):
    with pytest.raises(ValueError, match="rows, columns, bands"):
        Echo(GaussianClassifier().fit(*training)).predict(training[0])
