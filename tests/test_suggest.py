"""Where to label next."""

import csv
import json

import numpy as np
import pytest
from conftest import write_tiff
from scipy.spatial.distance import cdist

import hyperpursuit as hp
from hyperpursuit.assessment import suggestions, survey
from hyperpursuit.cli.main import main
from hyperpursuit.core.scene import Scene
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.fieldwork import curves


@pytest.fixture(scope="module")
def land():
    """Three wide covers, and a pond, class 4, on half a percent of the ground."""
    rng, truth = np.random.default_rng(0), np.tile(1 + np.arange(90) // 30, (80, 1))
    truth[50:56, 40:46] = 4
    means = rng.uniform(500, 3000, (5, 8))
    return (means[truth] + rng.normal(0, 60, (*truth.shape, 8))).astype(np.int16), truth


def labelled(truth, counts):
    rng, plane = np.random.default_rng(1), np.zeros_like(truth)
    for label, count in enumerate(counts, start=1):
        plane.flat[rng.choice(np.flatnonzero(truth == label), count, replace=False)] = label
    return plane


def places(summary):
    return tuple(np.array([(p["row"], p["column"]) for p in summary["points"]]).T)


def test_without_labels_the_first_points_span_the_covers(land):
    cube, truth = land
    assert set(truth[places(hp.suggest(cube, 5))]) == {1, 2, 3, 4}


def test_a_cover_that_no_label_resembles_comes_first(land):
    cube, truth = land
    found = hp.suggest(cube, 6, train=(train := labelled(truth, [5, 5, 5])))
    assert truth[places(found)][0] == 4
    assert found["points"][0]["reason"] == "unlike every label"
    mapped = hp.classify(cube, train, estimate=False).map[places(found)]
    assert [point["guess"] for point in found["points"]] == [str(c or "") for c in mapped]


@pytest.mark.parametrize("counts", [[4, 1, 4, 1], [1, 1, 1, 1], [0, 1]])
def test_a_class_with_one_label_gets_its_second(land, counts):
    cube, truth = land
    lone = [label for label, count in enumerate(counts, start=1) if count == 1]
    found = hp.suggest(cube, len(lone), train=labelled(truth, counts))
    assert sorted(truth[places(found)]) == lone


def test_points_avoid_nodata_labels_and_what_the_mask_leaves_out(land):
    cube, truth = land[0].astype(float), land[1]
    train, mask = labelled(truth, [5, 5, 5]), np.zeros_like(truth)
    cube[70:, :3], mask[72:, :6], train[75, 4] = np.nan, 1, 1
    found = hp.suggest(cube, 100, train=train, mask=mask)
    free = np.argwhere((mask > 0) & (train == 0) & ~np.isnan(cube[..., 0]))
    assert sorted(np.transpose(places(found)).tolist()) == free.tolist()
    assert found["notes"] == [f"Only {len(free)} pixels are left to label"]
    with pytest.raises(hp.InputError, match="labelled already"):
        hp.suggest(cube, 1, train=train, mask=train)


def test_the_sample_stands_for_the_ground_whatever_the_tiles(land, monkeypatch):
    cube, truth = land
    monkeypatch.setattr(survey, "_TILE_SIDE", 32)
    found = survey.survey(Scene(cube), None, lambda _: None)
    areas = np.bincount(truth[*found.candidates["place"].T], found.areas)
    np.testing.assert_allclose(areas, np.bincount(truth.ravel()), rtol=0.2)


def test_each_pick_shortens_the_distances_most(land):
    found = survey.survey(Scene(land[0][45:60, 25:50]), None, lambda _: None)
    pixels = found.candidates
    spread = np.sqrt(pixels["place"].var(axis=0).sum())
    points = np.hstack([pixels["spectrum"], suggestions._FIRST_PLACE * pixels["place"] / spread])
    gaps, nearest = cdist(points, points), np.full(len(points), suggestions._FARTHEST)
    for pick in suggestions.choose(found, 6):
        costs = np.minimum(gaps, nearest).sum(axis=1)
        index = pixels["place"].tolist().index([pick.row, pick.column])
        assert costs[index] == pytest.approx(costs.min(), rel=1e-3)
        nearest = np.minimum(nearest, gaps[index])


def test_the_file_filled_in_is_the_next_training_set(land, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cube, truth = land
    write_tiff("scene.tif", cube)
    train = []
    for name in ("first.csv", "second.csv"):
        assert main(["suggest", "scene.tif", "--count", "6", "--out", name, "--json", *train]) == 0
        points = json.loads(capsys.readouterr().out)["points"]
        rows = list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        assert [row["class"] for row in rows] == [""] * len(points)
        with (tmp_path / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(r | {"class": truth[int(r["row"]), int(r["column"])]} for r in rows)
        train += ["--train", name]
    result = hp.classify("scene.tif", ["first.csv", "second.csv"], estimate=False)
    assert np.mean(result.map == truth) > 0.99
    assert main(["suggest", "scene.tif", "--count", "6", "--out", "first.csv", *train]) == 2


@pytest.mark.parametrize("count", [0, -3, 1001, 2.5, "4"])
def test_a_count_out_of_range_is_refused(land, count):
    with pytest.raises(hp.InputError, match="from 1 to 1,000"):
        hp.suggest(land[0], count)


@pytest.mark.parametrize("value", [np.nan, 7.0])
def test_a_scene_with_nothing_to_tell_apart_is_refused(value):
    with pytest.raises(hp.InputError, match="too few pixels with data"):
        hp.suggest(np.full((12, 12, 3), value), 2)


def test_the_study_counts_labels_until_the_accuracy_of_random_picks(land):
    table = curves.labelling_curves(
        LabelledCube(land[0][40:60], land[1][40:60]), "land", [0], 64, 24
    )
    assert table["labels"].tolist() == [8, 64, 8, 24, 8, 24]
    assert table[table["labels"] == 8]["accuracy"].nunique() == 1  # All start alike.
    table["accuracy"] = [0.5, 0.9, 0.5, 0.89, 0.5, 0.9]
    (saved,) = curves.summarise_curves([table])["savings"].itertuples()
    assert (saved.random, saved.suggest, np.isnan(saved.margin)) == (64, 24, True)
