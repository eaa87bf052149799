"""Write files so that they appear together and whole, or not at all."""

import os
import shutil
import signal
import threading
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hyperpursuit.errors import InputError

# What a GIS derives from a GeoTIFF, keeps beside it, and would show in place of a new one.
_DERIVED = (".aux.xml", ".ovr", ".ovr.aux.xml", ".aux", ".msk", ".msk.ovr", ".vat.dbf", ".vat.cpg")


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place, then move them all there, or leave all as they were.

    What was derived from an earlier GeoTIFF of the same name goes with it.
    """
    stale = [file for path in contents for file in _derived_from(path) if file not in contents]
    with ExitStack() as scratch:

        def spare(path: Path) -> Path:
            hidden = path.with_name(f".{uuid.uuid4().hex[:12]}.partial")
            scratch.callback(hidden.unlink, missing_ok=True)
            return hidden

        staged = {path: spare(path) for path in contents}
        earlier = {path: spare(path) for path in [*stale, *contents] if path.exists()}
        for path, content in contents.items():
            with _blamed(path), staged[path].open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                if path in earlier:
                    shutil.copy2(path, earlier[path])
        with _signals_deferred(), ExitStack() as undo:
            for path in [*stale, *contents]:
                with _blamed(path):
                    if path in staged:
                        staged[path].replace(path)
                    else:
                        path.replace(earlier[path])
                if path in earlier:
                    undo.callback(earlier[path].replace, path)
                else:
                    undo.callback(path.unlink)
            undo.pop_all()
            scratch.close()


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    sources, seen = [path for path in inputs if path.exists()], set()
    for path in outputs:
        for file in [path, *_derived_from(path)]:
            if file.exists() and any(map(file.samefile, sources)):
                raise InputError(
                    f"{file} is one of the inputs, or a part of one. "
                    "Choose another name for the output."
                )
        if path.resolve() in seen:
            raise InputError(f"Two outputs are both named {path}. Give each its own name.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Give the output a file's name.")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise InputError(f"Cannot write in the folder {path.parent}. Make it, or use another.")
        seen.add(path.resolve())


def distinct_names(paths: Sequence[str | os.PathLike[str]]) -> list[str]:
    """Name outputs after their inputs. Those that share a stem get their folders' names too."""
    parts = [Path(path).absolute().with_suffix("").parts[1:] for path in paths]
    names, depth = [own[-1] for own in parts], 1
    while len(counts := Counter(map(str.casefold, names))) < len(names):
        clashing = [place for place, name in enumerate(names) if counts[name.casefold()] > 1]
        if (depth := depth + 1) > max(len(parts[place]) for place in clashing):
            raise InputError(f"Two scenes are both named {paths[clashing[0]]}. Drop one.")
        for place in clashing:
            names[place] = "_".join(parts[place][-depth:])
    return names


def _derived_from(path: Path) -> list[Path]:
    if path.suffix.lower() not in (".tif", ".tiff"):
        return []
    files = [path.with_name(path.name + suffix) for suffix in _DERIVED]
    # ERDAS pyramids name their image. Another image, or LaTeX, may own a file of this name.
    if (pyramids := path.with_suffix(".aux")).is_file():
        content = pyramids.read_bytes()
        if content.startswith(b"EHFA_HEADER_TAG") and os.fsencode(path.name) in content:
            files.append(pyramids)
    return [file for file in files if file.is_file()]


@contextmanager
def _blamed(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Close it in other programs" if isinstance(error, PermissionError) else "Make room"
        cause = error.strerror or error
        raise OSError(f"Cannot write {path}: {cause}. {advice}, or write elsewhere.") from error


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Act on Ctrl-C and SIGTERM only afterwards. They interrupt no thread but the main one."""
    on_main = threading.current_thread() is threading.main_thread()
    names = ("SIGINT", "SIGTERM", "SIGHUP") if on_main else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    caught: list[int] = []
    handlers = {
        number: signal.signal(number, lambda received, _: caught.append(received))
        for number in numbers
        if signal.getsignal(number) is not None  # Python could not restore another's handler.
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in caught:
            signal.raise_signal(number)
