"""What is written, and what is left when writing fails."""

import signal
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from conftest import name_classes, write_envi, write_tiff
from test_products import CUBE, QUICK, TRAIN

import hyperpursuit as hp
from hyperpursuit.io.atomic import write_together


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


NEW = {Path(name): b"new" for name in ("map.tif.aux.xml", "map.tif", "fresh.npz", "page.html")}


def earlier_run():
    for name in ("map.tif", "map.tif.aux.xml", "map.tif.ovr", "page.html"):
        Path(name).write_bytes(b"old")
    return contents()


@pytest.mark.parametrize("locked", ["map.tif.ovr", "map.tif.aux.xml", "map.tif", "page.html"])
def test_a_locked_file_leaves_the_earlier_run_whole(locked, monkeypatch):
    before, replace = earlier_run(), Path.replace

    def as_on_windows(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(OSError, match=f"Cannot write {locked}: .*Close it"):
        write_together(NEW)
    assert contents() == before


def test_ctrl_c_between_the_renames_waits_for_them(monkeypatch):
    earlier_run()
    replace = Path.replace

    def interrupted(source, target):
        signal.raise_signal(signal.SIGINT)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write_together(NEW)
    signal.signal(signal.SIGINT, previous)
    assert contents() == {path.name: b"new" for path in NEW}


def test_erdas_pyramids_go_with_their_map_and_other_aux_files_stay():
    scene = write_tiff("scene.tif", CUBE)
    hp.classify(scene, TRAIN, "map.tif", **QUICK)
    with rasterio.Env(USE_RRD=True, TIFF_USE_OVR=True), rasterio.open("map.tif", "r+") as file:
        file.build_overviews([2])
    assert Path("map.aux").exists()
    Path("paper.aux").write_text(r"\relax paper.tif")
    hp.classify(scene, TRAIN, "map.tif", confidence="paper.tif", **QUICK)
    assert [path.name for path in Path().glob("*.aux")] == ["paper.aux"]


@pytest.mark.parametrize(
    "source", ["cube.tif", "GTIFF_DIR:1:cube.tif", "vrt://cube.tif?a_nodata=1"]
)
def test_no_output_replaces_a_file_behind_nested_virtual_rasters(source):
    write_tiff("cube.tif", CUBE)
    for name, inner in (("a.vrt", source), ("b.vrt", "a.vrt"), ("c.vrt", "b.vrt")):
        bands = "".join(
            f'<VRTRasterBand dataType="Int16" band="{n}"><SimpleSource><SourceFilename>{inner}'
            f"</SourceFilename><SourceBand>{n}</SourceBand></SimpleSource></VRTRasterBand>"
            for n in (1, 2, 3)
        )
        Path(name).write_text(f'<VRTDataset rasterXSize="30" rasterYSize="24">{bands}</VRTDataset>')
    with pytest.raises(hp.InputError, match="one of the inputs"):
        hp.classify("c.vrt", TRAIN, "cube.tif", **QUICK)


def test_a_crs_that_tiff_cannot_hold_is_kept():
    crs = "+proj=ob_tran +o_proj=longlat +o_lat_p=40 +o_lon_p=0 +lon_0=10 +datum=WGS84"
    scene = hp.open_scene(write_tiff("scene.tif", CUBE, crs=crs))
    hp.classify(scene, TRAIN, "map.tif", confidence="sure.tif", **QUICK)
    assert hp.open_scene("map.tif").crs == hp.open_scene("sure.tif").crs == scene.crs
    assert scene.crs


def test_envi_geo_points_pass_to_the_map():
    extra = "geo points = {1,1,40.0,-87.0, 30,1,40.0,-86.9, 1,24,39.9,-87.0}"
    hp.classify(write_envi(Path("a.img"), CUBE, extra=extra), TRAIN, "map.tif", **QUICK)
    with rasterio.open("map.tif") as file:
        points, crs = file.gcps
    assert (points[1].x, points[1].y, crs.to_epsg()) == (-86.9, 40, 4326)


def test_the_attribute_table_lists_only_the_classes():
    train = name_classes(write_tiff("train.tif", TRAIN * np.uint8(7)), {7: "Oak & ash", 21: "Wald"})
    hp.classify(write_tiff("scene.tif", CUBE), train, "map.tif", **QUICK)
    # GDAL writes the table again only if it understood it.
    rasterio.shutil.copy("map.tif", "copy.tif", driver="GTiff")
    rows = ElementTree.parse("copy.tif.aux.xml").iterfind("*/GDALRasterAttributeTable/Row")
    assert [(row[0].text, row[1].text) for row in rows] == [
        ("7", "Oak & ash"), ("14", "Class 14"), ("21", "Wald"),
    ]  # fmt: skip
