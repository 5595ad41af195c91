"""How each target language writes a value."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, NamedTuple


class Language(NamedTuple):
    literal: Callable[[Any], str]
    row: str
    comment: str
    empty: str = ""  # the body of a table with no rows


def _javascript(value: Any) -> str:
    if isinstance(value, int) and abs(value) > 2**53:
        return f"{value}n"
    return json.dumps(value).replace("</", "<\\/").replace("<!", "<\\x21")  # safe inside <script>


def _c(value: Any) -> str:
    if not isinstance(value, str):
        return "NAN" if value is None else repr(value + 0)
    raw = value.encode(errors="surrogatepass")  # "?" could start a trigraph
    return (
        '"'
        + "".join(chr(b) if 31 < b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in raw)
        + '"'
    )


LANGUAGES = {
    "python": Language(ascii, "({})", "#"),
    "c": Language(_c, "{{{}}}", "//", empty="    {0},  // C has no empty arrays"),
    "javascript": Language(_javascript, "[{}]", "//"),
}
