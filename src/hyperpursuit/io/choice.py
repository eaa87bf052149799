"""Pick one of the arrays, layers or fields that a file holds."""

from collections.abc import Mapping
from pathlib import Path

from hyperpursuit.errors import InputError


def choose(
    path: Path | str, kind: str, options: Mapping[str, str], wanted: str | None, how: str
) -> str:
    """Return `wanted`, or the only one of `options`, which maps names to their descriptions."""
    if wanted is not None and wanted in options:
        return wanted
    if wanted is None and len(options) == 1:
        return next(iter(options))
    if not options:
        raise InputError(f"{path} holds no usable {kind}. Check that it is the right file.")
    fault = f"holds several {kind}s" if wanted is None else f"has no {kind} {wanted!r}, only"
    raise InputError(f"{path} {fault}: {', '.join(options.values())}. Pick one with {how}.")
