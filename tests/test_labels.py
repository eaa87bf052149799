import json
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import pyogrio
import pytest
import shapely
from conftest import name_classes, write_envi, write_tiff
from numpy.testing import assert_array_equal
from rasterio import warp
from rasterio.transform import Affine
from test_products import CUBE, QUICK, TRAIN, TRUTH

import hyperpursuit as hp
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


def plane_of(counts):
    return np.repeat(list(counts), list(counts.values())).reshape(10, 12).astype(np.int16)


@pytest.mark.parametrize(
    ("counts", "nodata", "classes"),
    [
        ({0: 90, 1: 15, 2: 15}, 255, [1, 2]),
        ({0: 60, 255: 50, 1: 5, 2: 5}, 255, [1, 2]),
        ({0: 10, 1: 55, 2: 55}, None, [1, 2]),
        ({255: 90, 0: 10, 1: 10, 2: 10}, 255, [0, 1, 2]),
        ({255: 90, 0: 10, 1: 10, 2: 10}, None, [0, 1, 2]),
        ({-1: 90, 0: 15, 1: 15}, None, [0, 1]),
        ({255: 90, 1: 15, 2: 15}, None, [1, 2]),
        ({0: 90, 1: 15, 255: 15}, None, [1, 255]),
        ({0: 90, 1: 15, 255: 15}, 0, [1, 255]),
        ({0: 40, 1: 40, 2: 40}, 255, None),
        ({255: 10, 1: 55, 2: 55}, None, None),
    ],
)
def test_which_values_mean_unlabelled(counts, nodata, classes, grid, tmp_path):
    path = write_tiff(tmp_path / "a.tif", plane_of(counts), nodata=nodata)
    if classes:
        assert read_labels(path, grid).legend.numbers == classes
    else:
        with pytest.raises(ValueError, match=r"may be a class.*`unlabelled=255`"):
            read_labels(path, grid)
    expected = sorted(set(counts) - {255, -1, nodata})
    assert read_labels(path, grid, unlabelled=255).legend.numbers == expected


def test_class_zero_is_mapped_scored_and_saved(tmp_path):
    train = write_tiff(tmp_path / "train.tif", TRAIN - np.uint8(1), nodata=255)
    out, model = tmp_path / "map.tif", tmp_path / "model.npz"
    kept = np.arange(30) < np.full((24, 1), 29)
    result = hp.classify(CUBE, train, out, test=TRUTH - 1, mask=kept, save_model=model, **QUICK)
    assert_array_equal(result.map, np.where(kept, TRUTH - 1, 255))
    assert [entry["producers"] for entry in result.accuracy["classes"]] == [1, 1, 1]
    assert open_scene(out).nodata == 255
    assert_array_equal(hp.apply(model, CUBE).map, TRUTH - 1)


def test_named_rasters_are_matched_by_name(tmp_path):
    train = name_classes(write_tiff(tmp_path / "a.tif", TRAIN), {1: "corn", 2: "soy", 3: "rye"})
    test = write_tiff(tmp_path / "b.tif", np.array([0, 3, 1, 2], np.uint8)[TRUTH])
    name_classes(test, {1: "Soy", 2: "rye", 3: "corn"})
    result = hp.classify(CUBE, train, test=test, **QUICK)
    assert result.accuracy.overall == hp.apply(result, CUBE, test=test).accuracy.overall == 1
    assert_array_equal(read_labels([train, test], CUBE), TRUTH)
    with pytest.raises(ValueError, match="share no name"):
        hp.apply(result, CUBE, test=name_classes(test, {1: "Soja", 2: "Roggen", 3: "Mais"}))


def test_envi_class_names_keep_an_empty_first_one(grid, tmp_path):
    extra = "class names = {, corn,\n woods}\nclass lookup = {0,0,0, 9,8,7, 1,2,3}"
    path = write_envi(tmp_path / "a.img", plane_of({0: 100, 1: 10, 2: 10})[..., None], extra=extra)
    assert read_labels(path, grid).legend == ([1, 2], ["corn", "woods"], [(9, 8, 7), (1, 2, 3)])


