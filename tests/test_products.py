"""NetCDF and HDF5 scenes, and small files built to the layouts of the satellites' products."""

import pickle

import h5py
import numpy as np
import pytest
import rasterio
import rasterio.shutil
from conftest import write_tiff
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import warp
from rasterio.transform import Affine
from scipy.io import netcdf_file, savemat

import hyperpursuit as hp

ROWS, COLUMNS, BANDS = 24, 30, 8
WAVELENGTHS = 450.0 + 100 * np.arange(BANDS)
TRUTH = np.ones((ROWS, COLUMNS), np.uint8)
TRUTH[10:, :12], TRUTH[10:, 12:] = 2, 3
NOISE = np.random.default_rng(0).normal(0, 20, (ROWS, COLUMNS, BANDS))
CUBE = (1000 + 300 * np.sin(TRUTH[..., None] * np.arange(1, BANDS + 1)) + NOISE).astype(np.int16)
TRAIN = TRUTH * (np.arange(TRUTH.size).reshape(TRUTH.shape) % 7 == 0)
QUICK = {"method": "da", "estimate": False}
GRID = Affine(30, 0, 365_000, 0, -30, 5_810_000)
SOUTHWEST = GRID @ Affine.rotation(155)


def degrees(transform=SOUTHWEST, crs="EPSG:32633", bend=0.002):
    """Return the longitudes and latitudes of a swath that is turned and slightly bent."""
    rows, columns = np.mgrid[:ROWS, :COLUMNS] + 0.5
    x, y = transform @ (columns.ravel(), (rows + bend * columns**2).ravel())
    return np.reshape(warp.transform(crs, "EPSG:4326", x, y), (2, ROWS, COLUMNS))


def add(file, name, values, dimensions=(), chunks=None, **attributes):
    """Add a variable as NetCDF-4 does, with a dimension scale at the root for each axis."""
    dataset = file.create_dataset(name, data=values, chunks=chunks, compression=chunks and "gzip")
    dataset.attrs.update(attributes)
    for axis, dimension in enumerate(dimensions):
        if dimension not in file:
            scale = file.create_dataset(dimension, (values.shape[axis],), "f4")
            scale.make_scale("This is a netCDF dimension but not a netCDF variable.")
        dataset.dims[axis].attach_scale(file[dimension])


def emit(file, lon, lat):
    plane = ("downtrack", "crosstrack")
    add(file, "reflectance", CUBE / np.float32(1e4), (*plane, "bands"), _FillValue=-9999.0)
    add(file, "sensor_band_parameters/wavelengths", WAVELENGTHS, ["bands"])
    add(file, "sensor_band_parameters/fwhm", np.full(BANDS, 8.5), ["bands"])
    add(file, "sensor_band_parameters/good_wavelengths", 1 * (WAVELENGTHS != 650), ["bands"])
    for name, values in (("lon", lon), ("lat", lat), ("elev", lat * 0)):
        add(file, f"location/{name}", values, plane, _FillValue=-9999.0)
    add(file, "location/glt_x", np.ones((40, 41), np.int32), ("ortho_y", "ortho_x"))


def pace_l2(file, lon, lat):
    plane, scaling = (
        ("number_of_lines", "pixels_per_line"),
        {"scale_factor": 1e-4, "add_offset": 0.05},
    )
    for name in ("Rrs", "Rrs_unc"):
        dimensions = (*plane, "wavelength_3d")
        add(file, f"geophysical_data/{name}", CUBE - 500, dimensions, (8, 16, 3), **scaling)
    add(file, "geophysical_data/l2_flags", TRUTH, plane)
    add(file, "sensor_band_parameters/wavelength", np.arange(300, 320), ["number_of_bands"])
    add(file, "sensor_band_parameters/wavelength_3d", WAVELENGTHS, ["wavelength_3d"])
    add(file, "navigation_data/longitude", lon, plane)
    add(file, "navigation_data/latitude", lat, plane)


