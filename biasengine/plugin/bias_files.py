"""A `.bias` file of definitions as a plugin."""

from biasengine.core.errors import ExpressionError
from biasengine.core.files import Source
from biasengine.language.definitions import Definition, define
from biasengine.language.lines import logical_lines
from biasengine.language.nodes import Node, Number, Text
from biasengine.language.parse import parse_tree, to_node
from biasengine.plugin.hooks import hookimpl

SUFFIX = ".bias"


class BiasFile:
    """Offers each definition of a file as a named plan. Its numbers and texts stay its own."""

    def __init__(self, path: str) -> None:
        self.__file__, self.definitions = path, dict[str, Node]()
        for source in logical_lines(Source(path).lines(), path):
            tree = parse_tree(source, "script", "statement")
            if tree.data != "let":
                hint = "To run other statements, write: biasengine run FILE"
                raise ExpressionError(
                    "a plugin's .bias file holds only `let` and comments", hint, span=source
                )
            head, body = (to_node(side, source) for side in tree.children)
            made = define(head, body, self.definitions, source.comment)
            if made.name in self.definitions:
                raise ExpressionError(f"`{made.name}` is defined twice", "Keep one.", span=head.span)
            is_variable = isinstance(body, Number | Text) and not made.parameters
            self.definitions[made.name] = body if is_variable else made

    @hookimpl
    def biasengine_plans(self) -> list[Definition]:
        return [each for each in self.definitions.values() if isinstance(each, Definition)]
