"""The explorer's routes. All lie under the token, and each but the page's files takes and gives JSON."""

import hmac
import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from biasengine.evaluation.results import Evaluation, Result
from biasengine.explorer import case, editing
from biasengine.explorer.answers import AnswerTable
from biasengine.explorer.exploration import Exploration
from biasengine.explorer.scores import score_view
from biasengine.explorer.worker import Job, Worker
from biasengine.language.lexer import GRAMMAR
from biasengine.report.files.export import write_report
from biasengine.report.terminal import json_text
from biasengine.server import guards

_SECONDS_WAITED = 0.25
"""How long a request waits for its job, before it says how far that has come."""
_FILES = {file.name: file for file in Path(__file__).with_name("page").iterdir()} | {
    "grammar.json": Path(str(GRAMMAR))
}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".json": guards.JSON}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:;"
    " frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
Asked = Mapping[str, Any]
"""What a page sends: its `tab`, its `data`, its `plan`, and whatever else the route needs."""


@dataclass
class _Shown:
    """What a tab was given last: the answers, their result, and that of the plan before."""

    answers: AnswerTable | None = None
    last_of_all: Result | None = None
    before: Result | None = None


class _Routes:
    """Each public method is a route, and runs in a thread of its own. Long work goes to the `worker`."""

    def __init__(self, explorations: Mapping[str, Exploration], worker: Worker) -> None:
        self._explorations, self._worker = explorations, worker
        self._shown: dict[tuple[str, str], _Shown] = {}

    def start(self, exploration: Exploration, asked: Asked) -> object:
        cases = exploration.loaded.scored
        return {
            "data": asked["data"],
            "choices": [*self._explorations],
            "cases": 0 if exploration.judged_by_people else len(cases),
            "columns": exploration.columns,
            "by": exploration.options.by,
            "plan": exploration.first_plan,
            "pinned": exploration.first_pinned,
            "biases": editing.suitable(exploration),
            "notices": exploration.notices,
            **case.fields(exploration),
        }

    def check(self, exploration: Exploration, asked: Asked) -> object:
        return editing.checked(exploration, asked["plan"])

    def complete(self, exploration: Exploration, asked: Asked) -> object:
        return {"options": editing.completions(exploration, asked["before"])}

    def add(self, exploration: Exploration, asked: Asked) -> object:
        return {"plan": editing.with_stage(exploration, asked["plan"], asked["call"], asked["kind"])}

    def score(self, exploration: Exploration, asked: Asked) -> object:
        def steps() -> Iterator[object]:
            shown = self._shown_in(asked)
            for scored in exploration.scores([*asked["pinned"], asked["plan"]], asked["by"]):
                before, is_evaluation = None, isinstance(scored.result, Evaluation)
                if is_evaluation and scored.sample is None:
                    if shown.last_of_all and shown.last_of_all.plan != scored.result.results[-1].plan:
                        shown.before = shown.last_of_all
                    before, shown.last_of_all = shown.before, scored.result.results[-1]
                shown.answers = AnswerTable(scored, before) if is_evaluation else None
                yield score_view(exploration, scored, before)

        return self._progress("score", asked, steps())

    def answers(self, exploration: Exploration, asked: Asked) -> object:
        table = self._shown_in(asked).answers
        return table.page(asked) if table else {}

    def case(self, exploration: Exploration, asked: Asked) -> object:
        return self._progress("case", asked, _later(case.case_views, exploration, asked["plan"], asked))

    def script(self, exploration: Exploration, asked: Asked) -> object:
        return exploration.script([*asked["pinned"], asked["plan"]], asked["by"], asked["number"]).encode()

    def report(self, exploration: Exploration, asked: Asked) -> object:
        def written() -> bytes:
            *_, scored = exploration.scores([*asked["pinned"], asked["plan"]], asked["by"])
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "report.md" if exploration.judged_by_people else "report.html")
                write_report(scored.result, str(path))
                return path.read_bytes()

        return self._progress("file", asked, _later(written))

    def model(self, exploration: Exploration, asked: Asked) -> object:
        plan = exploration.compile(asked["plan"])
        return self._progress("file", asked, _later(lambda: exploration.loaded.model(plan).to_bytes()))

    def _shown_in(self, asked: Asked) -> _Shown:
        return self._shown.setdefault((asked["tab"], asked["data"]), _Shown())

    def _progress(self, kind: str, asked: Asked, steps: Iterator[object]) -> object:
        """How far the tab's job of this `kind` has come; or the file that it has made."""
        job = self._worker.ask((asked["tab"], kind), Job(asked, steps, short=kind == "case"))
        done = job.finished.wait(_SECONDS_WAITED)
        if job.error:
            raise job.error
        if isinstance(job.result, bytes):
            return job.result
        return {
            "done": done,
            "doing": job.doing,
            "share": job.share_done,
            "view": job.result,
            "notices": job.notices,
        }


def _later(function: Callable[..., object], *arguments: object) -> Iterator[object]:
    """A call as a job's one step."""
    yield function(*arguments)


def create_app(explorations: Mapping[str, Exploration], worker: Worker, token: str) -> Starlette:
    """The page and its routes, under `/TOKEN/`."""
    routes = _Routes(explorations, worker)

    def answer(name: str, body: str) -> Response:
        asked = json.loads(body)
        asked["data"] = asked["data"] if asked.get("data") in explorations else next(iter(explorations))
        try:
            found = getattr(routes, name)(explorations[asked["data"]], asked)
        except Exception as error:
            found = {"done": True, "error": editing.mistake(error, asked.get("plan"))}
        if isinstance(found, bytes):
            return Response(found, media_type="application/octet-stream")
        return Response(json_text(found), media_type=guards.JSON)

    async def respond(request: Request) -> Response:
        host, name = request.headers.get("host", ""), request.path_params.get("name", "index.html")
        if guards.host_in(host) not in guards.OWN_NAMES:
            raise HTTPException(400, "The explorer answers only to 127.0.0.1 and localhost.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            raise HTTPException(403, "The explorer takes no requests from other pages.")
        if not hmac.compare_digest(request.path_params.get("token", "").encode(), token.encode()):
            raise HTTPException(403, "Open the whole address that `biasengine explore` printed.")
        if request.method != "POST" and name in _FILES:
            return FileResponse(_FILES[name], headers=_HEADERS, media_type=_TYPES[_FILES[name].suffix])
        if request.method != "POST" or name.startswith("_") or not hasattr(routes, name):
            raise HTTPException(404)
        return await run_in_threadpool(answer, name, (await guards.read_body(request, [guards.JSON]))[1])

    paths = "/", "/{token}/", "/{token}/{name}"
    return Starlette(routes=[Route(path, respond, methods=["GET", "POST"]) for path in paths])
