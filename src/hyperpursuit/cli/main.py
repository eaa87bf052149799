"""Run a command, print its summary, and turn bad input into a short message."""

import errno
import gc
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from inspect import signature
from typing import NoReturn

import hyperpursuit
from hyperpursuit.cli.parser import build_parser
from hyperpursuit.errors import InputError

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
    parser, commands = build_parser()
    options = vars(parser.parse_args(_joined(sys.argv[1:] if arguments is None else arguments)))
    if (command := options.pop("command")) is None:
        parser.print_help()
        return 0
    flags = re.findall(r"--[\w-]+", "".join(each.format_usage() for each in commands.values()))
    try:
        if command == "replicate":
            return hyperpursuit.replicate(**options)
        as_json, function = options.pop("json"), getattr(hyperpursuit, command)
        if "progress" in signature(function).parameters:
            options["progress"] = sys.stderr.isatty()
        result = function(**options)
        if as_json:
            print(json.dumps(getattr(result, "summary", result), indent=2), flush=True)
        else:
            print(_printable(_with_flags(str(result), flags)), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError, MemoryError) as error:  # Any other is a bug, and is shown as one.
        code = errno.ENOMEM if isinstance(error, MemoryError) else getattr(error, "errno", None)
        message = _SHORTAGES.get(code, _with_flags(str(error), flags))
        print(f"Error: {_printable(message)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except SystemError as error:  # Numba wraps an interruption of a compiled kernel in these.
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if not isinstance(cause, KeyboardInterrupt | SystemExit):
            raise
        return 128 + (signal.SIGTERM if isinstance(cause, SystemExit) else signal.SIGINT)
    return 0


def _joined(arguments: Sequence[str]) -> list[str]:
    """argparse would take a value such as -3.4e38 or -1,255 for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in ("--nodata", "--unlabelled"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _with_flags(text: str, flags: Sequence[str]) -> str:
    """Turn `class_field` into --class-field, `spatial=False` into --no-spatial, and so on."""

    def flag(option: re.Match[str]) -> str:
        name, value = option[1].replace("_", "-"), (option[2] or "").strip('"')
        written = f"--no-{name}" if value == "False" else f"--{name}"
        if written not in flags:
            return option[0]
        return written if value in ("", "True", "False") else f"{written} {value}"

    return re.sub(r"`(\w+)(?:=([^`]+))?`", flag, text)


def _printable(text: str) -> str:
    """Keep a name from a file from sending control codes to the terminal."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in text)