def pace_l1b(file, lon, lat):
    for name, part in (("blue", slice(3)), ("red", slice(3, 6)), ("SWIR", slice(6, 8))):
        planes, dimensions = CUBE.transpose(2, 0, 1)[part], (f"{name}_bands", "scans", "pixels")
        add(file, f"observation_data/rhot_{name}", planes / np.float32(1e4), dimensions)
        add(file, f"observation_data/qual_{name}", planes * 0, dimensions)
        add(file, f"sensor_band_parameters/{name}_wavelength", WAVELENGTHS[part], dimensions[:1])
    add(file, "geolocation_data/longitude", lon, ("scans", "pixels"))
    add(file, "geolocation_data/latitude", lat, ("scans", "pixels"))


def prisma(file, lon, lat, level="L2C"):
    for name, bands in (("Vnir", [3, 2, 1, 0]), ("Swir", [7, 6, 5, 4])):
        lines = np.pad(CUBE[..., bands], [(0, 0), (0, 0), (1, 0)]).transpose(0, 2, 1).astype("u2")
        file.attrs[f"List_Cw_{name}"] = [0, *WAVELENGTHS[bands]]
        file.attrs[f"List_Cw_{name}_Flags"] = [0, *(int(band != 2) for band in bands)]
        if level == "L1":
            file.attrs.update({f"ScaleFactor_{name}": 1e4, f"Offset_{name}": 0.0})
            add(file, f"HDFEOS/SWATHS/PRS_L1_HRC/Data Fields/{name.upper()}_Cube", lines * 0)
        else:
            file.attrs.update({f"L2Scale{name}Min": 0.0, f"L2Scale{name}Max": 6.5535})
        fields = f"HDFEOS/SWATHS/PRS_{level}_HCO/Data Fields/{name.upper()}"
        add(file, f"{fields}_Cube", lines)
        add(file, f"{fields}_PIXEL_L2_ERR_MATRIX", lines * 0)
    for swath, factor in (("HCO", 1), ("PCO", 6)):
        for name, values in (("Longitude", lon), ("Latitude", lat)):
            name += "_VNIR" * (level == "L1" and swath == "HCO")
            place = f"HDFEOS/SWATHS/PRS_{level}_{swath}/Geolocation Fields/{name}"
            add(file, place, values.repeat(factor, 0).repeat(factor, 1))


def tanager(file, lon, lat, root="HDFEOS/SWATHS/HYP"):
    bands = {"wavelengths": WAVELENGTHS, "good_wavelengths": 1 * (WAVELENGTHS != 650)}
    for name in ("surface_reflectance", "surface_reflectance_uncertainty"):
        planes = CUBE.transpose(2, 0, 1) / np.float32(1e4)
        add(file, f"{root}/Data Fields/{name}", planes, (), (3, 8, 16), _FillValue=-9999.0, **bands)
    add(file, f"{root}/Data Fields/nodata_pixels", TRUTH * 0)
    if lon is not None:
        add(file, f"{root}/Geolocation Fields/Longitude", lon)
        add(file, f"{root}/Geolocation Fields/Latitude", lat)


def built(path, builder, *arguments):
    with h5py.File(path, "w") as file:
        builder(file, *arguments)
    return path


def gps_points(path, lon, lat):
    rows = (
        f"{x:.8f},{y:.8f},{n}"
        for x, y, n in zip(*(a[TRAIN > 0] for a in (lon, lat, TRAIN)), strict=True)
    )
    path.write_text("\n".join(["longitude,latitude,class", *rows]))
    return path


def map_at(path, lon, lat):
    with rasterio.open(path) as file:
        assert file.transform.b == file.transform.d == 0 > file.transform.e
        x, y = warp.transform("EPSG:4326", file.crs, lon.ravel(), lat.ravel())
        columns, rows = np.floor(~file.transform @ np.array([x, y])).astype(int)
        return file.read(1)[rows, columns].reshape(lon.shape)


