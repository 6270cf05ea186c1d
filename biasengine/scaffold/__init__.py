"""The package that `plugins new` writes."""

import importlib.resources
import keyword
import re
import shlex
import string
from pathlib import Path

from biasengine.core.errors import InputError
from biasengine.core.files import write_whole
from biasengine.plugin.hooks import BIAS_KINDS, HOOK_OF, STAGE_KINDS
from biasengine.plugin.offers import TITLES
from biasengine.plugin.registry import Registry
from biasengine.script.catalogue import STATEMENTS

# What a template's own code uses, and a bias of that name would hide.
_TAKEN = ("np", "hookimpl", "list", "object", "float", "int", "str", "len")
_USES = {
    "relabel": ["{} | base"],
    "weight": ["base + {}*2"],
    "discard": ["base | {}"],
    "case": ["base | {}"],
    "definitions": ["-e", "{}(3)"],
    "metric": ["-e", "base -> knn(metric={})"],
    "vote": ["-e", "base -> {}"],
    "score": ["--score", "{}"],
    "task": ["--task", "{}"],
}
"""The arguments that use an offer of each kind: those of `plan` for a bias, and else of `eval`."""


def write_package(name: str, kind: str, folder: Path, registry: Registry) -> list[Path]:
    """Write a package whose one offer is called `name`, and give its files. A bias's `kind` is its phase."""
    bias = name.replace("-", "_")
    if not re.fullmatch(r"[a-z]([a-z0-9_]*[a-z0-9])?", bias) or keyword.iskeyword(bias):
        hint = "Use lower-case letters, digits and underscores, as for a Python function: nearest_noun."
        raise InputError(f"`{name}` cannot name an offer and its package", hint)
    if bias in (*_TAKEN, *STATEMENTS, "biasengine", "plugins") or registry.lookup(
        bias, *STAGE_KINDS, *{kind} & {*HOOK_OF}
    ):
        raise InputError(f"the name `{bias}` is taken", "Choose another.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists already", "Choose another name, or move it away.", file=str(folder))
    # The prefix keeps the module clear of the standard library, and of the folder that holds the package.
    module = f"biasengine_{bias}"
    file, entry_point, contents = f"{module}.py", module, f'py-modules = ["{module}"]'
    if kind == "definitions":
        file, entry_point = f"{module}/{bias}.bias", f"{module}:{bias}.bias"
        contents = f'packages = ["{module}"]\npackage-data = {{ "*" = ["*.bias"] }}'
    is_bias, arguments = kind in BIAS_KINDS, [argument.format(bias) for argument in _USES[kind]]
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        file: kind + Path(file).suffix,
        f"test_{bias}.py": f"test_{kind}.py" if is_bias else "test_offer.py",
    } | ({} if is_bias else {"words.csv": "words.csv"})
    values = {
        "name": name,
        "bias": bias,
        "type": f"{bias}_{kind}".title().replace("_", ""),
        "title": f"{kind} bias" if is_bias else (TITLES | {"definitions": "definition"}).get(kind, kind),
        "module": module,
        "file": file,
        "entry_point": entry_point,
        "contents": contents,
        "arguments": ", ".join(f'"{argument}"' for argument in arguments),
        "example": shlex.join(
            ["plan", *arguments] if is_bias else ["eval", "words.csv", "--loo", *arguments]
        ),
    }
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    for made, template in templates.items():
        text = importlib.resources.files(__name__).joinpath(f"{template}.tmpl").read_text(encoding="utf-8")
        with write_whole(folder / made) as out:
            out.write(string.Template(text).substitute(values).encode())
    return [folder / made for made in templates]
