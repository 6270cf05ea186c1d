"""`biasengine explore`."""

import importlib.resources
import secrets
import threading
import webbrowser
from collections.abc import Mapping
from typing import Annotated

from biasengine.cli.serve import listening
from biasengine.core.errors import InputError, import_extra, notice
from biasengine.data.declared import Option
from biasengine.data.settings import Settings
from biasengine.evaluation.options import EvalOptions
from biasengine.explorer.exploration import Exploration
from biasengine.explorer.worker import Worker
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.session import Session
from biasengine.operations.workspace import Request, Workspace
from biasengine.plugin.biases import Between

_DEMOS = {
    "English past tenses": ("cli/verbs.tsv", {"task": "inflect"}, "r2l | recency | memory(5)"),
    'The paper\'s clauses with "who"': ("cli/demo.yaml", {}, "r2l | recency + subject*2 | memory(5)"),
    "A table of datives": ("examples/datives.csv", {"group": "verb"}, "gain_ratio -> knn(k=5)"),
}
"""For each: its package and file, the options for reading that, and the plan to start from."""
_ABOUT_DEMOS = "These cases are model-written: they illustrate, and are no evidence."


@operation("explore [DATA]... [-e EXPR]...")
def explore(
    work: Workspace,
    request: Request,
    options: EvalOptions,
    *,
    port: Annotated[int, Between(0, 65535), Option("The port; 0 takes a free one.")] = 0,
    browser: Annotated[bool, Option("Open the page in the browser.")] = True,
) -> Outputs:
    """Change a plan in the browser, and watch its score, its neighbours and its errors follow.

    DATA may be a model. Without DATA, there are three sets to try. Of several plans, all but the last are
    pinned.
    """
    uvicorn, _ = import_extra("uvicorn", "explorer"), import_extra("starlette", "explorer")
    from biasengine.explorer.app import create_app

    plans = [f'"{plan.label}"={plan.text}' if plan.label else plan.text for plan in request.plans]
    if work.data:
        explorations = {", ".join(work.data): Exploration(work, work.data, options, plans)}
    elif plans or work.options:
        raise InputError("plans and options for reading need DATA", "Name the cases, or leave those out.")
    else:
        explorations = {title: _demo(work, options, *demo) for title, demo in _DEMOS.items()}
    worker, token = Worker(), secrets.token_urlsafe(24)
    config = uvicorn.Config(create_app(explorations, worker, token), log_level="warning", proxy_headers=False)
    with listening("127.0.0.1", port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"
        threading.Thread(target=uvicorn.Server(config).run, args=[[listener]], daemon=True).start()
        yield Output([address], {"url": address})
        notice("open that address; stop with Ctrl-C")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        worker.work()


def _demo(
    work: Workspace, options: EvalOptions, place: str, reading: Mapping[str, str], plan: str
) -> Exploration:
    package, file = place.split("/")
    path = importlib.resources.files(f"biasengine.{package}") / file
    session = Session(work.registry, {**work.run, **reading}, settings=Settings())
    exploration = Exploration(session, [str(path)], options, [plan])
    exploration.notices[:] = [_ABOUT_DEMOS]
    return exploration
