"""The package that `plugins new` writes."""

import importlib.resources
import keyword
import re
import string
from pathlib import Path

from biasengine.core.errors import InputError
from biasengine.core.files import write_whole
from biasengine.plugin.hooks import BIAS_KINDS
from biasengine.plugin.registry import Registry
from biasengine.script.catalogue import STATEMENTS

# What a template's own code uses, and a bias of that name would hide.
_TAKEN = ("np", "hookimpl", "list", "object", "float", "int", "str", "len")


def write_package(name: str, phase: str, folder: Path, registry: Registry) -> list[Path]:
    """Write a package whose one bias is called `name`, and give its files."""
    bias = name.replace("-", "_")
    if not re.fullmatch(r"[a-z]([a-z0-9_]*[a-z0-9])?", bias) or keyword.iskeyword(bias):
        hint = "Use lower-case letters, digits and underscores, as for a Python function: nearest_noun."
        raise InputError(f"`{name}` cannot name a bias and its package", hint)
    if bias in (*_TAKEN, *STATEMENTS, "biasengine", "plugins") or registry.lookup(bias, *BIAS_KINDS):
        raise InputError(f"the name `{bias}` is taken", "Choose another.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists already", "Choose another name, or move it away.", file=str(folder))
    # The prefix keeps the module clear of the standard library, and of the folder that holds the package.
    module = f"biasengine_{bias}"
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}.py": f"{phase}.py",
        f"test_{bias}.py": f"test_{phase}.py",
    }
    folder.mkdir(exist_ok=True)
    for file, template in templates.items():
        text = importlib.resources.files(__name__).joinpath(f"{template}.tmpl").read_text(encoding="utf-8")
        example = {"relabel": f"{bias} | base", "weight": f"base + {bias}*2"}.get(phase, f"base | {bias}")
        filled = string.Template(text).substitute(
            name=name, bias=bias, module=module, phase=phase, example=example
        )
        with write_whole(folder / file) as out:
            out.write(filled.encode())
    return [folder / file for file in templates]
