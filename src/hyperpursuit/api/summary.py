"""What a command reports."""

from collections.abc import Callable
from typing import Any


class Summary(dict[str, Any]):
    """Plain values, as `--json` prints them. A key can also be read as an attribute.

    `str` gives what the command line prints: the values, put into `words`.
    """

    def __init__(self, *items: Any, words: Callable[[Any], str] = repr, **values: Any) -> None:
        super().__init__(*items, **values)
        self._words = words

    def __str__(self) -> str:
        return self._words(self)

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None
