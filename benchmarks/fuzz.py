"""Coverage-guided fuzzing: every input must give a result or one of biasengine's own errors.

usage: fuzz.py expression|script|model|readers [SECONDS [FOLDER]]     (needs: pip install atheris)
FOLDER keeps the inputs that reached new code, and any that failed.
"""

import contextlib
import hashlib
import io
import logging
import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["biasengine", "biasengine_plugins"], enable_loader_override=False):
    from biasengine import BiasEngineError, Case, CaseBase, Model, Registry
    from biasengine.core.model_files import MAGIC
    from biasengine.language import spaces
    from biasengine.language.lines import logical_lines
    from biasengine.language.parse import parse
    from biasengine.operations.session import Session
    from biasengine.plan.compile import compile_plan
    from biasengine.plugin import Expected, Source
    from biasengine.script.checking import check_script
    from biasengine.script.syntax import parse_statement
    from biasengine_plugins.formats import _yaml  # noqa: F401 (or it would not be instrumented)

    REGISTRY = Registry.installed()
    BINARY = "xlsx", "ibase"  # timbl_fuzz.py has the second
    FORMATS = [offer.target() for offer in REGISTRY.offers("format") if offer.name not in BINARY]

EXPRESSIONS = [
    "r2l | recency + subject*2 | memory(5)",
    'gain_ratio + 0.5*focus(word, "prev*") | tree -> knn(k=10, prefer=word)',
    "gain_ratio -> knn(k=5, metric=[mvdm, numeric(age)])",
    "{recency, r2l, subject*{2,5}?, uniform | memory({5..9})} # comment",
    "(base(missing=1e-3) + biasengine.uniform)*2 | keep('left word', größe, do-pp1)",
    'derive(gap = log(a) - `b c`**-2, size = bin(pp1@length / 2, [2, 5])) | stored(not(@age in [1, "x"]))',
    'when(x >= 1 and y != "p" or nil, recency*weigh(if(missing(@value), {1, 2}, -@rank)), drop("*"))',
    'derive(v = extract(w, "(a)"), n = occurrences(w, "a+")) -> choice(gcm, bias=if(@upos == "X", 2, 1))',
    'recode(matches(@value, "^a+"), w) -> knn(metric=cost(@value == @stored, w), vote=similarity(@relative))',
]
STATEMENTS = [
    'load "a.csv" "ewt:train" task=relpron words="who" names=[a, b]\nlet near = r2l |\n  recency',
    'compare base, (near\n| memory(5))\nerrors near\nexplain 12 near\ndiff base, near\nsave near "m"',
    'set seed=1\nshow\nplan r2l\napply 3 r2l\nbiases\nsearch {r2l, base}\npredict "a.csv"\nask "who"',
    "let f(n = 5) = memory(n + 1)\nfor k in a, {1..3} {\n assert auc(f(k)) > 0.5\n}\nask 3 with s=human",
    'load "{k}.csv" where=a > 1\ncompare base by=a\nreport "a.csv" all=true',
    'plugin "p.py"\nreload\ninclude "s"\nhistory\nhelp r2l\nquit # done',
]
PARSED = [
    Case(constituents={"s": "human", "do": {"value": "name", "word": 3}}, class_=["do", "s"], id="a"),
    Case(constituents={"s": "entity"}, context={"prev1": "comma"}, class_="none", text="so who"),
]
PLAIN = [Case(features={"w": w, "n": n}, class_=c) for w, n, c in ("a1x", "b2y", "?3x", ",4y")]
SENTENCE = "# newdoc\n1-2\tI'm" + "\t_" * 8 + "\n1\tI\tI\tPRON\t_\tNumber=Sing\t0\troot\t_\t_\n\n"
JSON_TOKEN = re.compile(rb'"[^"]*"|-?[0-9.]+|true|false|null')
ODD_TOKENS = [b"-1", b"0", b"1e400", b"NaN", b"99999999999", b"null", b"[]", b"{}", b'""', b'"\\u001b"']


def expression(data):
    tree = parse(data.decode("utf-8", "replace"))
    if spaces.first_choice(tree):
        if (grid := spaces.Grid(tree)).size > 50:
            return
        tree = grid.tree(grid.size - 1)
    plan = compile_plan(tree, REGISTRY)
    try:
        again = compile_plan(str(plan), REGISTRY)
    except BiasEngineError as error:
        raise AssertionError(f"the printed plan does not parse: {plan}") from error
    assert again == plan, f"the printed plan is another: {plan}"


