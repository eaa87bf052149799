import gzip
import pickle
import struct

import h5py
import numpy as np
import pytest
import rasterio
import rasterio.shutil
from conftest import needs_samples, write_envi, write_tiff
from numpy.testing import assert_array_equal
from scipy.io import savemat

from hyperpursuit import info, open_scene
from hyperpursuit.core import scene as image
from hyperpursuit.core.scene import Window

CUBE = np.random.default_rng(0).integers(-500, 9000, (37, 41, 5)).astype(np.int16)


def write_mat73(path, chunks=None, **arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array.T, chunks=chunks).attrs["MATLAB_class"] = (
                np.bytes_("int16")
            )
    return path


WRITERS = {
    **{
        f"{interleave}{order}": lambda p, i=interleave, o=order: write_envi(
            p / "a.dat", CUBE, i, o, 7
        )
        for interleave in ("bil", "bip", "bsq")
        for order in "<>"
    },
    "tiff": lambda p: write_tiff(p / "a.tif", CUBE, interleave="band"),
    "tiled": lambda p: write_tiff(
        p / "a.tif", CUBE, tiled=True, blockxsize=16, blockysize=16, compress="lzw"
    ),
    "pixels": lambda p: write_tiff(p / "a.tif", CUBE, tiled=True, blockxsize=16, blockysize=16),
    "strips": lambda p: write_tiff(p / "a.tif", CUBE, endianness="big"),
    "v5": lambda p: savemat(p / "a.mat", {"cube": CUBE, "gt": CUBE[..., 0]}) or p / "a.mat",
    "v7.3": lambda p: write_mat73(p / "a.mat", cube=CUBE, gt=CUBE[..., 0]),
    "chunked": lambda p: write_mat73(p / "a.mat", (2, 8, 8), cube=CUBE),
    "npy": lambda p: np.save(p / "a.npy", np.asfortranarray(CUBE.astype(">i2"))) or p / "a.npy",
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_gives_the_stored_values(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(image, "_READ_VALUES", 150)
    scene = open_scene(WRITERS[kind](tmp_path))
    assert (scene.shape, scene.read().dtype) == (CUBE.shape, np.int16)
    assert_array_equal(scene.read(), CUBE)
    positions = np.arange(3, 1500, 7)
    assert_array_equal(
        scene.spectra(*np.divmod(positions, scene.shape[1])), CUBE.reshape(-1, 5)[positions]
    )
    sums = scene.reduced(Window(3, 30, 5, 40), np.arange(5), lambda pixels: pixels.sum(axis=1))
    assert_array_equal(sums[0], CUBE[3:30, 5:40].sum(axis=2))


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.95])
def test_a_cut_off_file_is_refused_by_name(kind, kept, tmp_path):
    named = WRITERS[kind](tmp_path)
    data = named.with_suffix(".dat") if named.suffix == ".hdr" else named
    size = int(data.stat().st_size * kept * (0.8 if kind == "v5" else 1))
    data.write_bytes(data.read_bytes()[:size])
    with pytest.raises(ValueError, match=data.name):
        open_scene(named).read()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"\n\n{text}".encode(),
        lambda text: text.upper().encode(),
        lambda text: (
            text.replace("= bil", "= {bil}").replace("byte order = ", "byte  order =\xa0").encode()
        ),
        lambda text: text.replace(" = ", "\t=\t").replace("\n", " \n ").encode(),
        lambda text: f"{text}; bands = 9\ndescription = {{Gelände}}".encode("cp1252"),
    ],
)
def test_a_header_as_editors_save_it(save, tmp_path):
    extra = "bbl={1, 0,\n 1.0, 1, 0}\nwavelength={0.4,0.5,0.6,0.7,0.8}\ndata ignore value = -9\n"
    header = write_envi(tmp_path / "a b é.img", CUBE, order=">", extra=extra)
    header.write_bytes(save(header.read_text()))
    for path in (header, header.with_suffix(".img")):
        scene = open_scene(path)
        assert_array_equal(scene.read(), CUBE)
        assert (scene.bad_bands, scene.nodata, scene.wavelengths[1]) == ([1, 4], -9, 500)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= bil", "= lines", "'interleave' is not bil"),
        ("interleave = bil\n", "", "'interleave' is missing"),
        ("data type = 2\n", "", "'data type' is missing"),
        ("data type = 2", "data type = 6", "no type of real numbers"),
        ("data type = 2", "data type = 1", "longer than its header says"),
        ("order = ", "order: ", "'byte order' is not followed by ="),
        ("order = 1", "order = 1\nbyte order = 0", "'byte order' is given twice"),
        ("lines = 37", "lines = 36", "longer than its header says"),
        ("bands = 5", "bands = 5\nbbl = {1, 0, 1, 1, 1", "no closing brace"),
        ("ENVI\n", "", "does not start with ENVI"),
        ("lines = 37", "lines = 38", "shorter than its header says"),
        ("bands = 5", "bands = 3", "longer than its header says"),
        ("bands = 5", "bands = 5\nbbl = {1, 0}", "is not 5 numbers"),
    ],
)
def test_a_header_that_would_be_misread_is_refused(old, new, message, tmp_path):
    header = write_envi(tmp_path / "a.img", CUBE, order=">")
    header.write_text(header.read_text().replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        open_scene(header)


def test_finding_the_data_beside_a_header(tmp_path):
    header = write_envi(tmp_path / "a.img", CUBE)
    write_tiff(tmp_path / "a.tif", CUBE + 1)
    assert_array_equal(open_scene(header).read(), CUBE)
    (tmp_path / "a.raw").write_bytes(b"1")
    with pytest.raises(ValueError, match=r"several data files: a\.img, a\.raw"):
        open_scene(header)
    assert_array_equal(open_scene(header.rename(tmp_path / "a.img.hdr")).read(), CUBE)
    (tmp_path / "a.img").unlink()
    with pytest.raises(ValueError, match="has no data beside it"):
        open_scene(tmp_path / "a.img.hdr")


@pytest.mark.parametrize("write", [lambda path, **arrays: savemat(path, arrays), write_mat73])
def test_several_cubes_are_listed_and_one_can_be_picked(write, tmp_path):
    write(tmp_path / "a.mat", first=CUBE, second=CUBE[:9] + 1)
    with pytest.raises(ValueError, match=r"first \(37 × 41 × 5\), second \(9 × .*`variable`"):
        open_scene(tmp_path / "a.mat")
    assert_array_equal(open_scene(tmp_path / "a.mat", "second").read(), CUBE[:9] + 1)


def test_a_mask_and_an_undeclared_marker_are_no_data(tmp_path):
    cube = CUBE.astype(np.float32)
    cube[0, 1, 2] = np.finfo(np.float32).min
    with rasterio.open(write_tiff(tmp_path / "a.tif", cube), "r+") as file:
        file.write_mask(np.arange(37 * 41).reshape(37, 41) != 5)
    scene = open_scene(tmp_path / "a.tif")
    assert np.flatnonzero(np.isnan(scene.values(scene.whole, np.arange(5))[..., 0])).tolist() == [
        1,
        5,
    ]


def test_too_many_bands_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", np.zeros((2, 2, 5001), np.uint8))
    with pytest.raises(ValueError, match="5,000 bands"):
        open_scene(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("name", "shape", "total"),
    [
        *((f"envi_rgbsmall_{kind}.hdr", (49, 50, 3), 448_487) for kind in ("bil", "bip", "bsq")),
        ("uint16_envi_bigendian.hdr", (20, 20, 1), 50_706),
        ("testenviclasses.hdr", (1, 1, 1), 97),
        ("corn-kernel-hyperspectral.hdr", (31, 43, 580), 465_077_677),
        ("cubus_gamsberg_subset.hdr", (25, 10, 189), None),
        ("fakelan.lan", (2, 2, 1), 10),
        ("fakelan4bit.lan", (2, 2, 1), 10),
    ],
)
@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_real_files_read_as_gdal_reads_them(name, shape, total):
    scene = open_scene(needs_samples() / "formats" / name)
    assert scene.shape == shape
    assert total in (None, scene.read().sum())
    with rasterio.open(scene.files[0]) as file:
        assert_array_equal(scene.read(), file.read().transpose(1, 2, 0))


@pytest.mark.parametrize(
    ("name", "shape"),
    [("test3dmatrix_6.1_SOL2.mat", (2, 3, 4)), ("mat73_testfile14.mat", (3, 4, 2))],
)
def test_real_matlab_files_keep_their_axes(name, shape):
    cube = open_scene(needs_samples() / "formats" / name).read()
    assert_array_equal(cube, np.arange(1, 25).reshape(shape, order="F"))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("92AV3GT.GIS", 10_366),
        ("Indian_pines_gt.mat", 10_249),
        ("indianpines_disjoint_dset.mat", 5689),
    ],
)
def test_real_label_maps(name, count, scene):
    labels = open_scene(needs_samples() / "indian_pines" / name).read()[..., 0]
    assert np.count_nonzero(labels) == count
    assert np.mean(scene.labels[labels > 0] > 0) > 0.97