def test_each_part_of_a_multipolygon_labels_a_pixel_and_empty_classes_are_counted(grid, tmp_path):
    plots = [shapely.box(n + 0.1, 5.1, n + 0.3, 5.3) for n in (1, 4)]
    shapes = [shapely.MultiPolygon([*plots, BOXES[0]]), BOXES[1], shapely.Point(7.5, 7.5)]
    labels = read_labels(
        write_shapes(tmp_path / "a.gpkg", grid, shapes, ["1.1", "1.10", " "]), grid
    )
    assert as_dict(labels) == dict.fromkeys([(2, 1), (2, 2), (5, 1), (5, 4)], "1.1") | {
        (8, 11): "1.10"
    }
    assert labels.notes == ["1 of the 3 shapes have no class"]


def write_csv(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("fields", "field", "numbers"),
    [
        ("class_id,class_name", None, [20, 30]),
        ("id,name", None, [20, 30]),
        ("code,cover", "cover", [20, 30]),
        ("code,cover", "code", [20, 30]),
        ("height,cover", "cover", [1, 2]),
    ],
)
def test_an_id_field_beside_a_name_field(fields, field, numbers, grid, tmp_path):
    path = write_csv(tmp_path / "a.csv", f"row,col,{fields}\n0,0,30,yew\n0,1,20,ash\n0,2,20,ash")
    assert read_labels(path, grid, field).legend.named == dict(
        zip(numbers, ["ash", "yew"], strict=True)
    )


def degrees_of(grid, row, column):
    (lon,), (lat,) = warp.transform(
        grid.crs, "EPSG:4326", *(grid.transform @ np.array([[column + 0.5], [row + 0.5]]))
    )
    return f"{lon:.6f}", f"{lat:.6f}"


POINTS = {(1, 2): "Wald, alt", (7, 9): "Sée"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("|", ",").encode(),
        lambda text: (
            text.replace("|", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig")
        ),
        lambda text: f"Survey of 3 May||\n||\n{text}\n||\nTotal|999|\n".replace("|", "\t").encode(),
        lambda text: f"sep=;\n{text}".replace("|", " ; ").replace('"', "").encode(),
        lambda text: text.replace("lon|lat", "Longitude (°)|LAT_DD").replace("|", ",").encode(),
    ],
)
def test_points_as_spreadsheets_save_them(save, grid, tmp_path):
    rows = ["|".join([*degrees_of(grid, *at), f'"{name}"']) for at, name in POINTS.items()]
    (tmp_path / "a.csv").write_bytes(save("\n".join(["lon|lat|Class", *rows])))
    assert as_dict(read_labels(tmp_path / "a.csv", grid)) == POINTS


def test_points_by_x_and_y_or_row_and_column(grid, tmp_path):
    path = write_csv(tmp_path / "a.csv", "X;Y;class\n365.075,0;5.809.955,0;é", "cp1252")
    with pytest.raises(ValueError, match=r"not UTF-8.*`encoding`"):
        read_labels(path, grid)
    assert as_dict(read_labels(path, grid, encoding="cp1252")) == {(1, 2): "é"}
    write_csv(path, "x,y,class\n{},{},4.0".format(*degrees_of(grid, 1, 2)))
    with pytest.raises(ValueError, match=r"outside the scene.*`crs`"):
        read_labels(path, grid)
    assert as_dict(read_labels(path, grid, crs="EPSG:4326")) == {(1, 2): 4}
    lon, lat = (
        "{:.0f}° {:.3f}'".format(*divmod(60 * float(d), 60)) for d in degrees_of(grid, 1, 2)
    )
    assert as_dict(read_labels(write_csv(path, f"lat,lon,class\nN{lat},{lon} E,4"), grid)) == {
        (1, 2): 4
    }
    write_csv(path, "point,row,column,lon,lat,guess,class\n1,1,2,9,50,a,b\n2,3,3,9,50,a,")
    assert as_dict(read_labels(path, np.ones((10, 12, 2)))) == {(1, 2): "b"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,class\n1,2,x", "no headings for coordinates"),
        ("lon,lat,class\n13,01,52,42,x", "Line 2 .* more cells"),
        ("lon,lat,class\n13.01,52.42,x\n13°01'E2,52.4,x", "Line 3 .* for its coordinates"),
        ("lon,lat,class\n13.01,5242,x", "Line 2 .* '5242' for its coordinates"),
        ("row,col,class\n1,1,x\n,,y", "Line 3 .* for its coordinates"),
        ("id,row,col\n1,1,1\n2,3,3", "no field for the class"),
        ("lat,lon,latitude,class\n1,2,3,x", "lat and latitude"),
        ("row,col,kind,team\n1,1,x,a", "several fields: kind, team"),
    ],
)
def test_a_table_that_is_unclear_is_refused(text, message, grid, tmp_path):
    with pytest.raises(ValueError, match=message):
        read_labels(write_csv(tmp_path / "a.csv", text), grid)


