"""All the statements, by their first word. Importing a module of statements or operations declares them."""

from biasengine.operations import annotating, inspecting, mistakes, models  # noqa: F401
from biasengine.operations.declaring import OPERATIONS
from biasengine.script import asking, assertions, control, data, information, naming, scoring  # noqa: F401
from biasengine.script.definitions import STATEMENTS, register_operation

__all__ = ["STATEMENTS"]

for operation in OPERATIONS.values():
    if operation.statement:
        register_operation(operation, operation.statement)
