"""Which pixels are no data, and what a model makes of another scene's bands and units."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import rasterio
from conftest import needs_samples, write_envi, write_tiff
from numpy.testing import assert_array_equal
from rasterio.enums import ColorInterp
from rasterio.transform import Affine
from test_products import BANDS, CUBE, NOISE, QUICK, TRAIN, TRUTH, WAVELENGTHS

import hyperpursuit as hp
from hyperpursuit.cli.main import main

BORDER = np.zeros(TRUTH.shape, bool)
BORDER[:, -5:] = True


def mapped(scene, **options):
    return hp.classify(scene, TRAIN, **QUICK, **options)


def filled(value, dtype=np.int16, where=BORDER):
    return np.where(where[..., None], np.array(value, dtype), CUBE.astype(dtype))


def edited(path, **attributes):
    with rasterio.open(path, "r+") as file:
        for name, value in attributes.items():
            setattr(file, name, value)
    return path


@pytest.mark.parametrize(
    ("value", "dtype"),
    [(0, "i2"), (-9999, "f4"), (65_535, "u2"), (-32_768, "i2"), (-50, "i2"), (-1e10, "f4")],
)
def test_an_undeclared_fill_at_the_border_is_no_data(value, dtype):
    result = mapped(filled(value, dtype))
    assert_array_equal(result.map, TRUTH * ~BORDER)
    assert f"hold {value:g} in every band" in result.summary["notes"][0]
    assert hp.open_scene(filled(value, dtype), nodata="none").read()[0, -1, 0] == value


def test_zeros_inside_the_scene_or_in_some_bands_are_data_and_minus_9999_is_not():
    hole = np.zeros_like(BORDER)
    hole[4:8, 4:8] = True
    assert not np.ma.is_masked(hp.open_scene(filled(0, where=hole)).read())
    assert not np.ma.is_masked(hp.open_scene(filled([0] * 7 + [5])).read())
    assert_array_equal(mapped(filled(-9999, where=hole)).map, TRUTH * ~hole)


def test_a_fill_is_found_past_bad_and_empty_bands(tmp_path):
    cube = filled(0)
    cube[..., 0], cube[..., 1] = -1, 77
    extra = "data ignore value = -1\nbbl = {1, 0, 1, 1, 1, 1, 1, 1}"
    assert_array_equal(
        mapped(write_envi(tmp_path / "a.img", cube, extra=extra)).map, TRUTH * ~BORDER
    )


def test_nodata_replaces_the_files_own_on_the_command_line(tmp_path, capsys):
    path = write_tiff(tmp_path / "a.tif", filled(1234), nodata=int(CUBE[0, 0, 0]))
    expected = TRUTH * ~(filled(1234) == 1234).any(axis=2)
    np.save(tmp_path / "train.npy", TRAIN)
    arguments = [path, "--train", tmp_path / "train.npy", "--out", tmp_path / "map.tif"]
    assert main(["classify", *map(str, arguments), "--method", "da", "--nodata", "1234"]) == 0
    with rasterio.open(tmp_path / "map.tif") as file:
        assert_array_equal(file.read(1), expected)
    capsys.readouterr()
    assert main(["info", str(path), "--json", "--nodata", "-3.4e38"]) == 0
    assert json.loads(capsys.readouterr().out)["nodata"] == -3.4e38


def test_each_band_has_its_own_nodata_and_those_that_blank_the_map_are_named(tmp_path):
    cube = CUBE.copy()
    cube[BORDER, 7], cube[0, 0, 0] = 5, 5
    write_tiff(tmp_path / "a.tif", cube)
    bands = "".join(
        f'<VRTRasterBand dataType="{"Int16" if n < 7 else "Float32"}" band="{n + 1}">'
        f"<NoDataValue>{5 * (n == 7)}</NoDataValue><SimpleSource><SourceBand>{n + 1}</SourceBand>"
        '<SourceFilename relativeToVRT="1">a.tif</SourceFilename></SimpleSource></VRTRasterBand>'
        for n in range(BANDS)
    )
    (tmp_path / "a.vrt").write_text(
        f'<VRTDataset rasterXSize="30" rasterYSize="24">{bands}</VRTDataset>'
    )
    result = mapped(tmp_path / "a.vrt")
    assert_array_equal(result.map == 0, BORDER)
    assert '`drop_bands="8"`' in result.summary["notes"][0]
    assert hp.info(tmp_path / "a.vrt")["nodata"] == [0] * 7 + [5]


@pytest.mark.parametrize("count", [3, BANDS, 3 * BANDS])
def test_alpha_hides_pixels_at_any_band_count(count, tmp_path):
    path = write_tiff(
        tmp_path / "a.tif",
        np.dstack(
            [
                np.dstack([CUBE, CUBE + NOISE[::-1], CUBE + NOISE[:, ::-1]])[..., :count],
                255 * ~BORDER,
            ]
        ).astype("u2"),
    )
    edited(
        path,
        colorinterp=[ColorInterp.gray, *[ColorInterp.undefined] * (count - 1), ColorInterp.alpha],
    )
    result = mapped(path)
    assert_array_equal(result.map, TRUTH * ~BORDER)
    assert result.summary["bands_used"] == count


def test_a_fourth_band_that_is_data_is_used_even_where_it_is_zero(tmp_path):
    cube = (CUBE[..., :4] // 8).astype(np.uint8)
    cube[3, 3, 3] = 0
    result = mapped(write_tiff(tmp_path / "a.tif", cube))
    assert (result.summary["bands_used"], result.summary["map"]["nodata"]) == (4, 0)


def test_a_mask_is_a_raster_on_any_grid_or_polygons(tmp_path):
    scene = write_tiff(tmp_path / "a.tif", CUBE)
    coarse = Affine(150, 0, 365_000, 0, -150, 5_810_000)
    ring = [
        [365_000, 5_810_000],
        [365_750, 5_810_000],
        [365_750, 5e6],
        [365_000, 5e6],
        [365_000, 5_810_000],
    ]
    crs = {"type": "name", "properties": {"name": "EPSG:32633"}}
    (tmp_path / "m.geojson").write_text(
        json.dumps({"type": "Polygon", "coordinates": [ring], "crs": crs})
    )
    for mask in (
        ~BORDER,
        write_tiff(tmp_path / "m.tif", np.where(BORDER, 9, 1).astype("u1"), nodata=9),
        write_tiff(tmp_path / "coarse.tif", np.ones((9, 5), "u1"), transform=coarse),
        tmp_path / "m.geojson",
    ):
        result = mapped(scene, mask=mask)
        assert_array_equal(result.map, TRUTH * ~BORDER)
        assert_array_equal(hp.apply(result, scene, mask=mask).map, TRUTH * ~BORDER)
    with pytest.raises(hp.InputError, match="one of the inputs"):
        mapped(scene, mask=tmp_path / "m.tif", out=tmp_path / "m.tif")
    with pytest.raises(hp.InputError, match="keeps no pixel"):
        hp.open_scene(scene, mask=TRUTH * 0)


STORAGES = {
    "counts": lambda path: write_tiff(path, CUBE),
    "scaled": lambda path: edited(write_tiff(path, CUBE), scales=[1e-4] * BANDS),
    "offset": lambda path: edited(
        write_tiff(path, CUBE + 1000), scales=[1e-4] * BANDS, offsets=[-0.1] * BANDS
    ),
    "envi": lambda path: write_envi(
        path.with_suffix(".img"), CUBE * 2, extra="reflectance scale factor = 20000"
    ),
    "physical": lambda path: write_tiff(path, CUBE / np.float32(1e4)),
    "stripped": lambda path: write_tiff(path, CUBE + 1000),
}


@pytest.mark.parametrize("other", STORAGES)
def test_a_declared_scale_and_offset_are_honoured_both_ways(other, tmp_path):
    scenes = STORAGES["offset"](tmp_path / "a.tif"), STORAGES[other](tmp_path / "b.tif")
    for first, second in (scenes, scenes[::-1]):
        expected = mapped(first, save_model=tmp_path / "model.npz")
        assert_array_equal(hp.apply(tmp_path / "model.npz", second).map, expected.map)


def described(path, bands, kind):
    with rasterio.open(write_tiff(path, filled(-1)[..., bands], nodata=-1), "r+") as file:
        for place, band in enumerate(bands, start=1):
            if kind == "wavelength":
                file.update_tags(place, wavelength=WAVELENGTHS[band])
            else:
                file.set_band_description(place, f"B{band + 1:02}")
    return path


@pytest.mark.parametrize(("kind", "lacking"), [("wavelength", "at 750 nm"), ("name", "'B04'")])
def test_bands_are_matched_by_wavelength_or_name(kind, lacking, tmp_path):
    first = described(tmp_path / "a.tif", [0, 1, 2, 3, 4], kind)
    result = mapped(first, drop_bands=[1], save_model=tmp_path / "model.npz")
    for bands in ([4, 3, 2, 1, 0], [1, 2, 3, 4], list(range(BANDS))[::-1]):
        other = hp.apply(tmp_path / "model.npz", described(tmp_path / "b.tif", bands, kind))
        assert_array_equal(other.map, result.map)
        assert other.summary["scene"]["bands"] == len(bands)
    with pytest.raises(hp.InputError, match=lacking):
        hp.apply(result, described(tmp_path / "b.tif", [0, 1, 2, 4, 5], kind))


@pytest.mark.skipif(not shutil.which("gdalbuildvrt"), reason="GDAL's programs are absent.")
def test_one_file_a_band_is_refused_with_a_line_that_works(tmp_path):
    folder = needs_samples() / "landsat_nc"
    with pytest.raises(hp.InputError, match=r"gdalbuildvrt -separate scene\.vrt"):
        hp.open_scene(folder)
    bands = sorted(folder.glob("lsat7*.tif"))
    subprocess.run(["gdalbuildvrt", "-q", "-separate", tmp_path / "scene.vrt", *bands], check=True)
    given = tmp_path / "scene.vrt", folder / "landsat96_labelled_pixels.tif"
    with pytest.raises(hp.InputError, match=r'Class 2 .* lack band\(s\) 6.*`drop_bands="6"`'):
        hp.classify(*given, **QUICK)
    gaps = [hp.open_scene(band).read().mask[..., 0] for band in bands]
    assert_array_equal(hp.open_scene(given[0]).read().mask, np.dstack(gaps))
    result = hp.classify(*given, drop_bands="6", **QUICK)
    assert_array_equal(result.map == 0, np.any(gaps[:5], axis=0))
