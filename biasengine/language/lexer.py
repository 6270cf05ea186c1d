"""A Pygments lexer for expressions and scripts, made from the patterns that editors use."""

import importlib.resources
import json

from pygments import token
from pygments.lexer import RegexLexer

GRAMMAR = importlib.resources.files("biasengine.grammars") / "bias.tmLanguage.json"
_TOKENS = {
    "comment.line.number-sign.bias": token.Comment.Single,
    "string.quoted.bias": token.String,
    "keyword.control.bias": token.Keyword,
    "keyword.operator.word.bias": token.Operator.Word,
    "constant.language.bias": token.Keyword.Constant,
    "constant.numeric.bias": token.Number,
    "keyword.operator.bias": token.Operator,
    "variable.language.bias": token.Name.Decorator,
    "entity.name.function.bias": token.Name.Function,
    "variable.other.bias": token.Name.Variable,
}
_PATTERNS = [(rule["match"], _TOKENS[rule["name"]]) for rule in json.loads(GRAMMAR.read_bytes())["patterns"]]


class BiasLexer(RegexLexer):
    """The language of biasengine."""

    name, aliases, filenames = "biasengine", ["bias", "biasengine"], ["*.bias"]
    tokens = {"root": [*_PATTERNS, (r"\s", token.Whitespace), (".", token.Punctuation)]}  # noqa: RUF012
