"""Offers the task `pipeline`, which has a folder of its own."""

from biasengine.plugin import hookimpl
from biasengine_plugins.pipeline.task import Pipeline


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pipeline]