def test_several_files_are_joined(grid, tmp_path):
    first = write_csv(tmp_path / "a.csv", "row,col,cover\n0,0,yew\n0,1,oak\n0,2,oak")
    second = write_csv(tmp_path / "b.csv", "row,col,guess,class\n1,0,x,Oak\n1,1,x,ash\n0,2,x,ash")
    unfilled = write_csv(tmp_path / "c.csv", "row,col,class\n5,5,")
    labels = read_labels([first, second, unfilled], grid, "cover")
    assert labels.legend.named == {1: "ash", 2: "oak", 3: "yew"}
    assert as_dict(labels) == {(0, 0): "yew", (0, 1): "oak", (1, 0): "oak", (1, 1): "ash"}
    assert [note[-13:] for note in labels.notes] == ["have no class", " are left out"]
    plane = plane_of({0: 118, 7: 1, 9: 1})
    numbered = write_csv(tmp_path / "d.csv", "row,col,class\n0,0,9\n0,1,reed")
    assert read_labels([numbered, plane], grid).legend[:2] == ([7, 9, 10], ["", "", "reed"])
    with pytest.raises(ValueError, match="one has class names and the other numbers"):
        read_labels([plane, first], grid)


def kml(grid, folders):
    def placemark(name, at):
        point = f"<Point><coordinates>{','.join(degrees_of(grid, *at))},0</coordinates></Point>"
        return f"<Placemark><name>{name}</name>{point}</Placemark>"

    body = "".join(
        f"<Folder><name>{folder}</name>{''.join(placemark(*item) for item in items)}</Folder>"
        for folder, items in folders
    )
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


def test_kml_takes_its_classes_from_folders_or_names(grid, tmp_path):
    path, expected = tmp_path / "a.kml", {(1, 2): "oak", (7, 9): "Sée", (3, 3): "oak"}
    by_folder = kml(grid, [(name, [("Untitled Placemark", at)]) for at, name in expected.items()])
    with zipfile.ZipFile(tmp_path / "a.kmz", "w") as archive:
        archive.writestr("doc.kml", by_folder)
    assert as_dict(read_labels(tmp_path / "a.kmz", grid)) == expected
    named = [(name, at) for at, name in expected.items()]
    assert as_dict(read_labels(write_csv(path, kml(grid, [("Visit", named)])), grid)) == expected
    write_csv(path, kml(grid, [("Monday", named), ("Tuesday", named)]))
    with pytest.raises(ValueError, match='`class_field="name"`'):
        read_labels(path, grid)
    assert as_dict(read_labels(path, grid, "name")) == expected
    with pytest.raises(ValueError, match="geometry"):
        read_labels(write_csv(path, by_folder.replace("Point>", "Pin>", 2)), grid)
    with pytest.raises(ValueError, match="the scene has no CRS"):
        read_labels(tmp_path / "a.kmz", np.ones((10, 12, 2)))


def test_a_layer_for_each_class(grid, tmp_path):
    for name, box in zip(("ash", "oak"), BOXES, strict=True):
        placed = shapely.to_wkb(
            [shapely.transform(box, lambda p: np.column_stack(grid.transform @ p.T))]
        )
        pyogrio.raw.write(
            tmp_path / "a.gpkg", placed, [np.ones(1, int)], ["id"], layer=name, crs="EPSG:32633",
            geometry_type="Polygon",
        )  # fmt: skip
    assert as_dict(read_labels(tmp_path / "a.gpkg", grid)) == {
        (2, 1): "ash",
        (2, 2): "ash",
        (8, 11): "oak",
    }


