"""Work out which library files a job depends on, from their import statements."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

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


def library_files(*sources: Path) -> set[Path]:
    """Return `sources` and every library file that they import, directly or not."""
    found, waiting = set(), list(sources)
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += [path for name in _imports(file) for path in module_files(name)]
    return found


def fingerprint(*sources: Path) -> str:
    """Return a digest of all the code that `sources` run. File times and places play no part."""
    files = library_files(*sources)
    # A module's templates and styles share its stem.
    resources = {other for file in files for other in file.parent.glob(f"{file.stem}.*")}
    imported = {name.partition(".")[0] for file in files for name in _imports(file)}
    parts = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in resources)
    parts += [_version(name) for name in sorted(imported & DISTRIBUTIONS.keys())]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


@cache
def module_files(name: str) -> list[Path]:
    """Return the library files that importing the dotted `name` runs first-hand."""
    top, *parts = name.split(".")
    if top != hyperpursuit.__name__:
        return []
    if len(parts) == 1 and parts[0] in hyperpursuit.EXPORTS:
        return module_files(hyperpursuit.EXPORTS[parts[0]])
    stems = [_PACKAGE.joinpath(*parts[:depth]) for depth in range(len(parts) + 1)]
    options = [path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py"))]
    return [path for path in options if path.is_file()]


@cache
def _version(module: str) -> str:
    return version(DISTRIBUTIONS[module])


@cache
def _imports(file: Path) -> list[str]:
    return list(_imported_names(ast.parse(file.read_bytes(), file)))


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
