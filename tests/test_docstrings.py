"""Every public name has a full docstring, and its examples hold."""

import doctest
import inspect
import sys

import numpy as np
import pytest
from conftest import write_tiff

import hyperpursuit as hp


def public_objects():
    for name in hp.__all__:
        found = getattr(hp, name)
        if not inspect.ismodule(found):
            yield found
            continue
        for own in getattr(found, "__all__", None) or dir(found):
            member = getattr(found, own)
            if own[0] != "_" and getattr(member, "__module__", "").startswith(found.__name__):
                yield member


# Exceptions and named tuples have nothing to show.
DOCUMENTED = [
    each
    for each in public_objects()
    if not (inspect.isclass(each) and issubclass(each, Exception | tuple))
]


@pytest.mark.parametrize("public", DOCUMENTED, ids=lambda each: each.__name__)
def test_the_docstring_is_full_and_its_examples_hold(public, tmp_path, monkeypatch):
    text, signature = inspect.getdoc(public), inspect.signature(public)
    if public is not hp.Result and signature.parameters:  # Only commands make a Result.
        listed = text.partition("Parameters\n---")[2]
        assert [name for name in signature.parameters if name not in listed] == []
    if inspect.isfunction(public) and signature.return_annotation is not None:
        assert "Returns\n---" in text
    monkeypatch.chdir(tmp_path)
    names = vars(sys.modules[public.__module__]) | small_scene()
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(public, globs=names):
        runner.run(test)
    assert runner.tries and not runner.failures


def small_scene():
    """Write the files that the examples name, and return their variables."""
    truth = np.ones((20, 30), np.uint8)
    truth[:, 15:] = 2
    noise = np.random.default_rng(0).normal(0, 20, (20, 30, 4))
    cube = (np.array([[0] * 4, [500, 600, 700, 800], [900, 700, 500, 600]])[truth] + noise).astype(
        np.int16
    )
    labels = np.zeros_like(truth)
    places = np.ix_([1, 2, 9, 10, 17, 18], [2, 3, 4, 5, 24, 25, 26, 27])
    labels[places] = truth[places]
    for name, values in (("scene", cube), ("train", labels), ("test", truth)):
        write_tiff(f"{name}.tif", values)
    X, y = cube[labels > 0], labels[labels > 0]
    return {"hp": hp, "np": np, "cube": cube, "labels": labels, "X": X, "y": y}
