from functools import reduce
from operator import getitem

import pytest
from conftest import ROOT

from hyperpursuit.studies.jimenez.plan import Plan
from hyperpursuit.studies.runner.config import validate

SCHEMA = ROOT / "workflow/config.schema.yaml"
FIRST_CLASS = ("scenes", "indian_pines", "experiment1", "classes", 0)


def change(config, path, value):
    reduce(getitem, path[:-1], config)[path[-1]] = value


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("seed",), 3, "seed: unknown key. Did you mean seeds?"),
        (("choices", "shrinkge"), 0.1, "choices.shrinkge: unknown key. Did you mean shrinkage?"),
        (("seeds",), 1, "seeds: 1 is less than the minimum"),
        (("seeds",), 20.0, "seeds: 20.0 is not of type 'integer'"),
        (("seeds",), True, "seeds: True is not of type"),
        (("classifiers", "threshold"), "2%", "classifiers.threshold: '2%' is not of type"),
        (("classifiers", "threshold"), float("nan"), "classifiers.threshold: nan"),
        (("choices", "search"), "bottom-up", "choices.search: 'bottom-up' is not one of"),
        (("paper_scene",), "salinas", "paper_scene: must be one of the scenes: indian_pines"),
        (("simulation1", "train"), 10, "simulation1.train: must exceed"),
        ((*FIRST_CLASS, "label"), 2, "experiment1.classes: the label 2 appears 2 times"),
        ((*FIRST_CLASS, "name"), "=1+1", "classes.0.name: '=1+1' must be one line"),
    ],
)
def test_a_fault_is_named(path, value, message, config):
    change(config, path, value)
    with pytest.raises(ValueError) as error:
        validate(config, SCHEMA)
    assert message in str(error.value)


def test_every_section_refuses_unknown_keys(config):
    def sections(value):
        if isinstance(value, dict):
            yield value
        if isinstance(value, dict | list):
            for child in value.values() if isinstance(value, dict) else value[:1]:
                yield from sections(child)

    found = list(sections(config))
    for number, section in enumerate(found):
        section[f"typo{number}x"] = 1
    with pytest.raises(ValueError) as error:
        validate(config, SCHEMA)
    assert [
        number for number in range(len(found)) if f"typo{number}x" not in str(error.value)
    ] == []


def test_numbers_typed_as_text_are_read_as_numbers(config):
    config["choices"] |= {"shrinkage": "1e-3", "refine": "true"}
    config["hughes"]["train"] = ["20", "30"]
    validate(config, SCHEMA)
    assert (config["choices"]["shrinkage"], config["choices"]["refine"]) == (0.001, True)
    assert config["hughes"]["train"] == [20, 30]


def test_a_choice_refits_only_the_chains_that_it_changes(config):
    runs = Plan(config).runs("indian_pines")
    assert "experiment1/search=hybrid/pursuit" in runs
    assert "experiment1/search=hybrid/direct" not in runs
    assert "experiment1/completion=largest_variance/direct" in runs
    assert "experiment2/completion=largest_variance/direct" not in runs
    assert "experiment2/shrinkage=0.1/direct" in runs
    assert "experiment2/shrinkage=0.1/pursuit" not in runs