@pytest.mark.parametrize(
    ("interleave", "axes"), [("bsq", (2, 0, 1)), ("bil", (0, 2, 1)), ("bip", (0, 1, 2))]
)
def test_frame_offsets_and_compression(interleave, axes, tmp_path):
    extra = "major frame offsets = {6, 2}\nminor frame offsets = {2, 4}\n"
    header = write_envi(tmp_path / "a.img", CUBE, interleave, extra=extra)
    minor = np.pad(CUBE.transpose(axes), [(0, 0), (0, 0), (1, 2)])
    stored = np.pad(minor.reshape(len(minor), -1), [(0, 0), (3, 1)]).tobytes()
    (tmp_path / "a.img").write_bytes(stored)
    assert_array_equal(open_scene(header).read(), CUBE)
    header.write_text(header.read_text() + "file compression = 1")
    (tmp_path / "a.img").write_bytes(gzip.compress(stored))
    assert_array_equal(pickle.loads(pickle.dumps(open_scene(header))).read(), CUBE)
    for cut, message in (
        (gzip.compress(stored)[:-99], "cut off"),
        (gzip.compress(stored[:-99]), "shorter"),
    ):
        (tmp_path / "a.img").write_bytes(cut)
        with pytest.raises(ValueError, match=message):
            open_scene(header)


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_only_the_named_header_counts_and_info_says_what_was_assumed(tmp_path):
    header = write_envi(tmp_path / "a.img", CUBE)
    with rasterio.open(tmp_path / "a.img") as file:
        file.stats(indexes=[1])  # GDAL now keeps a copy of the header in a.img.aux.xml.
    other = tmp_path / "a.img.hdr"
    other.write_text(header.read_text().replace("byte order = 0\n", ""))
    extra = "map info = {UTM, 1, 1, 500000, 4000000, 10, 10, 16, North, WGS-84}\nbbl = {0,1,1,1,1}"
    write_envi(
        tmp_path / "a.img", CUBE, order=">", extra=f"description = {{{'x' * 20_000}}}\n{extra}"
    )
    scene = open_scene(header)
    assert_array_equal(scene.read(), CUBE)
    assert (scene.crs.to_epsg(), scene.transform.c, scene.bad_bands) == (32616, 500_000, [0])
    facts = info(tmp_path / "a.img")
    assert facts["header"] == str(other)
    assert "little-endian" in str(facts)
    assert f"{header} also lies beside" in str(facts)


