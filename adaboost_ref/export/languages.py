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
    if value is None:
        return "NAN"
    if isinstance(value, bool):
        return str(int(value))
    if not isinstance(value, str):
        return repr(value)
    text = ""
    for byte in value.encode(errors="surrogatepass"):
        is_plain = 31 < byte < 127 and byte not in b'"\\?'  # "?" could start a trigraph
        text += chr(byte) if is_plain else f"\\{byte:03o}"
    return f'"{text}"'


LANGUAGES = {
    "python": Language(ascii, "({})", "#"),
    "c": Language(_c, "{{{}}}", "//", empty="    {0},  // C has no empty arrays"),
    "javascript": Language(_javascript, "[{}]", "//"),
}
