"""The lines of an ARFF file, cut into tokens as Weka cuts them.

Commas, spaces and tabs all separate tokens, a brace is a token, and `%` starts a comment. Other programs
write `a%b` as a value and `a,,b` for a missing one; a line that Weka could not read is tried that way.
"""

import functools
import re
from collections.abc import Callable
from typing import TypeVar

from biasengine.plugin import InputError

QUOTING = "Put quotes around a value that holds a space, a comma, a brace, % or a quotation mark: 'a b'."

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_IN_A_WORD = r"""[^\x00-\x20,{}'"%]"""
# In both, a `%` that ends a value and has no comment after it, as in `50%`, is part of the value.
_WEKA = re.compile(rf"""{_QUOTED}|{_IN_A_WORD}++(?:%(?=[,}}]|$))?|%.*|[{{}}'"]""")
_LENIENT = re.compile(rf"""{_QUOTED}|{_IN_A_WORD}(?:{_IN_A_WORD}|%)*+|%.*|[{{}}'",]""")
_NOT_PLAIN = re.compile(r"""['"%\x00-\x08\x0e-\x1b]""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_NEEDS_QUOTES = re.compile(r"""[\x00-\x20\s'"\\%,{}]|^\?$""")
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})

_Parsed = TypeVar("_Parsed")


def parse_line(line: str, parse: Callable[[list[str]], _Parsed], number: int | None = None) -> _Parsed:
    """What `parse` makes of the tokens of `line`, each as it was typed. Errors give its `number`."""
    try:
        if line.isascii() and not _NOT_PLAIN.search(line):
            return parse(line.replace(",", " ").replace("{", " { ").replace("}", " } ").split())
        return parse(_tokens(_WEKA, line))
    except InputError as as_weka_reads_it:
        try:
            return parse(_without_commas(_tokens(_LENIENT, line)))
        except InputError:
            as_weka_reads_it.line = number
            raise as_weka_reads_it from None


def _tokens(pattern: re.Pattern[str], line: str) -> list[str]:
    tokens: list[str] = pattern.findall(line)
    if "'" in tokens or '"' in tokens:
        raise InputError("this is no list of ARFF values: a quotation mark is not closed", QUOTING)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _without_commas(tokens: list[str]) -> list[str]:
    """The tokens, with a missing value wherever a comma has none before or after it."""
    pairs = zip([",", *tokens], [*tokens, ","], strict=True)
    return ["?" if token == "," else token for before, token in pairs if token != "," or before == ","]


def value_of(token: str) -> str:
    """What a token stands for; the empty text for a missing value."""
    if token[:1] in ("'", '"'):
        return _ESCAPE.sub(_unescaped, token[1:-1])
    return "" if token == "?" else token


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) == 5:
        return chr(number) if not 0xD800 <= (number := int(code[1:], 16)) < 0xE000 else escape[0]
    return _CONTROLS.get(code, code)


@functools.lru_cache(maxsize=1 << 16)
def token_of(value: str) -> str:
    """A value as it is written."""
    return f"'{value.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(value) else value or "?"
