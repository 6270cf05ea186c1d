"""Rich display in Jupyter."""

import importlib


class Displayed:
    """Shows in a notebook as it does on the command line."""

    def _repr_html_(self) -> str:
        # Views lie in a higher layer than what they show, and only a notebook needs them.
        html: str = importlib.import_module("biasengine.report.notebook").html_of(self)
        return html
