"""Write a table as Markdown or LaTeX. Text stays text, outside the columns marked as math."""

import re
from collections.abc import Callable, Collection, Mapping

import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"−": "$-$", "“": "``", "”": "''"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
}
# A LaTeX column of prose longer than this wraps.
_LONG_TEXT = 40


def escape_markdown(text: object) -> str:
    """Return `text` on one line, with every sign that Markdown or HTML would act on escaped."""
    return re.sub(r"[\\`*_\[\]<>|$&#~!]|^[-+=:]", r"\\\g<0>", " ".join(str(text).split()))


def escape_latex(text: object) -> str:
    """Return `text` on one line, with LaTeX's special signs escaped."""
    return " ".join(str(text).split()).translate(str.maketrans(_LATEX))


def to_markdown(
    table: pd.DataFrame,
    headings: Mapping[str, str] = {},
    math: Collection[str] = (),
    number_format: str = ".5g",
) -> str:
    """Return a pipe table. `headings`, if given, picks and names those columns that exist."""
    header, *body = _cells(table, headings, math, number_format, escape_markdown)
    rule = ["--:" if _is_number(table[name]) else ":--" for name in _shown(table, headings)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *body])


def to_latex(
    table: pd.DataFrame,
    headings: Mapping[str, str] = {},
    math: Collection[str] = (),
    number_format: str = ".5g",
) -> str:
    """Return a tabular for the booktabs package. The arguments are those of `to_markdown`."""
    header, *body = (
        " & ".join(row) + r" \\"
        for row in _cells(table, headings, math, number_format, escape_latex)
    )
    if math:  # Fractions need more room than a line of text.
        body = [rf"{row} \addlinespace" for row in body]
    layout = "".join(_latex_column(table[name]) for name in _shown(table, headings))
    lines = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", header, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _shown(table: pd.DataFrame, headings: Mapping[str, str]) -> list[str]:
    return [name for name in headings or table if name in table]


def _latex_column(column: pd.Series) -> str:
    if _is_number(column):
        return "r"
    prose = column.astype(str).str.replace(r"\$.*?\$", "", regex=True)
    return "p{4.5cm}" if prose.str.len().max() > _LONG_TEXT else "l"


def _is_number(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def _cells(
    table: pd.DataFrame,
    headings: Mapping[str, str],
    math: Collection[str],
    number_format: str,
    escape: Callable[[object], str],
) -> list[list[str]]:
    def cell(value: object, name: str) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return (
                ""
                if pd.isna(value)
                else format(value, ".2g" if name.endswith("_se") else number_format)
            )
        parts = re.split(r"(\$.+?\$)", str(value)) if name in math else [str(value)]
        # Escaping trims a part, so the spaces around a formula are put back.
        return "".join(
            part
            if place % 2
            else re.sub(r"\S(.*\S)?", lambda text: escape(text[0]), part, flags=re.S)
            for place, part in enumerate(parts)
        )

    names = _shown(table, headings)
    header = [escape(headings.get(name, name)) for name in names]
    return [
        header,
        *([cell(row[name], name) for name in names] for row in table.to_dict("records")),
    ]