def assert_on_the_ground(path, lon, lat):
    """A cell shows the nearest pixel, so it may differ only where two classes meet."""
    inner = np.ones(TRUTH.shape, bool)
    inner[9:11], inner[9:, 11:13], inner[[0, -1]], inner[:, [0, -1]] = False, False, False, False
    assert_array_equal(map_at(path, lon, lat)[inner], TRUTH[inner])


SWATHS = {
    "EMIT": (emit, [2]),
    "PACE L2": (pace_l2, []),
    "PACE L1B": (pace_l1b, []),
    "PRISMA L2C": (prisma, [2]),
    "PRISMA L1": (lambda *given: prisma(*given, "L1"), [2]),
    "Tanager": (tanager, [2]),
}


@pytest.mark.parametrize("product", SWATHS)
def test_a_swath_product_is_read_labelled_by_gps_and_mapped_on_a_grid(product, tmp_path):
    (builder, bad), (lon, lat) = SWATHS[product], degrees()
    path = built(tmp_path / "a.nc", builder, lon, lat)
    scene = pickle.loads(pickle.dumps(hp.open_scene(path)))
    assert_allclose(scene.read() * scene.scales + scene.offsets, CUBE / 1e4, rtol=1e-5)
    assert (scene.wavelengths.tolist(), scene.bad_bands) == (WAVELENGTHS.tolist(), bad)
    points = gps_points(tmp_path / "a.csv", lon, lat)
    assert_array_equal(hp.read_labels(points, scene), TRAIN)
    result = hp.classify(path, points, tmp_path / "map.tif", test=TRUTH, **QUICK)
    assert result.accuracy.overall == 1
    assert_on_the_ground(tmp_path / "map.tif", lon, lat)
    assert np.count_nonzero(result.map) == pytest.approx(TRUTH.size, rel=0.03)
    assert result.confidence.shape == result.map.shape == result.to_xarray().shape
    assert_array_equal(np.isnan(result.confidence), result.map == 0)


@pytest.mark.parametrize(
    ("crs", "size"),
    [("+proj=laea +lon_0=180 +lat_0=-17", 60), ("+proj=laea +lon_0=180 +lat_0=88", 50_000)],
)
def test_a_swath_over_the_antimeridian_or_the_pole_with_a_line_unplaced(crs, size, tmp_path):
    lon, lat = degrees(Affine.rotation(20) @ Affine(size, 0, -15 * size, 0, -size, 12 * size), crs)
    stored = np.array([lon, lat])
    stored[:, 0] = -9999
    path = built(tmp_path / "a.nc", emit, *stored)
    result = hp.classify(
        path, gps_points(tmp_path / "a.csv", lon, lat), tmp_path / "map.tif", **QUICK
    )
    assert result.map.size < 3 * TRUTH.size
    assert_on_the_ground(
        tmp_path / "map.tif", np.vstack([lon[1], lon[1:]]), np.vstack([lat[1], lat[1:]])
    )


def test_polygons_masks_and_rasters_on_a_swath(tmp_path):
    geopandas, shapely = pytest.importorskip("geopandas"), pytest.importorskip("shapely")
    lon, lat = degrees(bend=0)
    path = built(tmp_path / "a.nc", emit, lon, lat)
    drawn = [
        shapely.box(-5, -5, 4, 3),
        shapely.LineString([(2.5, 20.5), (6.5, 20.5)]),
        shapely.Point(-1, 9),
    ]
    placed = shapely.transform(drawn, lambda points: np.column_stack(SOUTHWEST @ points.T))
    shapes = geopandas.GeoDataFrame({"class": [1, 2, 2]}, geometry=placed, crs="EPSG:32633")
    expected = np.zeros_like(TRUTH)
    expected[:3, :4], expected[20, 2:7] = 1, 2
    assert_array_equal(hp.read_labels(shapes.to_crs(4326), path), expected)
    assert_array_equal(~hp.open_scene(path, mask=shapes).read().mask[..., 0], expected > 0)
    hp.classify(path, TRAIN, tmp_path / "map.tif", **QUICK)
    assert_array_equal(
        hp.read_labels(tmp_path / "map.tif", path), map_at(tmp_path / "map.tif", lon, lat)
    )


