"""One erratum, as a worked example that a number can decide."""

from typing import Literal, NamedTuple


class Erratum(NamedTuple):
    """What the paper prints, what is right, and what each gives in an example.

    `claim` is the printed statement in plain words. `as_printed` and `as_corrected` may hold
    LaTeX between dollar signs. A statement passes if its number stands in `relation` to
    `reference`, which is worked out without either. `tolerance` is the reference's own
    uncertainty. `ocr` is our judgement of whether a damaged scan could be the cause.
    """

    id: str
    topic: str
    claim: str
    as_printed: str
    as_corrected: str
    ocr: Literal["likely", "possible", "unlikely", "no"]
    example: str
    printed: float
    corrected: float
    reference: float
    relation: Literal["equals", "at least"] = "equals"
    tolerance: float = 0.0
