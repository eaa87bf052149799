"""Write files so that they appear whole, or not at all."""

import os
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

from hyperpursuit.errors import InputError


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place, and only then move them all there."""
    staged = {path: path.with_name(f".{uuid.uuid4().hex[:12]}.partial") for path in contents}
    try:
        for path, partial in staged.items():
            try:
                with partial.open("xb") as file:
                    file.write(contents[path])
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise OSError(
                    f"Cannot write {path}: {error.strerror}. Make room, or write elsewhere."
                ) from error
        for path, partial in staged.items():
            partial.replace(path)
    finally:
        for partial in staged.values():
            partial.unlink(missing_ok=True)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    sources, seen = [path for path in inputs if path.exists()], set()
    for path in outputs:
        if path.exists() and any(map(path.samefile, sources)):
            raise InputError(f"{path} is one of the inputs. Choose another name for the output.")
        if path.resolve() in seen:
            raise InputError(f"Two outputs are both named {path}. Give each its own name.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Give the output a file's name.")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise InputError(f"Cannot write in the folder {path.parent}. Make it, or use another.")
        seen.add(path.resolve())