def prisma_l2d(file):
    prisma(file, *degrees(GRID, bend=0), "L2D")
    file.attrs["Epsg_Code"] = 32633


def tanager_ortho(file):
    tanager(file, None, None, "HDFEOS/GRIDS/HYP")
    file["HDFEOS INFORMATION/StructMetadata.0"] = np.bytes_(
        "GROUP=GRID_1\n\tXDim=30\n\tYDim=24\n\tUpperLeftPointMtrs=(365000.00,5810000.00)\n"
        "\tLowerRightMtrs=(365900.00,5809280.00)\n\tProjection=HE5_GCTP_UTM\n\tZoneCode=33\n"
    )


def neon(file):
    add(
        file, "SITE/Reflectance/Reflectance_Data", CUBE, Scale_Factor=1e4, Data_Ignore_Value=-9999.0
    )
    metadata = file.create_group("SITE/Reflectance/Metadata")
    metadata["Spectral_Data/Wavelength"] = WAVELENGTHS
    metadata["Ancillary_Imagery/Weather_Quality_Indicator"] = CUBE[..., :3]
    metadata["Coordinate_System/EPSG Code"] = b"32633"
    metadata["Coordinate_System/Map_Info"] = (
        b"UTM, 1, 1, 365000, 5810000, 30, 30, 33, North, WGS-84"
    )


@pytest.mark.parametrize("builder", [prisma_l2d, tanager_ortho, neon])
def test_a_gridded_product_keeps_its_grid(builder, tmp_path):
    scene = hp.open_scene(built(tmp_path / "a.h5", builder))
    assert scene.crs.to_epsg() == 32633
    assert_allclose(scene.transform[:6], GRID[:6], atol=0.01)
    assert_allclose(scene.read() * scene.scales, CUBE / 1e4, rtol=1e-5)
    assert_array_equal(scene.wavelengths, WAVELENGTHS)


def classic(path, dimensions, cube, **coordinates):
    with netcdf_file(path, "w") as file:
        for name, size in zip(dimensions, cube.shape, strict=True):
            file.createDimension(name, size)
        file.createVariable("cube", "h", dimensions)[:] = cube
        for name, values in coordinates.items():
            file.createVariable(name, "d", [name])[:] = values
    return path


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1), (2, 1, 0)])
@pytest.mark.parametrize("names", [("y", "x", "time"), ("downtrack", "crosstrack", "bands")])
def test_named_axes_are_read_in_their_stored_order(order, names, tmp_path):
    path = classic(tmp_path / "a.nc", [names[axis] for axis in order], CUBE.transpose(order))
    assert_array_equal(hp.open_scene(path).read(), CUBE)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(hp.InputError, match="cut off"):
        hp.open_scene(path)


def test_a_y_coordinate_puts_north_up_unless_it_only_counts(tmp_path):
    lat, lon = 50 + 0.01 * np.arange(ROWS), 350 + 0.01 * np.arange(COLUMNS)
    path = classic(tmp_path / "a.nc", ("lat", "lon", "band"), CUBE[::-1], lat=lat, lon=lon)
    assert_array_equal(hp.open_scene(path).read(), CUBE)
    points = gps_points(tmp_path / "a.csv", *np.meshgrid(lon - 360, lat[::-1]))
    assert_array_equal(hp.read_labels(points, path), TRAIN)
    counted = {"y": np.arange(ROWS), "x": np.arange(COLUMNS)}
    scene = hp.open_scene(classic(tmp_path / "b.nc", ("y", "x", "band"), CUBE, **counted))
    assert_array_equal(scene.read(), CUBE)
    assert scene.transform is None


