"""What follows the arrows of an expression."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.plugin.hooks import AFTER_ARROW_KINDS
from biasengine.plugin.registry import Registry


def in_order_of_running(parts: Sequence[Node], registry: Registry) -> Iterator[Node]:
    """The `parts` after the arrows, with `choice(gcm, gamma=2)` written out as `gcm -> choice(gamma=2)`.

    Any stage on answers may take what runs before it as its first argument.
    """
    for part in parts:
        match part:
            case nodes.Call(name=name, parts=(nodes.Call() as first, *rest)) if registry.lookup(
                name, "answer"
            ) and registry.lookup(first.name, *AFTER_ARROW_KINDS):
                yield from in_order_of_running([first], registry)
                yield replace(part, parts=tuple(rest))
            case _:
                yield part
