"""The former home of `tag`."""

from biasengine_plugins.tagging.tagger import tag

__all__ = ["tag"]
