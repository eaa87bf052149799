"""The real Snakefile, on a copy of the project, run from another folder on a second scene."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
import yaml
from conftest import ROOT, name_classes, write_envi, write_tiff

from hyperpursuit.studies.runner.calls import content_digests, library_files, module_file
from hyperpursuit.studies.runner.jobs import read
from hyperpursuit.studies.runner.run import lock_folder

TARGETS = [
    "results/scenes/thin/fig19.png",
    "results/scenes/thin/table2.tex",
    "results/jimenez/fig01.csv",
]
LIBRARY = "src/hyperpursuit/"


class Project:
    def __init__(self, folder, scene):
        self.root, self.work = folder / "the project", folder / "elsewhere"
        (folder / "mon énv").symlink_to(sys.prefix)
        self.python = folder / "mon énv" / os.path.relpath(sys.executable, sys.prefix)
        for name in (
            "benchmarks",
            "config",
            "docs",
            "notebooks",
            "profiles",
            "results/expected",
            "scripts",
            "src",
            "workflow",
        ):
            shutil.copytree(ROOT / name, self.root / name)
        for name in ("Snakefile", "README.md", "environment.yml"):
            shutil.copy(ROOT / name, self.root)
        entry = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["scenes"]["indian_pines"]
        for name, array in [("cube", scene.cube[..., ::8]), ("labels", scene.labels)]:
            file = folder / f"{name}.npy"
            np.save(file, array)
            entry["files"][name] = {
                "path": str(file),
                "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
            }
        entry["experiment2"]["classes"][0]["name"] = "Corn {a} & 5% $x$"
        self.overlay = folder / "thin.yaml"
        self.overlay.write_text(
            yaml.safe_dump({"seeds": 2, "n_features": 6, "scenes": {"thin": entry}})
        )

    def start(self, *arguments, work=None, overlay=True):
        command = [self.python, "-m", "snakemake", "-s", self.root / "Snakefile"]
        command += ["--configfile", self.overlay] * overlay + ["--directory", work or self.work]
        return subprocess.Popen(
            [*command, *arguments],
            cwd=self.root.parent,
            env=os.environ | {"PYTHONPATH": str(self.root / "src")},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True,
        )  # fmt: skip

    def run(self, *arguments, succeeds=True, **options):
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output
        return output

    def pending(self, *arguments):
        """The rules that would run now, with the family of chains if the rule has one."""
        jobs = re.split(r"^ *(?:local)?rule ", self.run(*TARGETS, "-n", *arguments), flags=re.M)[1:]
        return {" ".join([job.split(":")[0], *re.findall(r"family=(\w+)", job)]) for job in jobs}

    @contextmanager
    def edited(self, name, line=b"EDITED = True"):
        file = self.root / name
        text, times = file.read_bytes(), file.stat()
        file.write_bytes(text + b"\n" + line + b"\n")
        try:
            yield
        finally:
            file.write_bytes(text)
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.fixture(scope="module")
def project(tmp_path_factory, scene):
    """A finished run, whose first attempt was killed in the middle of a fit."""
    project = Project(tmp_path_factory.mktemp("workflow"), scene)
    with project.start(*TARGETS) as process:
        while not list(project.work.glob("logs/thin/*/fixed/*_fits.log")):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (project.work / TARGETS[0]).exists()
    project.run(*TARGETS)
    return project


def test_a_killed_run_resumes_and_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run(*TARGETS)
    assert len(read(project.work / "results/scenes/thin/fig19.csv")) == 3 * 2 * 2 * 4
    assert (project.work / "results/scenes/thin/fig19.pdf").read_bytes().startswith(b"%PDF")
    assert r"Corn \{a\} \& 5\% \$x\$ & 52" in read(project.work / TARGETS[1])
    assert [path.name for path in (project.root / "results").iterdir()] == ["expected"]


def test_results_do_not_depend_on_the_number_of_cores(project, tmp_path):
    table = "results/scenes/thin/fig19.csv"
    project.run(table, "--cores", "1", work=tmp_path)
    assert (tmp_path / table).read_bytes() == (project.work / table).read_bytes()


@pytest.mark.parametrize(
    ("file", "rerun"),
    [
        (LIBRARY + "render/style.py", {"plot"}),
        (LIBRARY + "__init__.py", set()),
        (LIBRARY + "geometry.py", {"volumes"}),
        (LIBRARY + "studies/jimenez/scores.py", {"score direct", "score pursuit", "fig19", "plot"}),
    ],
)
def test_an_edit_reruns_what_depends_on_it_and_no_more(file, rerun, project):
    with project.edited(file):
        assert project.pending() == rerun


@pytest.mark.parametrize(
    ("setting", "rerun"),
    [
        ("geometry={max_dimension: 12}", {"volumes"}),
        ("classifiers={annexation: 1}", {"score direct", "score pursuit", "fig19", "plot"}),
        ("choices={search: hybrid}", {"fit pursuit", "score pursuit", "fig19", "plot"}),
    ],
)
def test_a_setting_reruns_what_depends_on_it_and_no_more(setting, rerun, project):
    assert project.pending("--config", setting) == rerun


def test_seeds_split_over_jobs_give_the_same_table(project, tmp_path):
    table = "results/scenes/thin/fig19.csv"
    assert "join_batches" in project.run(table, "--config", "seeds_per_job=1", work=tmp_path)
    assert (tmp_path / table).read_bytes() == (project.work / table).read_bytes()


def test_a_scene_named_with_its_labels_gets_the_comparison(project, scene, tmp_path):
    cube = scene.cube[:60, :70, ::5].astype(np.float32)
    cube[30, :, 3], cube[..., 9] = np.nan, -1
    labels = np.where(np.isin(scene.labels, [2, 3, 4]), scene.labels, 0)[:60, :70].astype(np.uint8)
    entry = {
        "cube": str(write_tiff(tmp_path / "my scène.tif", cube, nodata=-1)),
        "labels": str(write_tiff(tmp_path / "labels.tif", labels)),
        "train": 12,
    }
    name_classes(tmp_path / "labels.tif", {2: "=1+1", 3: "<b>Corn</b>"})
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"seeds": 2, "scenes": {"mine": entry}}))
    options = {"work": tmp_path, "overlay": False}
    project.run("scenes", "--configfile", tmp_path / "mine.yaml", **options)
    folder = tmp_path / "results/scenes/mine"
    accuracies, counts = read(folder / "fig18.csv"), read(folder / "table1.csv")
    assert len(accuracies) == 4 * 4 * 2 * 2
    assert accuracies.query("split == 'random' and classifier == 'ML'")["accuracy"].mean() > 0.45
    assert counts["class"].tolist() == ["'=1+1", "<b>Corn</b>", "Class 4", "Total"]
    assert (
        counts["test_random"].iloc[-1] == np.count_nonzero(np.delete(labels, 30, axis=0)) - 3 * 12
    )
    page = read(folder / "report.html")
    assert (page.count("<img"), page.count("<b>")) == (3, 0)
    planned = ("scenes", "-n", "--configfile", tmp_path / "mine.yaml")
    assert "Nothing to be done" in project.run(*planned, **options)
    name_classes(tmp_path / "labels.tif", {2: "Maize"})
    os.utime(tmp_path / "labels.tif.aux.xml", (0, 0))
    assert "own_scene" in project.run(*planned, **options)
    (tmp_path / "labels.tif").unlink()
    output = project.run(
        "scenes", "--configfile", tmp_path / "mine.yaml", succeeds=False, **options
    )
    assert "labels.tif does not exist" in output


def test_a_whole_config_of_0_2_0_plans_every_target_on_the_repaired_cube(project, tmp_path):
    stored, options = ROOT / "tests/stored/config-0.2.0.yaml", {"work": tmp_path, "overlay": False}
    planned = project.run("all", "comparison", "check", "-n", "--configfile", stored, **options)
    assert "results/jimenez/fig18_damaged.png" in planned
    project.run("results/jimenez/setting.csv", "--configfile", stored, **options)
    table = read(tmp_path / "results/jimenez/setting.csv")
    assert set(table["cube"]) == {"Indian Pines, repaired cube"}
    assert table["split"].tolist() == ["fields", "random", "within", "fields", "random"]


def test_a_misspelt_key_stops_the_run_by_name(project):
    output = project.run("--config", "gaurd=3", succeeds=False)
    assert "gaurd: unknown key. Did you mean guard?" in output
    assert "Traceback" not in output


def test_a_live_run_keeps_a_second_one_out(project):
    lock = lock_folder(project.work / ".snakemake")
    output = project.run("results/jimenez/cases.csv", succeeds=False)
    lock.release()
    assert "Another run is at work" in output


def test_check_passes_and_then_fails_on_a_changed_number(project, tmp_path):
    shutil.copytree(ROOT / "results/expected", tmp_path / "results")
    arguments, options = ("check", "--allowed-rules", "check"), {"work": tmp_path, "overlay": False}
    assert "agree with results/expected" in project.run(*arguments, **options)
    file = tmp_path / "results/jimenez/fig18.csv"
    table = read(file)
    expected, table.loc[6, "accuracy"] = table.loc[6, "accuracy"], 0.999
    table.to_csv(file, index=False)
    output = project.run(*arguments, succeeds=False, **options)
    assert (
        f"jimenez/fig18.csv: row 7 (line 8), column accuracy: got 0.999, expected {expected}"
        in output
    )


@pytest.mark.parametrize("module", ["scores", "scene_plots"])
def test_derived_dependencies_cover_the_modules_that_python_loads(module):
    name = f"hyperpursuit.studies.jimenez.{module}"
    code = f"import sys, {name}\nfor n, m in sys.modules.items():\n"
    code += "    if n.startswith('hyperpursuit'): print(m.__file__)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    derived = {str(file) for file in library_files(module_file(name))}
    assert {file for file in loaded if not file.endswith("__init__.py")} <= derived


def test_a_wrong_function_name_fails_on_parsing(project):
    with project.edited("workflow/rules/haralick.smk", b'call("haralick.text.curvs")'):
        output = project.run("-n", TARGETS[2], succeeds=False)
    assert "haralick.text.curvs is no function. Did you mean curves?" in output


def test_every_file_behind_a_scene_is_watched(tmp_path):
    cube = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    header = write_envi(tmp_path / "line.img", cube)
    for source, target in [("line.img", "inner.vrt"), ("inner.vrt", "outer.vrt")]:
        (tmp_path / target).write_text(
            '<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Int16" band="1">'
            f'<SimpleSource><SourceFilename relativeToVRT="1">{source}</SourceFilename>'
            "</SimpleSource></VRTRasterBand></VRTDataset>"
        )
    names = [name for name, _ in content_digests(tmp_path / "outer.vrt")]
    assert names == ["inner.vrt", "line.hdr", "line.img", "outer.vrt"]
    assert [name for name, _ in content_digests(header)] == ["line.hdr", "line.img"]
