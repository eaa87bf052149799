"""Run a command, print its summary, and turn bad input into a short message."""

import errno
import gc
import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from hyperpursuit.cli.parser import build_parser

_SHORTAGES: dict[int | None, str] = {
    errno.ENOMEM: "Out of memory. Allow 1 GiB, or set OMP_NUM_THREADS=1.",
    errno.ENOSPC: "The output's disk is full. Make room, or write elsewhere.",
}


def run() -> NoReturn:
    """The `hyperpursuit` program."""
    # Scanning Numba's many objects would take a fifth of a short run, as it starts and ends.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = main()
    gc.freeze()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    """Return the exit status: 2 for bad input, or for an output that cannot be written."""
    parser = build_parser()
    options = parser.parse_args(arguments)
    try:
        if options.version:
            from importlib.metadata import version

            print(f"hyperpursuit {version('hyperpursuit')}")
        elif options.command is None:
            parser.print_help()
        elif options.command == "replicate":
            from hyperpursuit.api.replicate import replicate

            replicate(options.folder, options.arguments)
        else:
            print(_info(options) if options.command == "info" else _map(options), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, MemoryError) as error:
        code = errno.ENOMEM if isinstance(error, MemoryError) else getattr(error, "errno", None)
        print(f"Error: {_printable(_SHORTAGES.get(code, str(error)))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _info(options: Namespace) -> str:
    from hyperpursuit.api.info import describe
    from hyperpursuit.io.formats import open_scene
    from hyperpursuit.render.wording import scene_facts

    summary = describe(open_scene(options.scene, options.variable), options.scene)
    return json.dumps(summary, indent=2) if options.json else _aligned(scene_facts(summary), 2)


def _map(options: Namespace) -> str:
    from hyperpursuit.api.classify import Job, apply, classify
    from hyperpursuit.core.settings import Settings
    from hyperpursuit.render.wording import class_rows, map_facts

    job = Job._make((vars(options) | {"progress": _progress})[name] for name in Job._fields)
    if options.command == "apply":
        summary = apply(job, options.model)
    else:
        chain = options.features, options.covariance, options.threshold, options.echo
        summary = classify(
            job,
            options.train,
            Settings(options.method, not options.no_spatial, *chain),
            train_layer=options.train_layer,
            drop_bands=options.drop_bands,
            estimate=not options.no_estimate,
            save_model=options.save_model,
            report=options.report,
        )
    if options.json:
        return json.dumps(summary, indent=2)
    facts = [*map_facts(summary), ("Wrote", ", ".join(summary["outputs"]))]
    return f"{_aligned(facts, 2)}\n\n{_aligned(class_rows(summary), 2)}"


def _progress(items: Iterable[Any], count: int, task: str) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
    return tqdm(items, task, count, leave=False, delay=0.3, bar_format=layout)


def _aligned(rows: Sequence[Sequence[str]], text_columns: int) -> str:
    """Set out columns: the first few to the left, and the numbers after them to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(width) if place < text_columns else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
    return _printable("\n".join(lines))


def _printable(text: str) -> str:
    """Keep a name from a file from sending control codes to the terminal."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in text)
