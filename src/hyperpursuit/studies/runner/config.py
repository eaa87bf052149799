"""Check the workflow's config, and say by name what is wrong with it."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators

from hyperpursuit.errors import InputError

Config = dict[str, Any]

# JSON Schema would take 20.0 for an integer, and NaN for a number within any limits.
_Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "integer": lambda _, value: type(value) is int,
            "number": lambda _, value: type(value) in (int, float) and math.isfinite(value),
        }
    ),
)
_PARSERS: dict[str, Any] = {
    "integer": int,
    "number": float,
    "boolean": {"true": True, "false": False}.__getitem__,
}


def validate(config: Config, schema_file: Path) -> None:
    """Raise InputError, with one line a fault, unless `config` is valid.

    Numbers given as text are converted in place: Snakemake's `--config` passes nested values
    that way, and YAML reads 1e-3 as text.
    """
    validator = _Validator(yaml.safe_load(schema_file.read_bytes()))
    for error in list(validator.iter_errors(config)):
        if error.validator == "type" and isinstance(error.instance, str):
            *parents, key = error.absolute_path
            with suppress(KeyError, ValueError):
                reduce(getitem, parents, config)[key] = _PARSERS[error.validator_value](
                    error.instance
                )
    faults = [line for error in validator.iter_errors(config) for line in _describe(error)]
    faults = faults or list(_conflicts(config))
    if faults:
        raise InputError("\n  ".join(["The config is not valid:", *dict.fromkeys(faults)]))


def _describe(error: ValidationError) -> Iterator[str]:
    path = [str(part) for part in error.absolute_path]
    if error.validator == "additionalProperties":
        known = list(error.schema["properties"])
        for key in (str(key) for key in error.instance if key not in known):
            options = get_close_matches(key, known, n=1) or known
            yield f"{'.'.join([*path, key])}: unknown key. Did you mean {' or '.join(options)}?"
    elif error.validator == "pattern":
        yield f"{'.'.join(path)}: {error.instance!r} must be {error.schema['description']}."
    else:
        yield f"{'.'.join(path) or 'top level'}: {error.message}."


def _conflicts(config: Config) -> Iterator[str]:
    """Yield the faults that lie between keys, where a schema cannot see them."""
    full = {name: scene for name, scene in config["scenes"].items() if "files" in scene}
    if config["paper_scene"] not in full:
        yield f"paper_scene: must be one of the scenes: {', '.join(full)}."
    if config["comparison"]["shown_case"] not in [c["name"] for c in config["comparison"]["cases"]]:
        yield "comparison.shown_case: must be the name of one of comparison.cases."
    for name, scene in full.items():
        lists = {f"experiment{n}.classes": scene[f"experiment{n}"]["classes"] for n in (1, 2)}
        for place, classes in {**lists, "projected_classes": scene["projected_classes"]}.items():
            for key in ("label", "name"):
                value, count = Counter(entry[key] for entry in classes).most_common(1)[0]
                if count > 1:
                    yield f"scenes.{name}.{place}: the {key} {value!r} appears {count} times."
    for name in ("simulation1", "simulation2"):
        if config[name]["train"] <= config[name]["max_dimension"]:
            yield f"{name}.train: must exceed max_dimension, or a covariance is singular."
    hughes, shortcuts, rules = (
        config["hughes"],
        *(config["haralick"][k] for k in ("shortcuts", "rules")),
    )
    if sum(count < min(hughes["train"]) for count in hughes["features"]) < 3:
        yield "hughes.features: at least three must lie below the least of hughes.train."
    if 2 * shortcuts["binomial_m"] <= max(shortcuts["binomial_dimensions"]):
        yield "haralick.shortcuts.binomial_m: must exceed half of each of binomial_dimensions."
    if rules["subset_size"] >= rules["features"]:
        yield "haralick.rules.subset_size: must be less than features."
