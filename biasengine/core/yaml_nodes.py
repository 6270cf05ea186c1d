"""Small YAML files as PyYAML's nodes, which know their lines and in which `no` and `on` stay words."""

from typing import Any

from biasengine.core.errors import InputError


def yaml_root(text: str, file: str) -> Any:
    """The node of the whole `text` of a `file`; None if it is empty."""
    import yaml

    try:
        return yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it has a control character, or is nested too deeply"
        hint = "Put a value in quotation marks if it starts with a sign or holds `: `."
        raise InputError(f"is not YAML: {problem}", hint, file=file, line=mark and mark.line + 1) from None


def yaml_entries(node: Any, file: str, hint: str) -> dict[str, tuple[int, Any]]:
    """The line and the value of each key of a `node`. The `hint` is for a node that is no mapping."""
    found: dict[str, tuple[int, Any]] = {}
    for pair in node.value if node else ():
        if node.id != "mapping" or pair[0].id != "scalar":
            raise InputError("this must be a mapping", hint, file=file, line=node.start_mark.line + 1)
        key, line = pair[0].value, pair[0].start_mark.line + 1
        if key in found:
            raise InputError(f"`{key}` is given twice", "Keep one.", file=file, line=line)
        found[key] = line, pair[1]
    return found