def test_a_matlab_file_that_also_holds_an_object(tmp_path):
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    def matrix(kind, *parts):
        return element(14, element(6, struct.pack("<II", kind, 0)) + b"".join(parts))

    one = matrix(13, element(5, struct.pack("<2i", 1, 1)), element(1, b""), element(6, bytes(4)))
    savemat(path := tmp_path / "a.mat", {"cube": CUBE})
    opaque = matrix(17, *(element(1, text) for text in (b"names", b"MCOS", b"string")), one)
    path.write_bytes(path.read_bytes() + opaque)
    assert_array_equal(open_scene(path).read(), CUBE)


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_an_envi_file_behind_a_virtual_raster_is_checked_too(tmp_path):
    header = write_envi(data := tmp_path / "a.img", CUBE, order=">")
    rasterio.shutil.copy(data, virtual := tmp_path / "a.vrt", driver="VRT")
    assert_array_equal(open_scene(virtual).read(), CUBE)
    header.write_text(header.read_text().replace("byte", f"note = {'x' * 20_000}\nbyte"))
    with pytest.raises(ValueError, match="GDAL misreads"):
        open_scene(virtual)
    data.write_bytes(data.read_bytes()[:-99])
    with pytest.raises(ValueError, match="shorter than its header"):
        open_scene(virtual)