@pytest.mark.parametrize("tags", ["<name>{1}</name>", "<name>WP{0}</name><type>{1}</type>"])
def test_gpx_waypoints(tags, grid, tmp_path):
    points = "".join(
        '<wpt lon="{}" lat="{}">'.format(*degrees_of(grid, *at))
        + tags.format(at[0], name)
        + "</wpt>"
        for at, name in POINTS.items()
    )
    track = '<trk><trkseg><trkpt lon="13" lat="52"/><trkpt lon="14" lat="53"/></trkseg></trk>'
    path = write_csv(tmp_path / "a.gpx", f'<gpx version="1.1" creator="">{points}{track}</gpx>')
    assert as_dict(read_labels(path, grid)) == POINTS


def test_envi_regions_of_interest(grid, tmp_path):
    def ring(kind, left, top, right, bottom):
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        text = " ".join("{} {}".format(*grid.transform @ corner) for corner in corners)
        return f"<{kind}><LinearRing><Coordinates>{text}</Coordinates></LinearRing></{kind}>"

    path = write_csv(
        tmp_path / "a.xml",
        '<RegionsOfInterest version="1.1"><Region name="oak" color="1,2,3"><GeometryDef>'
        f"<CoordSysStr>{grid.crs.to_wkt(version='WKT1_ESRI')}</CoordSysStr><Polygon>"
        f"{ring('Exterior', 1, 2, 4, 3)}{ring('Interior', 2.2, 2.2, 2.8, 2.8)}</Polygon>"
        '</GeometryDef></Region><Region name="ash" color="9,8,7"><PixelDef><SpatialRef>none'
        "</SpatialRef><Coordinates>11 0</Coordinates></PixelDef><GeometryDef><CoordSysStr>none"
        "</CoordSysStr><Point><Coordinates>5.5 6.5</Coordinates></Point></GeometryDef></Region>"
        "</RegionsOfInterest>",
    )
    labels = read_labels(path, grid)
    assert as_dict(labels) == {(2, 1): "oak", (2, 3): "oak", (0, 11): "ash", (6, 5): "ash"}
    assert labels.legend.colours == [(9, 8, 7), (1, 2, 3)]


def test_a_shapefile_is_utf8_unless_it_or_the_user_says_otherwise(grid, tmp_path):
    (folder := tmp_path / "!field; day 1").mkdir()
    for encoding in ("utf-8", "cp1251"):
        write_shapes(tmp_path / "a.shp", grid, BOXES, ["лес", "луг"], encoding=encoding)
        for file in tmp_path.glob("a.*"):
            file.replace(folder / file.name)
        assert read_labels(folder / "a.shp", grid).legend.names == ["лес", "луг"]
        (folder / "a.cpg").unlink()
        if encoding != "utf-8":
            with pytest.raises(ValueError, match="`encoding`"):
                read_labels(folder / "a.shp", grid)
        given = None if encoding == "utf-8" else encoding
        assert read_labels(folder / "a.shp", grid, encoding=given).legend.names == ["лес", "луг"]


def test_a_feature_that_gdal_would_skip_and_an_undefined_crs(grid, tmp_path):
    path = write_shapes(tmp_path / "a.geojson", grid, BOXES, [1, 2])
    expected = as_dict(read_labels(path, grid))
    path.write_text(path.read_text().replace('"Feature"', '"feature"', 1))
    assert as_dict(read_labels(path, grid)) == expected
    path = write_shapes(tmp_path / "a.gpkg", grid, BOXES, [1, 2], "EPSG:32633")
    for undefined in (0, -1):
        with closing(sqlite3.connect(path)) as database, database:
            for table in ("gpkg_geometry_columns", "gpkg_contents"):
                database.execute(f"update {table} set srs_id = {undefined}")
        assert as_dict(read_labels(path, grid)) == expected


@pytest.mark.parametrize(
    ("name", "message"), [("a.xlsx", "as CSV"), ("a.roi", "as XML"), ("a.docx", "no format")]
)
def test_a_file_of_another_kind_is_named_as_such(name, message, grid, tmp_path):
    with pytest.raises(ValueError, match=message) as refusal:
        read_labels(write_csv(tmp_path / name, "Something else"), grid)
    assert "header" not in str(refusal.value)
