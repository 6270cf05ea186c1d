"""Writing out the names that `let`, a loop, a settings file or a `.bias` plugin has defined."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from biasengine.core import limits
from biasengine.core.errors import ExpressionError, Span, notice
from biasengine.formula.arithmetic import worked_out
from biasengine.formula.formula import Formula
from biasengine.language import nodes, spaces
from biasengine.language.definitions import CONDITIONS, CONSTANTS, Definition
from biasengine.language.nodes import Call, Node
from biasengine.language.parse import parse, parse_formula
from biasengine.language.print import show
from biasengine.plugin.bias_files import BiasFile
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, STAGE_KINDS
from biasengine.plugin.parameters import Parameter
from biasengine.plugin.registry import Registry
from biasengine.plugin.subplans import SubPlan

_PLAN_KINDS = (*STAGE_KINDS, *AFTER_ARROW_KINDS, "metric")
_FEATURE_NAMES = (Call, nodes.Text, nodes.Listing, nodes.Choice, nodes.Maybe)
_IN_BRACES = re.compile(r"\{([^{}\s]+)\}")
_DEEPEST = 3 * limits.EXPRESSION_DEPTH + 10  # well within Python's limit on recursion

_PLAN, _FEATURE, _FORMULA, _CONSTANT = "plan", "feature", "formula", "constant"
"""What is expected at a place. A learner, a metric and a vote rule count as plans here."""


def expand(
    tree: Node, registry: Registry, named: Mapping[str, Node] | None = None, columns: Container[str] = ()
) -> Node:
    """A plan's `tree` with each definition in the place of its name, as if bracketed.

    A name that could mean either a variable or one of the `columns` is an error.
    """
    return _expanded(tree, registry, named or {}, columns, _PLAN)


def _expanded(
    tree: Node, registry: Registry, named: Mapping[str, Node], columns: Container[str], expected: str
) -> Node:
    if not named and not any(isinstance(plugin.module, BiasFile) for plugin in registry.plugins):
        return tree
    return _Expander(registry, columns, tree.span).write(tree, _Scope(named), expected)


def written_out(expression: str, registry: Registry, columns: Container[str] = ()) -> str:
    """An expression that needs no `.bias` plugin. One that names no definition stays as it is."""
    tree = expand(written := parse(expression), registry, {}, columns)
    return expression if tree == written else show(tree)


def expand_formula(
    tree: Node, registry: Registry, named: Mapping[str, Node], columns: Container[str] = ()
) -> Node:
    """The same for a formula, in which a name is never a named plan."""
    return _expanded(tree, registry, named, columns, _FORMULA)


def formula_written_out(formula: str, registry: Registry, columns: Container[str]) -> str:
    """A formula that needs no `.bias` plugin. One that names no definition stays as it is."""
    tree = expand_formula(written := parse_formula(formula), registry, {}, columns)
    return formula if tree == written else show(tree)


def filled(text: str, registry: Registry, named: Mapping[str, Node]) -> str:
    """`text` with the value of each defined name that stands in braces."""
    return _Expander(registry, (), None).filled(text, _Scope(named))


def is_formula(tree: Node, registry: Registry, named: Mapping[str, Node]) -> bool:
    """Whether a tree is a formula or a value. One name that means nothing is taken for a misspelt bias."""
    expander, scope = _Expander(registry, (), tree.span), _Scope(named)
    if expander.is_plan(tree, scope):
        return False
    tree = expander.write(tree, scope, _FORMULA)
    if not isinstance(tree, Call) or tree.name in (*CONSTANTS, *CONDITIONS):
        return True
    return bool(registry.lookup(tree.name, "function"))


def _expected_by(parameter: Parameter | None, argument: Node) -> str:
    """What is expected of an argument. One without a parameter is a formula, as in `derive(name = …)`."""
    if parameter is None:
        return _FORMULA if isinstance(argument, nodes.Keyword) else _FEATURE
    if parameter.offered_kinds or SubPlan in parameter.types:
        return _PLAN
    if Formula in parameter.types:
        return _FORMULA
    return _FEATURE if parameter.names_features else _CONSTANT


@dataclass(frozen=True)
class _Scope:
    """What names mean at a place."""

    named: Mapping[str, Node]
    arguments: Mapping[str, tuple[Node, "_Scope"]] = field(default_factory=dict)
    """What was written for each parameter of the definition that the place is in, and where."""
    inside: tuple[Definition, ...] = ()
    """The definitions that led here."""
    is_qualified: bool = False
    """Whether it is within `package.name(…)`, where a bare name means the same whatever is installed."""


class _Expander:
    """Writes one expression out, and counts its steps, since a few definitions can stand for a huge plan."""

    def __init__(self, registry: Registry, columns: Container[str], span: Span | None) -> None:
        self.registry, self.columns, self.span = registry, columns, span
        self.steps = self.depth = 0

    def _count(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.EXPRESSION_LENGTH or self.depth > _DEEPEST:
            raise ExpressionError(
                "with its named plans written out, this expression is past the limits of length or nesting",
                "Build it from fewer parts.",
                span=self.span,
            )

    def write(self, node: Node, scope: _Scope, expected: str) -> Node:
        self.depth += 1
        self._count(1)
        if isinstance(node, Call):
            written = self._name(node, scope, expected) or self._with_arguments(node, scope, expected)
        elif isinstance(node, nodes.Text):
            written = replace(node, value=self.filled(node.value, scope))
        else:
            written = replace(node, parts=tuple([self.write(part, scope, expected) for part in node.parts]))
        self.depth -= 1
        return written

    def is_plan(self, node: Node, scope: _Scope) -> bool:
        waiting, seen = [(node, scope.named)], set()
        while waiting:
            node, named = waiting.pop()
            if isinstance(node, nodes.Stages | nodes.Arrow):
                return True
            if isinstance(node, nodes.Sum | nodes.Product | nodes.Choice | nodes.Maybe):
                waiting += ((part, named) for part in node.parts)
            elif isinstance(node, Definition) and id(node) not in seen:
                seen.add(id(node))
                waiting.append((node.body, {k: v for k, v in node.scope.items() if k not in node.parameters}))
            elif isinstance(node, Call):
                if meant := named.get(node.name) or self._offered(node):
                    waiting.append((meant, {}))
                elif self.registry.lookup(node.name, *_PLAN_KINDS):
                    return True
        return False

    def filled(self, text: str, scope: _Scope) -> str:
        def value(found: re.Match[str]) -> str:
            if found[1] not in scope.arguments and found[1] not in scope.named:
                return found[0]
            node = worked_out(self.write(Call(name=found[1], span=self.span), scope, _CONSTANT))
            shown = node.value if isinstance(node, nodes.Text) else show(node)
            self._count(len(shown))
            return shown

        return _IN_BRACES.sub(value, text)

    def _name(self, call: Call, scope: _Scope, expected: str) -> Node | None:
        """What a name stands for at this place; None if it stands for itself."""
        if call.name in scope.arguments and not call.parts:
            return self.write(*scope.arguments[call.name], expected)
        keeps_name = expected != _PLAN and not call.parts and (scope.is_qualified or expected != _FORMULA)
        meant = scope.named.get(call.name) or (None if keeps_name else self._offered(call))
        if meant is None:
            return None
        if call.parts and not (isinstance(meant, Definition) and meant.parameters):
            if expected != _PLAN:
                return None  # it is a function of formulas that has the same name
            raise ExpressionError(f"`{call.name}` is a named plan, and takes no arguments", span=call.span)
        if expected == _PLAN:
            if isinstance(meant, nodes.Text):  # as in: for p in base, "r2l | recency" { compare p }
                others = {name: node for name, node in scope.named.items() if name != call.name}
                return self.write(parse(meant.value), replace(scope, named=others), _PLAN)
            return self._call(meant, call, scope, _PLAN) if isinstance(meant, Definition) else meant
        return self._value(meant, call, scope, expected)

    def _value(self, meant: Node, call: Call, scope: _Scope, expected: str) -> Node | None:
        """What a defined name stands for where no plan is expected."""
        if call.parts and isinstance(meant, Definition):
            for hidden in self.registry.lookup(call.name, "function"):
                notice(f"`{call.name}` means the definition; write `{hidden.qualified}` for the function")
            return self._call(meant, call, scope, expected)
        if any(meant is other for other in scope.inside) or self.is_plan(call, scope):
            return None
        if isinstance(meant, Definition):
            if None in meant.parameters.values():
                return None
            meant = self._call(meant, call, scope, expected)
        if expected == _FEATURE and not isinstance(meant, _FEATURE_NAMES):
            return None
        if expected != _CONSTANT and call.name in self.columns:
            hint = f"Rename the variable; or, for the column, write it in backticks: `{call.name}`"
            raise ExpressionError(f"`{call.name}` is both a variable and a column", hint, span=call.span)
        return meant if meant.parts else replace(meant, span=call.span)

    def _offered(self, call: Call) -> Definition | None:
        """The definition that a `.bias` plugin has under this name, if any."""
        if not any(isinstance(offer.target, Definition) for offer in self.registry.lookup(call.name, "plan")):
            return None
        target = self.registry.find(call.name, *STAGE_KINDS, span=call.span).target
        return target if isinstance(target, Definition) else None

    def _call(self, definition: Definition, call: Call, scope: _Scope, expected: str) -> Node:
        """A definition's body. Choices among its arguments are settled first, so that each is one choice."""
        if any(definition is other for other in scope.inside):
            hint = f"Give it another name; or, if you mean a built-in, write `biasengine.{definition.name}`."
            raise ExpressionError(f"`{definition.name}` cannot call itself", hint, span=call.span)
        grid = spaces.Grid(call, keep_intervals=True)
        self._count(grid.size)
        home = _Scope(definition.scope, inside=(*scope.inside, definition))
        defaults = {name: (node, home) for name, node in definition.parameters.items() if node}
        options = []
        for settled in map(grid.tree, range(grid.size)):
            given = {name: (node, scope) for name, node in definition.arguments(settled).items()}
            options.append(self.write(definition.body, replace(home, arguments=defaults | given), expected))
            uses = Counter(interval.span for interval in spaces.intervals(options[-1]) if call.parts)
            for interval in spaces.intervals(settled):
                if uses[interval.span] > 1:
                    message = f"`{definition.name}` uses this argument twice, so it cannot be any number"
                    raise ExpressionError(message, "List numbers, as in {0.5, 1, 2}.", span=interval.span)
        return options[0] if grid.size == 1 else nodes.Choice(tuple(options), span=call.span)

    def _with_arguments(self, call: Call, scope: _Scope, expected: str) -> Node:
        """The call of an offer or a function, with each argument written out as its parameter expects."""
        if not call.parts:
            return call
        offers = self.registry.lookup(call.name, *_PLAN_KINDS) if expected == _PLAN else []
        scope = replace(scope, is_qualified=scope.is_qualified or "." in call.name)
        if not offers:
            return call.map(lambda part: self.write(part, scope, _FORMULA))
        parameters, parts = offers[0].parameters, []
        in_order = [] if offers[0].kind == "metric" else [p for p in parameters if not p.keyword_only]
        for part in call.parts:
            if isinstance(part, nodes.Keyword):
                parameter = next((p for p in parameters if p.written == part.name), None)
            elif in_order:
                parameter = in_order[0] if in_order[0].variadic else in_order.pop(0)
            else:
                parameter = None
            parts.append(self.write(part, scope, _expected_by(parameter, part)))
        return replace(call, parts=tuple(parts))
