"""What a model file holds, and how a model is made from it again."""

import importlib.metadata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from biasengine.cases.casebase import Provenance
from biasengine.core.errors import BiasEngineError, ModelError
from biasengine.data.reading import Reader
from biasengine.model.fitted import Fitted
from biasengine.model.learner import FittedLearner
from biasengine.model.plugin_results import plugin_results, refuse_changed_plugins
from biasengine.model.storage import container
from biasengine.model.storage.migrations import migrate
from biasengine.model.storage.state import Packer, Unpacker
from biasengine.plan.compile import compile_plan, written_by
from biasengine.plan.plan import Plan
from biasengine.plan.relabel import Relabeller
from biasengine.plan.weigh import Weigher
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task
from biasengine.store.cases import CaseStore, Part

FORMAT = 3
_STORABLE = "State is made of numbers, text, numeric arrays, Symbols, lists and dictionaries."


@dataclass(frozen=True)
class Contents:
    """All that a model is."""

    plan: Plan
    """As it was written. That of `fitted` is the one that was chosen, if there was a choice."""
    seed: int
    provenance: Provenance
    fitted: Fitted | None
    last_number: int
    """The greatest number that a case has had as its id."""


def pack_model(contents: Contents, task: Offer) -> Iterator[Any]:
    """The bytes of a model file, a piece at a time."""
    fitted, packer = contents.fitted, Packer()
    plan = fitted.plan if fitted else contents.plan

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
        "written": contents.plan.key,
        "on_recommended": contents.plan.on_recommended,
        "last_number": contents.last_number,
        "seed": contents.seed,
        "plugins": [
            {"package": name, "version": plugin.version, "file": plugin.file.name if plugin.file else None}
            for name, plugin in sorted(plugins.items())
        ],
        "provenance": pack(task, contents.provenance),
        "tables": packer.pack([f.tables() for stage in plan.stages() for f in stage.formulas]),
        "fitted": None,
    }
    if fitted:
        fitted.compact()
        whole, weigher, learner = fitted.store.whole(), fitted.weigher, fitted.learner
        header["fitted"] = {
            "cases": pack(task, replace(whole.cases, provenance=Provenance())),
            "rows": packer.pack(whole.rows),
            "classes": packer.pack(whole.classes),
            "numbers": packer.pack(whole.numbers),
            "case_weights": packer.pack(fitted.case_weights),
            "attributes": packer.pack(fitted.relabeller.attributes),
            "relabel": [
                pack(s.offer, state) for s, state in zip(plan.relabel, fitted.relabeller.states, strict=True)
            ],
            "weight": [pack(term.stage.offer, weigher.states[term.stage.key]) for term in plan.terms],
            "discard": [
                pack(s.offer, state) for s, state in zip(plan.discard, weigher.discard_states, strict=True)
            ],
            "learner": pack(
                plan.learner.offer, [learner.state, learner.labels, learner.places, learner.has_copies]
            ),
            "answer_stages": [
                [stage.offer.qualified, pack(stage.offer, state)]
                for stage, state in zip(plan.answer_stages, fitted.answer_states, strict=True)
            ],
            "plugin_results": packer.pack(plugin_results(fitted, task)),
        }
    return container.pieces({**header, "objects": packer.objects}, packer.arrays)


def unpack_model(
    data: memoryview, name: str, registry: Registry, jobs: int, *, to_refit: bool = False
) -> tuple[Contents, int]:
    """The model that the bytes of a file start with, and its size. `name` is what errors call it.

    Unless it is opened `to_refit`, its plugins must compute what they did when it was saved.
    """
    header, arrays, size = container.parse(data, name)
    try:
        _check_usable(header, registry, name)
        unpacker = Unpacker(header["objects"], arrays)
        fitted = {key: unpacker.unpack(packed) for key, packed in (header["fitted"] or {}).items()}
        model = {**header, "fitted": fitted, "provenance": unpacker.unpack(header["provenance"])}
        model["tables"] = unpacker.unpack(header.get("tables", []))
        contents = _contents(model := migrate(model), registry, jobs)
        if contents.fitted and not to_refit:
            task = Reader(registry, {}, contents.provenance.options).task_offer
            refuse_changed_plugins(contents.fitted, task, model["fitted"].get("plugin_results"), name)
        return contents, size
    except BiasEngineError as error:
        error.file = error.file or name
        raise
    except Exception as error:
        raise container.damaged(name) from error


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


def _contents(model: dict[str, Any], registry: Registry, jobs: int) -> Contents:
    # A stored name that is not qualified means what it did: the offer of a plugin that the model uses, or
    # else a built-in. Plugins that only name plans are not recorded, so any of them may be meant.
    used = {needed["package"] for needed in model["plugins"]}
    used |= {offer.plugin.package for offer in registry.offers("plan") if not offer.is_definition}
    authors = sorted(used, key=lambda package: (package == "biasengine", package))
    plan = written = compile_plan(str(model["expression"]), registry, quiet=True)
    if model["written"] != model["expression"]:
        written = compile_plan(written_by(authors, model["written"], registry), registry, quiet=True)
    if on_recommended := model.get("on_recommended"):
        written = replace(written, on_recommended=written_by(authors, on_recommended, registry))
    tables = {key: table for own in model["tables"] for key, table in own.items()}
    for stage in (*plan.stages(), *written.stages()):
        for formula in stage.formulas:
            formula.use_tables(tables)
    task, seed = Reader(registry, {}, model["provenance"].options).task, int(model["seed"])
    fitted = _fitted(model["fitted"], plan, task, seed, jobs) if model["fitted"] else None
    return Contents(written, seed, model["provenance"], fitted, int(model["last_number"]))


def _fitted(kept: dict[str, Any], plan: Plan, task: Task, seed: int, jobs: int) -> Fitted:
    counterparts = {
        "relabel": plan.relabel,
        "attributes": (None, *plan.relabel),
        "discard": plan.discard,
        "classes": kept["rows"],
        "numbers": kept["cases"],
    }
    if any(len(kept[key]) != len(other) for key, other in counterparts.items()):
        raise ValueError("the parts differ in length")
    states = {term.stage.key: state for term, state in zip(plan.terms, kept["weight"], strict=True)}
    learned = dict(kept.get("answer_stages", ()))
    return Fitted(
        plan,
        task,
        Relabeller(plan.relabel, tuple(kept["relabel"]), kept["attributes"]),
        Weigher(plan, states, kept["discard"]),
        CaseStore(Part(kept["cases"], kept["numbers"], kept["rows"], kept["classes"])),
        kept["case_weights"],
        seed,
        jobs,
        FittedLearner(plan.learner, *kept["learner"]),
        answer_states=[learned.get(stage.offer.qualified) for stage in plan.answer_stages],
    )
