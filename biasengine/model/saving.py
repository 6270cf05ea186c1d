"""What a model file holds, and how a model is made from it again."""

import importlib.metadata
import os
from dataclasses import dataclass, replace
from typing import Any

from biasengine.cases.casebase import Provenance
from biasengine.cases.classes import Classes
from biasengine.core.errors import BiasEngineError, ModelError
from biasengine.data.reading import Reader
from biasengine.model import container
from biasengine.model.fitted import Fitted
from biasengine.model.memory import Memory
from biasengine.model.migrations import from_format_1
from biasengine.model.state import Packer, Unpacker
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plan.relabel import Relabeller
from biasengine.plan.weigh import Weigher
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry

FORMAT = 2
_STORABLE = "State is made of numbers, text, numeric arrays, Symbols, lists and dictionaries."


@dataclass(frozen=True)
class Contents:
    plan: Plan
    seed: int
    provenance: Provenance
    fitted: Fitted | None


def save(path: str | os.PathLike[str], contents: Contents, task: Offer) -> None:
    plan, fitted, packer = contents.plan, contents.fitted, Packer()

    def pack(offer: Offer, state: Any) -> Any:
        try:
            return packer.pack(state)
        except (TypeError, RecursionError) as error:
            raise offer.fault(f"learned what a model cannot hold: {error}", hint=_STORABLE) from error

    plugins = {
        offer.plugin.package: offer.plugin for offer in (task, *(stage.offer for stage in plan.stages()))
    }
    header: dict[str, Any] = {
        "format": FORMAT,
        "biasengine": importlib.metadata.version("biasengine"),
        "expression": plan.key,
        "seed": contents.seed,
        "plugins": [
            {"package": name, "version": plugin.version, "file": plugin.file.name if plugin.file else None}
            for name, plugin in sorted(plugins.items())
        ],
        "provenance": pack(task, contents.provenance),
        "fitted": None,
    }
    if fitted:
        fitted.settle()
        whole, weigher = fitted.memory.whole(), fitted.weigher
        header["fitted"] = {
            "cases": pack(task, replace(whole.cases, provenance=Provenance())),
            "rows": packer.pack(whole.rows),
            "classes": packer.pack(Classes(whole.codes, fitted.memory.labels)),
            "attributes": packer.pack(fitted.relabeller.attributes),
            "relabel": [
                pack(s.offer, state) for s, state in zip(plan.relabel, fitted.relabeller.states, strict=True)
            ],
            "weight": [pack(term.stage.offer, weigher.states[term.stage.key]) for term in plan.terms],
            "discard": [
                pack(s.offer, state) for s, state in zip(plan.discard, weigher.discard_states, strict=True)
            ],
            "learner": pack(plan.learner.offer, fitted.learner_state),
        }
    container.write(path, {**header, "objects": packer.objects}, packer.arrays)


def load(path: str | os.PathLike[str], registry: Registry, jobs: int, *, mapped: bool = True) -> Contents:
    header, arrays = container.read(path, mapped=mapped)
    try:
        _check_usable(header, registry, os.fspath(path))
        return _contents(header, Unpacker(header["objects"], arrays), registry, jobs)
    except BiasEngineError as error:
        error.file = error.file or os.fspath(path)
        raise
    except Exception as error:
        raise container.damaged(path) from error


def _check_usable(header: dict[str, Any], registry: Registry, name: str) -> None:
    if header["format"] > FORMAT:
        message = f"this model is of format {header['format']}, and this release reads up to format {FORMAT}"
        raise ModelError(message, f"Upgrade biasengine to {header['biasengine']} or later.", file=name)
    for needed in header["plugins"]:
        package, version = needed["package"], needed["version"]
        if not any(plugin.is_called(package) for plugin in registry.plugins):
            if package in registry.failures:
                hint = f"It is installed, but failed to load: {registry.failures[package]}"
            elif version:
                hint = f"Install it from its folder, or if it is published: pip install {package}=={version}"
            else:
                hint = f"Name its file: --plugin {needed['file']} (a model never runs code by itself)."
            raise ModelError(f"this model needs the plugin {package}", hint, file=name)


def _contents(header: dict[str, Any], unpacker: Unpacker, registry: Registry, jobs: int) -> Contents:
    plan, seed = compile_plan(str(header["expression"]), registry, quiet=True), int(header["seed"])
    provenance = unpacker.unpack(header["provenance"])
    task = Reader(registry, {}, provenance.options).task
    if header["fitted"] is None:
        return Contents(plan, seed, provenance, None)
    kept = {key: unpacker.unpack(packed) for key, packed in header["fitted"].items()}
    if header["format"] == 1:
        kept = from_format_1(kept, plan)
    lengths = len(kept["relabel"]), len(kept["attributes"]) - 1, len(kept["discard"]), len(kept["classes"])
    if lengths != (len(plan.relabel), len(plan.relabel), len(plan.discard), len(kept["rows"])):
        raise ValueError(lengths)
    states = {term.stage.key: state for term, state in zip(plan.terms, kept["weight"], strict=True)}
    fitted = Fitted(
        plan,
        task,
        Relabeller(plan.relabel, tuple(kept["relabel"]), kept["attributes"]),
        Weigher(plan, states, kept["discard"]),
        Memory(kept["cases"], kept["rows"], kept["classes"]),
        kept["learner"],
        seed,
        jobs,
    )
    return Contents(plan, seed, provenance, fitted)