def script(data):
    lines = [*Source("script", text=data.decode("utf-8", "replace")).lines()]
    for span in logical_lines(lines, "script"):
        with clean_errors():
            parse_statement(span)
    if not re.search("plugin|include", "".join(lines)):  # a check would open their files
        check_script(Session(REGISTRY, {}), lines, "script", {})


def model(data):
    """The input is a header, a NUL and the arrays. It gets a true checksum, or it would stop at the door."""
    header, _, arrays = data.partition(b"\0")
    body = MAGIC + len(header).to_bytes(8, "little") + header
    body += bytes(-len(body) % 64) + arrays
    (FOLDER / "model").write_bytes(body + hashlib.sha256(body).digest())
    Model.load(FOLDER / "model")


def mutate_model(data, longest, seed):
    """Nearly every change of a byte breaks the JSON, so most changes put one token in another's place."""
    chance, tokens = random.Random(seed), list(JSON_TOKEN.finditer(data.partition(b"\0")[0]))
    if not tokens or chance.random() < 0.2:
        return atheris.Mutate(data, longest)
    old, new = chance.choice(tokens), chance.choice([chance.choice(tokens)[0], chance.choice(ODD_TOKENS)])
    return (data[: old.start()] + new + data[old.end() :])[:longest]


DIALECTS = [
    '[{"w": "a", "class": "x"},\n {"w": "b", "_row": "r"}]',
    '{"constituents": [{"s": "a"}, ["v", "b"], {"name": "do", "value": "c"}], "class": "s", "weight": 2}',
    '"w" "n" "class"\n"1" "a \\"b" 1.125 "x"\n"2" "c" 1,5 "y"\n',
    "@attribute w {a,'b c'}\n@attribute n real\n@attribute class string\n@data\n{1 2,2 x},{5}\na\t1 y % z\n",
    "# global.columns = FORM HEAD X:Y\na\t0\t*\n\n",
]


def readers(data):
    """The first byte chooses the format, and the second what is expected."""
    if len(data) < 2:
        return
    expected = [Expected(), Expected(False), Expected(False, ("w", "n"), "class")][data[1] % 3]
    source = Source("data", text=data[2:].decode("utf-8", "replace"))
    for part in FORMATS[data[0] % len(FORMATS)].read(source, expected):
        if hasattr(part, "cases"):
            part.render({"prediction": ["x"] * len(part.cases)}).encode()


def seeds(target):
    if target is model:
        for plan, cases in [(EXPRESSIONS[0], PARSED), (EXPRESSIONS[2].replace("age", "n"), PLAIN)]:
            Model(plan).fit(cases).save(FOLDER / "model")
            body = (FOLDER / "model").read_bytes()[:-32]
            start = len(MAGIC) + 8
            end = start + int.from_bytes(body[start - 8 : start], "little")
            yield body[start:end] + b"\0" + body[end + -end % 64 :]
    elif target is readers:
        for number, form in enumerate(FORMATS):
            texts = [SENTENCE, "Title\n\nw;n;class\n'a';1,5;x\n", '{"w": 1.5, "class": null}', *DIALECTS]
            for cases in (PARSED, PLAIN) if form.holds == "cases" and form.name != "unimorph" else ():
                form.write(CaseBase.of(cases), file := io.BytesIO())
                texts.append(file.getvalue().decode())
            yield from (bytes([number, 1]) + text.encode() for text in texts)
    else:
        yield from map(str.encode, EXPRESSIONS + STATEMENTS * (target is script))


@contextlib.contextmanager
def clean_errors():
    try:
        yield
    except BiasEngineError as error:
        assert "\x1b" not in str(error), "a message holds a terminal escape"


def attempt(data):
    with clean_errors():
        TARGET(data)


if __name__ == "__main__":
    logging.disable()
    TARGET = {target.__name__: target for target in (expression, script, model, readers)}[sys.argv[1]]
    seconds = sys.argv[2] if len(sys.argv) > 2 else "600"
    FOLDER = Path(sys.argv[3] if len(sys.argv) > 3 else tempfile.mkdtemp(prefix="fuzz-"))
    (FOLDER / "inputs").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(TARGET)):
        (FOLDER / "inputs" / f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={FOLDER}/", "-timeout=60", "-rss_limit_mb=1024"]
    atheris.Setup(
        [sys.argv[0], *flags, str(FOLDER / "inputs")],
        attempt,
        custom_mutator=mutate_model if TARGET is model else None,
    )
    atheris.Fuzz()
