"""The exceptions that bad input raises. Any other exception is a bug."""

from typing import Any

STACK_ADVICE = (
    "If each band has its own file, 'gdalbuildvrt -separate scene.vrt band*.tif' stacks them"
)


class InputError(ValueError):
    """The input cannot be used. The message names the cause and a way out.

    A message writes an option as Python does, in backticks: `class_field`, or `method="auto"`.
    The command line shows its own flags in their place.
    """


class SingularCovarianceError(InputError):
    """A method needs the inverse of a class covariance that has none."""

    # The class at fault and its number of samples, where there is one.
    label: Any = None
    count = 0
    n_features = 0
