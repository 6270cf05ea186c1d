"""Telling a stored model from any other file."""

import os
from pathlib import Path

MAGIC = b"biasengine model\n"
"""The first bytes of every model file."""


def is_model(path: str) -> bool:
    if not Path(path).is_file() or not os.access(path, os.R_OK):
        return False
    with Path(path).open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC
