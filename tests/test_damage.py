import hashlib
import json
import struct
import subprocess
import sys

import numpy as np
import pytest
import rasterio
from conftest import needs_samples, write_envi, write_tiff
from numpy.testing import assert_array_equal
from scipy.io import loadmat, savemat

import hyperpursuit
from hyperpursuit import InputError, load_indian_pines, open_scene
from hyperpursuit.cli.main import main
from hyperpursuit.core.damage import band_axis_of, is_damaged, mended
from hyperpursuit.io.indian_pines import INDIAN_PINES, read_scene
from hyperpursuit.repair import repair


@pytest.fixture(scope="module")
def distributed():
    return load_indian_pines(repaired=False).cube


def sent_as_text(cube):
    return np.frombuffer(cube.tobytes().replace(b"\r", b"\n"), cube.dtype).reshape(cube.shape)


def mixtures(seed=0, shape=(60, 50, 40), noise=20):
    """Mix four smooth spectra, so that the values span the lost byte."""
    rng = np.random.default_rng(seed)
    waves = np.linspace(0, 1, shape[2]) * rng.uniform(3, 9, (4, 1)) + rng.uniform(0, 6, (4, 1))
    spectra = np.linspace(4500, 1500, shape[2]) + 900 * np.sin(waves)
    cube = rng.dirichlet(np.ones(4), shape[:2]) @ spectra + rng.normal(0, noise, shape)
    return cube.round().astype(np.uint16)


def assert_mends(clean):
    damaged = sent_as_text(clean)
    assert is_damaged(damaged) and not is_damaged(clean)
    hit, wrong = damaged >> 8 != clean >> 8, mended(damaged) >> 8 != clean >> 8
    assert hit.sum() > 200
    assert wrong[hit].mean() <= 0.005
    assert wrong[~hit].mean() < 1e-4


def test_the_distributed_cube_is_damaged_and_the_default_is_not(distributed, scene):
    assert b"\r" not in distributed.tobytes()
    assert is_damaged(distributed) and not is_damaged(scene.cube)
    assert_array_equal(sent_as_text(scene.cube), distributed)


def test_every_high_byte_of_purdues_pixels_is_restored(distributed, scene):
    purdue = np.load(needs_samples() / "indian_pines/purdue_695_pixels.npz")
    where, true = (purdue["rows"], purdue["columns"]), purdue["spectra"]
    assert_array_equal(sent_as_text(true), distributed[where])
    assert np.sum(distributed[where] >> 8 != true >> 8) == 4067
    assert_array_equal(scene.cube[where] >> 8, true >> 8)


def test_the_first_band_has_the_range_of_purdues_original(scene):
    assert scene.cube[120, 19, 0] == scene.cube[..., 0].min() == 2632
    assert scene.cube[..., 0].max() == 4536


def test_errors_far_larger_than_rounding_change_no_decision(distributed, scene, monkeypatch):
    rng = np.random.default_rng(0)

    def roughly(exact):
        def rough(*arguments):
            result = exact(*arguments)
            return result * (1 + 1e-8 * rng.normal(size=result.shape))

        return rough

    for module, name in [(np.linalg, "inv"), (np.linalg, "solve"), (np.fft, "rfft")]:
        monkeypatch.setattr(module, name, roughly(getattr(module, name)))
    assert_array_equal(mended(distributed), scene.cube)


def test_changing_a_loaded_cube_does_not_change_the_next():
    load_indian_pines().cube[:] = 0
    assert load_indian_pines().cube[20, 20, 0] == 3505


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("shape", "gain"), [((60, 50, 40), 1), ((12, 12, 200), 1), ((99, 99, 9), 2)]
)
def test_mixed_spectra_are_mended(seed, shape, gain):
    assert_mends(mixtures(seed, shape) // gain * gain)


@pytest.mark.parametrize("bands", [[0], [15], [14, 15, 16]])
@pytest.mark.parametrize("spread", [25, 50, 120])
def test_bands_whose_suspects_are_nearly_all_damaged_are_mended(bands, spread):
    cube = mixtures()
    part = cube[..., bands].astype(float)
    cube[..., bands] = 3456 + spread * (part - part.mean(axis=(0, 1))) / part.std()
    assert_mends(cube)


def test_fill_and_dead_bands_do_not_mislead_the_repair():
    cube = mixtures().astype(np.int16)
    cube[:20], cube[..., 7] = -9999, -9999
    assert_mends(cube)


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (1.3, 0), (2, 0), (1, 1000), (0.5, 2000)])
@pytest.mark.parametrize("name", ["enmap", "houston", "samson", "sentinel"])
def test_real_scenes_are_mended(name, gain, offset):
    folder = needs_samples()
    if name == "enmap":
        tiles = sorted(folder.glob("enmap_potsdam/*[0-9].tif"))
        cube = np.hstack([rasterio.open(tile).read() for tile in tiles]).T
        cube = np.delete(cube, range(129, 135), axis=2)
    elif name == "houston":
        cube = loadmat(folder / "houston/houston_dataset.mat")["hyprImg"]
    elif name == "samson":
        cube = 5000 * loadmat(folder / "samson/samson_dataset.mat")["Y"].T
    else:
        cube = 10_000 * np.load(folder / "slovenia/REFERENCE_SCENES.npy")[1]
    assert_mends(np.clip(np.rint(cube * float(gain) + offset), None, 32_000).astype(np.int16))


