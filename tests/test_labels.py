import json

import numpy as np
import pyogrio
import pytest
import shapely
from conftest import write_tiff
from rasterio import warp
from rasterio.transform import Affine

from hyperpursuit import open_scene
from hyperpursuit.core.class_matching import renumbered
from hyperpursuit.io.labels import read_labels


@pytest.fixture
def grid(tmp_path):
    return open_scene(write_tiff(tmp_path / "scene.tif", np.ones((10, 12, 2), np.int16)))


def as_dict(labels):
    pairs = zip(labels.positions.tolist(), labels.numbers.tolist(), strict=True)
    return {
        divmod(position, 12): labels.legend.named.get(value, value) for position, value in pairs
    }


def write_shapes(path, grid, shapes, classes, crs="EPSG:4326", field="class", **options):
    """`shapes` are in pixels: x counts columns and y rows."""

    def placed(points):
        return np.column_stack(warp.transform(grid.crs, crs, *(grid.transform @ points.T)))

    geometry = shapely.to_wkb(shapely.transform(shapes, placed))
    columns = [
        np.array(classes, object if isinstance(classes[0], str) else None),
        np.arange(len(classes)),
    ]
    kind = shapes[0].geom_type if path.suffix == ".shp" else "Unknown"
    pyogrio.raw.write(path, geometry, columns, [field, "n"], crs=crs, geometry_type=kind, **options)
    return path


BOXES = [shapely.box(1, 2, 3, 3), shapely.box(10.6, 8, 15, 9.4)]


@pytest.mark.parametrize("suffix", [".gpkg", ".shp", ".geojson"])
@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
@pytest.mark.parametrize(
    ("given", "read"),
    [
        ([7, 300], [7, 300]),
        (["7", " 300"], [7, 300]),
        (["Wa\u0308lder ", "=A1"], ["Wälder", "=A1"]),
    ],
)
def test_polygons_are_reprojected(suffix, crs, given, read, grid, tmp_path):
    path = write_shapes(tmp_path / f"a{suffix}", grid, BOXES, given, crs, field="Cover")
    expected = {(2, 1): read[0], (2, 2): read[0], (8, 11): read[1]}
    assert as_dict(read_labels(path, grid, "cover")) == expected


def test_points_slivers_overlaps_and_strays(grid, tmp_path):
    shapes = [
        shapely.Point(4.9, 0.1),
        shapely.box(5.1, 5.1, 5.3, 5.3),
        shapely.MultiPoint([(0.5, 9.5), (-3, 2)]),
        shapely.box(1, 2, 3, 3),
        shapely.box(2, 2, 4, 3),
        shapely.box(50, 50, 60, 60),
    ]
    labels = read_labels(write_shapes(tmp_path / "a.gpkg", grid, shapes, [1, 2, 1, 1, 2, 2]), grid)
    assert as_dict(labels) == {(0, 4): 1, (5, 5): 2, (9, 0): 1, (2, 1): 1, (2, 3): 2}
    assert [note[:8] for note in labels.notes] == ["1 of the", "1 pixels"]


def test_geojson_as_windows_saves_it(grid, tmp_path):
    path = write_shapes(tmp_path / "a.geojson", grid, BOXES, ["Wälder", "See"])
    expected, content = as_dict(read_labels(path, grid)), json.loads(path.read_bytes())
    text = json.dumps(content, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    path.write_bytes(text.encode("utf-8-sig"))
    assert as_dict(read_labels(path, grid)) == expected
    path.write_text(text.replace("Polygon", "Polygone", 1), encoding="utf-8")
    with pytest.raises(ValueError, match=r"Shape 1 .* no readable geometry"):
        read_labels(path, grid)
    for encoding in ("cp1252", "utf-16"):
        path.write_bytes(text.encode(encoding))
        with pytest.raises(ValueError, match="UTF-8"):
            read_labels(path, grid)


@pytest.mark.parametrize(
    ("shift", "classes", "field", "message"),
    [
        (100, [1, 2], "class", "All the shapes .* lie outside the scene"),
        (3, [1, 2], "class", "Every shape of class 2"),
        (0, [1, 2.5], "class", "fractional labels .* such as 2.5"),
        (0, [-2, 1], "class", "Found the label -2"),
        (0, [np.nan, np.nan], "class", "labels no pixel: 2 of the 2 shapes have no class"),
        (0, ["Water", "water"], "class", "'Water' and 'water'"),
        (0, [1, 2], "kind", "several fields: kind, n. Pick one with `class_field`"),
    ],
)
def test_bad_shapes_are_refused(shift, classes, field, message, grid, tmp_path):
    shapes = shapely.transform(BOXES, lambda points: points + shift)
    with pytest.raises(ValueError, match=message):
        read_labels(write_shapes(tmp_path / "a.gpkg", grid, shapes, classes, field=field), grid)


def test_layers_are_picked_and_test_names_take_the_training_numbers(grid, tmp_path):
    path = write_shapes(tmp_path / "a.gpkg", grid, BOXES, ["ash", "oak"], layer="train")
    write_shapes(path, grid, BOXES, ["Oak", "yew"], layer="test")
    with pytest.raises(ValueError, match="several layers: train, test"):
        read_labels(path, grid)
    train, test = (read_labels(path, grid, layer=layer) for layer in ("train", "test"))
    assert renumbered(test, train.legend, train.numbered_by_name).numbers.tolist() == [
        2,
        2,
        3,
    ]


def test_float_labels_with_nan_and_nodata(grid, tmp_path):
    plane = np.zeros((10, 12), np.float32)
    plane[0, :4] = 1000, np.nan, -9999, 3
    # The same grid, with its CRS spelt another way.
    crs = "+proj=utm +zone=33 +ellps=WGS84 +units=m"
    path = write_tiff(tmp_path / "a.tif", plane, nodata=-9999, crs=crs)
    assert as_dict(read_labels(path, grid)) == {(0, 0): 1000, (0, 3): 3}


@pytest.mark.parametrize(
    ("plane", "profile", "message"),
    [
        (np.ones((12, 10)), {}, "are 12 × 10 pixels"),
        (np.ones((10, 12)), {"crs": "EPSG:32632"}, "another grid"),
        (
            np.ones((10, 12)),
            {"transform": Affine(30, 0, 365_015, 0, -30, 5_810_000)},
            "another grid",
        ),
        (
            np.ones((10, 12)),
            {"transform": Affine(31, 0, 365_000, 0, -30, 5_810_000)},
            "another grid",
        ),
        (np.full((10, 12), 1.5), {}, "fractional labels"),
        (np.full((10, 12), -2.0), {}, "Found the label -2"),
        (np.zeros((10, 12)), {}, "labels no pixel"),
    ],
)
def test_bad_label_rasters_are_refused(plane, profile, message, grid, tmp_path):
    with pytest.raises(ValueError, match=message):
        read_labels(write_tiff(tmp_path / "a.tif", plane, **profile), grid)
