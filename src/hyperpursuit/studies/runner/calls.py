"""Describe a job's call of the library, with digests of the code and the files behind it.

As a rule's parameters, the digests make Snakemake rerun a job when their content changes. Code is
only parsed here, never imported, so that the workflow starts quickly.
"""

import ast
import glob
import hashlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import hyperpursuit

_PACKAGE = Path(hyperpursuit.__file__).parent
# A new release of one of these can change a number or a picture.
DISTRIBUTIONS = {
    "matplotlib": "matplotlib",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}


def describe_call(
    script: Path,
    function: str,
    by_wildcards: Callable[[Any], dict[str, Any]] = lambda wildcards: {},
    /,
    **settings: Any,
) -> Callable[[Any], dict[str, Any]]:
    """Return the parameter that tells `script` which function to call, and with what.

    `function` lies under hyperpursuit.studies. `by_wildcards` gives the settings that differ
    from job to job.
    """
    file = file_of(function)
    return lambda wildcards: {
        "function": function,
        "settings": settings | by_wildcards(wildcards),
        "code": fingerprint(script, file),
    }


def file_of(function: str) -> Path:
    """Return the file that defines a function, named as in "jimenez.geometry.volumes"."""
    *module, name = function.split(".")
    file = _PACKAGE.joinpath("studies", *module).with_suffix(".py")
    body = _parsed(file).body if file.is_file() else []
    defined = [node.name for node in body if isinstance(node, ast.FunctionDef)]
    if name not in defined:
        hint = "".join(f" Did you mean {other}?" for other in get_close_matches(name, defined, 1))
        raise NameError(f"hyperpursuit.studies.{function} is no function.{hint}")
    return file


@cache
def fingerprint(*sources: Path) -> str:
    """Return a digest of all the code that `sources` run. File times and places play no part."""
    files = library_files(*sources)
    # A module's templates and styles share its stem. An __init__.py only lists exports.
    code = {
        other
        for file in files
        if file.stem != "__init__"
        for other in file.parent.glob(f"{file.stem}.*")
    }
    imported = {name.partition(".")[0] for file in files for name in _imports(file)}
    parts = sorted(map(_digest, code))
    parts += [_version(name) for name in sorted(imported & DISTRIBUTIONS.keys())]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


def library_files(*sources: Path) -> set[Path]:
    """Return `sources` and every library file that they import, directly or not."""
    found, waiting = set(), list(sources)
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += filter(None, map(module_file, _imports(file)))
    return found


@cache
def module_file(name: str) -> Path | None:
    """Return the library file that the dotted `name` comes from, if there is one."""
    top, *parts = name.split(".")
    if top != hyperpursuit.__name__ or not parts:
        return None
    if name in _exports():
        return module_file(_exports()[name])
    stem = _PACKAGE.joinpath(*parts)
    found = next(filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None)
    return found or module_file(name.rpartition(".")[0])


@cache
def _exports() -> dict[str, str]:
    """Return the module behind each name that the package loads lazily, as its stub lists them."""
    return {
        f"hyperpursuit.{alias.name}": f"hyperpursuit.{node.module}"
        for stub in _PACKAGE.glob("__init__.pyi")
        for node in _parsed(stub).body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }


def content_digests(*paths: Path) -> list[tuple[str, str]]:
    """Return a digest of each of a user's files, and of every file that is read along with it."""
    found: set[Path] = set()
    waiting = list(paths)
    while waiting:
        path = waiting.pop().resolve()
        if path not in found and path.exists():
            found.add(path)
            waiting += _companions(path)
    return [(file.name, _digest(file)) for file in sorted(found) if file.is_file()]


def _companions(path: Path) -> list[Path]:
    """Return a folder's files, or a file's headers, sidecars and, for a VRT, sources."""
    if path.is_dir():
        return list(path.iterdir())
    import rasterio  # Slow to import, and needed only for a user's own files.

    # GDAL does not list the parts of a shapefile, nor the data that belongs to an ENVI header.
    stem = glob.escape(path.stem)
    found = list(filter(Path.is_file, [path.with_suffix(""), *path.parent.glob(f"{stem}.*")]))
    quietly = warnings.catch_warnings(action="ignore")
    with quietly, suppress(rasterio.RasterioIOError), rasterio.open(path) as raster:
        found += map(Path, raster.files)
    return found


@cache
def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


@cache
def _version(module: str) -> str:
    return version(DISTRIBUTIONS[module])


@cache
def _parsed(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes(), file)


@cache
def _imports(file: Path) -> list[str]:
    return list(_imported_names(_parsed(file)))


def _imported_names(node: ast.AST) -> Iterator[str]:
    # ruff bans relative imports here, so every name is absolute.
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imported_names(child)