@pytest.mark.parametrize("kind", ["NC", "NC4"])
def test_netcdf_as_gdal_writes_it(kind, tmp_path):
    for name, values in (("scene", CUBE), ("train", TRAIN * 80)):
        tiff = write_tiff(tmp_path / f"{name}.tif", values, nodata=7)
        rasterio.shutil.copy(tiff, tmp_path / f"{name}.nc", driver="netCDF", format=kind)
    scene = hp.open_scene(tmp_path / "scene.nc")
    assert_array_equal(scene.read(), CUBE)
    assert (scene.crs.to_epsg(), scene.transform, scene.nodata) == (32633, GRID, 7)
    assert_array_equal(hp.read_labels(tmp_path / "train.nc", scene), TRAIN * 80)
    assert_array_equal(
        hp.open_scene(tmp_path / "scene.nc", "Band3,Band1").read(), CUBE[..., [2, 0]]
    )


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_the_band_axis_comes_from_wavelengths_labels_a_model_or_the_option(axis, tmp_path):
    stored = np.moveaxis(CUBE, 2, axis)
    path = built(tmp_path / "a.h5", add, "group/cube", stored)
    with pytest.raises(hp.InputError, match="`band_axis`"):
        hp.open_scene(path)
    assert_array_equal(hp.open_scene(path, band_axis=axis).read(), CUBE)
    np.save(tmp_path / "a.npy", stored)
    savemat(tmp_path / "a.mat", {"cube": stored})
    for source in (path, tmp_path / "a.npy", tmp_path / "a.mat", stored):
        result = hp.classify(source, TRAIN, **QUICK)
        assert_array_equal(result.map, TRUTH)
    assert_array_equal(hp.apply(result, path).map, TRUTH)
    with h5py.File(path, "a") as file:
        file["wavelengths"] = WAVELENGTHS / 1000
    assert_allclose(hp.open_scene(path).wavelengths, WAVELENGTHS)


def enmap(folder):
    bands = "".join(
        f'<bandID number="{n}"><wavelengthCenterOfBand>{centre}</wavelengthCenterOfBand>'
        "<GainOfBand>0.0001</GainOfBand><OffsetOfBand>0</OffsetOfBand></bandID>"
        for n, centre in enumerate(WAVELENGTHS, start=1)
    )
    spreads = "".join(
        f"<bandID><stdDeviation>{9 * (n != 2)}</stdDeviation></bandID>" for n in range(BANDS)
    )
    (folder / "ENMAP01-L2A-METADATA.XML").write_text(
        f"<level_X><specific><bandCharacterisation>{bands}</bandCharacterisation></specific>"
        f"<product><bandStatistics>{spreads}</bandStatistics></product></level_X>"
    )
    return write_tiff(folder / "ENMAP01-L2A-SPECTRAL_IMAGE.TIF", CUBE)


def desis(folder):
    (folder / "DESIS-HSI-L2A-SPECTRAL_IMAGE.hdr").write_text(
        f"ENVI\nsamples = {COLUMNS}\nlines = {ROWS}\nbands = {BANDS}\nfile type = TIFF\n"
        f"wavelength = {{{', '.join(map(str, WAVELENGTHS))}}}\nbbl = {{1, 1, 0, 1, 1, 1, 1, 1}}\n"
        f"data gain values = {{{', '.join(['0.0001'] * BANDS)}}}\n"
    )
    return write_tiff(folder / "DESIS-HSI-L2A-SPECTRAL_IMAGE.tif", CUBE)


@pytest.mark.parametrize("builder", [enmap, desis])
def test_a_geotiff_takes_its_bands_from_the_metadata_beside_it(builder, tmp_path):
    scene = hp.open_scene(builder(tmp_path))
    assert (scene.wavelengths.tolist(), scene.bad_bands) == (WAVELENGTHS.tolist(), [2])
    assert (scene.scales.tolist(), scene.transform) == ([1e-4] * BANDS, GRID)
    assert sorted(scene.files) == sorted(tmp_path.iterdir())