@pytest.mark.parametrize("axis", range(3))
def test_a_float_copy_in_any_order_of_axes_gets_the_same_repair(axis):
    damaged = sent_as_text(mixtures())
    copy = np.moveaxis(damaged, 2, axis).astype(np.float32)
    assert is_damaged(copy) and band_axis_of(copy) == axis
    assert_array_equal(np.moveaxis(mended(copy, axis), axis, 2), mended(damaged))


def test_clean_scenes_that_lack_the_byte_by_chance_are_not_called_damaged():
    rng, lacking = np.random.default_rng(0), 0
    for _ in range(600):
        levels = rng.normal(rng.uniform(0, 200), rng.uniform(1, 60), int(10 ** rng.uniform(0, 4)))
        counts = (levels.round().clip(0, 255) * rng.choice([1, 2, 16, 17, 37.3, 257])).astype("u2")
        lacking += b"\r" not in counts.tobytes()
        assert not is_damaged(counts)
    assert lacking > 200
    assert not is_damaged(sent_as_text(rng.integers(256, size=9999, dtype=np.uint8)))
    assert not is_damaged(np.r_[rng.integers(1000, 1500, 9999), rng.integers(1900, 2500, 9999)] * 2)
    assert not is_damaged(sent_as_text(mixtures()) / 7)


def read_back(path):
    if path.suffix == ".mat":
        return loadmat(path)["pines"]
    return np.load(path) if path.suffix == ".npy" else open_scene(path).read()


@pytest.mark.parametrize("suffix", [".mat", ".npy", ".tif"])
def test_the_command_mends_a_copy_and_then_finds_it_intact(suffix, tmp_path, capsys):
    clean = mixtures()
    damaged, out = sent_as_text(clean), tmp_path / f"mended{suffix}"
    savemat(tmp_path / "copy.mat", {"pines": damaged.astype(float), "labels": np.ones((60, 50))})
    assert main(["repair", str(tmp_path / "copy.mat"), "--out", str(out), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["damaged"] and summary["changed"] == np.sum(damaged >> 8 != clean >> 8)
    assert_array_equal(read_back(out) // 256, clean >> 8)
    assert main(["repair", str(out), "--out", str(out.with_stem("again"))]) == 0
    assert "is intact" in capsys.readouterr().out
    assert_array_equal(read_back(out.with_stem("again")), read_back(out))


def test_a_mended_geotiff_keeps_its_place_wavelengths_and_bad_bands(tmp_path):
    centres, flags = ", ".join(map(str, range(400, 440))), ", ".join("0" + "1" * 39)
    header = write_envi(
        tmp_path / "copy.img",
        sent_as_text(mixtures()),
        extra=f"wavelength = {{{centres}}}\nbbl = {{{flags}}}\ndata ignore value = -9\n"
        f"data gain values = {{{', '.join(['0.5'] * 40)}}}\n"
        "map info = {UTM, 1, 1, 500000, 4400000, 20, 20, 16, North, WGS-84}\n",
    )
    assert hyperpursuit.repair(header, tmp_path / "mended.tif").changed > 0
    before, after = hyperpursuit.info(header), hyperpursuit.info(tmp_path / "mended.tif")
    for key in ("crs", "transform", "wavelengths_nm", "bad_bands", "nodata", "type", "scales"):
        assert after[key] == before[key] and before[key]


def test_bands_first_stay_first_except_in_a_geotiff(tmp_path):
    damaged = sent_as_text(mixtures())
    result = hyperpursuit.repair(damaged.transpose(2, 0, 1), tmp_path / "mended.tif")
    assert_array_equal(result.cube.transpose(1, 2, 0), mended(damaged))
    assert_array_equal(read_back(tmp_path / "mended.tif"), mended(damaged))


def test_a_rescaled_copy_is_not_called_intact():
    result = hyperpursuit.repair(sent_as_text(mixtures()) / 10_000)
    assert result.changed == 0
    assert "intact" not in str(result) and "rescaled" in str(result)


@pytest.mark.parametrize(("out", "message"), [("copy.npy", "input"), ("mended.png", r"\.mat")])
def test_a_bad_output_is_refused(out, message, tmp_path):
    np.save(tmp_path / "copy.npy", mixtures())
    with pytest.raises(InputError, match=message):
        hyperpursuit.repair(tmp_path / "copy.npy", tmp_path / out)


@pytest.mark.parametrize("order", [1, -1])
def test_repair_is_a_module_and_a_function_in_either_order(order):
    steps = ["from hyperpursuit.repair import repair", "hp.repair([[[1, 2]]])"][::order]
    script = ["import hyperpursuit as hp", *steps, "assert hp.repair.repair is repair"]
    subprocess.run([sys.executable, "-c", "\n".join(script)], check=True)


def test_the_named_tuple_comes_back_as_one(distributed, scene):
    cube, labels = repair(scene._replace(cube=distributed))
    assert_array_equal(cube, scene.cube)
    assert labels is scene.labels


@pytest.mark.parametrize("name", ["92AV3C.lan", "site3.tif"])
def test_purdues_own_file_is_cut_to_the_usual_bands(name, scene, tmp_path):
    """We lack that file, so this one has the repaired cube's bands and 20 of no use."""
    whole, path = np.full((145, 145, 220), 1000, "<i2"), tmp_path / name
    whole[..., [*range(103), *range(108, 149), *range(163, 219)]] = scene.cube
    if path.suffix == ".tif":
        write_tiff(path, whole)
    else:
        header = struct.pack("<6shh6xii", b"HEAD74", 2, 220, 145, 145).ljust(128, b"\0")
        path.write_bytes(header + whole.transpose(0, 2, 1).tobytes())
    entry = {"path": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    assert_array_equal(read_scene(INDIAN_PINES | {"cube": entry}).cube, scene.cube)
