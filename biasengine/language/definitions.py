"""What `let` gives a name to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from biasengine.core.errors import ExpressionError
from biasengine.language.nodes import Call, Keyword, Node
from biasengine.language.print import show

CONSTANTS, CONDITIONS = ("true", "false", "nil"), ("if", "not", "missing")
"""The values and the functions that belong to the language, and cannot be defined."""


@dataclass(frozen=True, kw_only=True)
class Definition(Node):
    """A named plan, learner or formula. Its one part is its body, as that was written."""

    name: str
    parameters: Mapping[str, Node | None] = field(default_factory=dict, compare=False)
    """Each parameter's default; None if it has none."""
    help: str = ""
    scope: Mapping[str, Node] = field(default_factory=dict, compare=False, repr=False)
    """What the other defined names in the body stand for."""

    @property
    def body(self) -> Node:
        return self.parts[0]

    @property
    def signature(self) -> str:
        """How to call it, with the defaults."""
        shown = [name + (f"={show(default)}" if default else "") for name, default in self.parameters.items()]
        return f"{self.name}({', '.join(shown)})" if shown else self.name

    def arguments(self, call: Node) -> dict[str, Node]:
        """What a `call` gives for each parameter. Those that it leaves to their defaults are missing."""
        usage, waiting, given = f"Write it as: {self.signature}", iter(self.parameters), dict[str, Node]()
        if call.parts and not self.parameters:
            raise ExpressionError(f"`{self.name}` is a named plan, and takes no arguments", span=call.span)
        for argument in call.parts:
            name = argument.name if isinstance(argument, Keyword) else next(waiting, None)
            if name is None:
                cause = f"this is one argument too many for `{self.name}`"
            elif name not in self.parameters:
                cause = f"`{self.name}` has no parameter `{name}`"
            elif name in given:
                cause = f"`{name}` is given twice"
            else:
                given[name] = argument.parts[0] if isinstance(argument, Keyword) else argument
                continue
            raise ExpressionError(cause, usage, span=argument.span)
        for name, default in self.parameters.items():
            if default is None and name not in given:
                raise ExpressionError(f"`{self.name}` needs `{name}`", usage, span=call.span)
        return given


def define(head: Node, body: Node, scope: Mapping[str, Node], help: str = "") -> Definition:
    """The definition `let HEAD = BODY`, in which other names mean what they mean in `scope`."""
    if not isinstance(head, Call) or "." in head.name:
        raise ExpressionError(f"`{show(head)}` is not a plain name", "Give it another name.", span=head.span)
    parameters: dict[str, Node | None] = {}
    if head.name in (CONDITIONS if head.parts else CONSTANTS):
        raise ExpressionError(
            f"`{head.name}` is a word of the language", "Choose another name.", span=head.span
        )
    for part in head.parts:
        if not (isinstance(part, Keyword) or (isinstance(part, Call) and not part.parts)):
            hint = "Write a name, or a name with its default: let near(n = 5) = recency | memory(n)"
            raise ExpressionError("this cannot be a parameter", hint, span=part.span)
        if part.name in parameters:
            raise ExpressionError(f"two parameters are called `{part.name}`", "Rename one.", span=part.span)
        parameters[part.name] = part.parts[0] if isinstance(part, Keyword) else None

    def marked(node: Node) -> Node:
        return replace(node.map(marked), span=node.span and replace(node.span, definition=head.name))

    return Definition(
        (marked(body),), name=head.name, parameters=parameters, help=help, scope=scope, span=head.span
    )
