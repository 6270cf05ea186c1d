"""A hook for MkDocs, which makes the README the site's first page, and quotes the titles of fences."""

import re
from pathlib import Path

from mkdocs.structure.files import File

README = Path(__file__).parent.parent / "README.md"


def on_files(files, config):
    files.append(
        File.generated(config, "index.md", content=README.read_text("utf-8").replace("](docs/", "]("))
    )
    return files


def on_page_markdown(markdown, **_):
    markdown = re.sub(r"^(```\w+ title=)(\S+)$", r'\1"\2"', markdown, flags=re.MULTILINE)
    return markdown.replace("](../README.md", "](index.md")
