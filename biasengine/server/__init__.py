"""A model behind HTTP. It needs the extra `server`."""

from biasengine.core.errors import import_extra

import_extra("starlette", "server")

from biasengine.server.app import create_app  # noqa: E402

__all__ = ["create_app"]
