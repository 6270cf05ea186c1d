"""Formulas by themselves: their values against a plain reference, their printing, and their errors."""

import math
import random
import re
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasengine import BiasEngineError, ExpressionError, Registry
from biasengine.language.parse import parse_formula
from biasengine.language.print import show
from biasengine.plan.compile import compile_plan
from biasengine.plugin import Batch
from biasengine.plugin.functions import read_formula

NUMBERS, WORDS = ["0", "1", "2", "2.0", "-3", "0.5", None], ["ox", "Oxen", "a&b", "2", "2.0", None]
generators = st.integers(0, 2**32).map(random.Random)


def formula(text):
    return read_formula(text, Registry.installed())


def table(rng, rows):
    columns = {"a": NUMBERS, "b-1": NUMBERS, "in": WORDS, "left word": WORDS}
    return [{name: rng.choice(values) for name, values in columns.items()} for _ in range(rows)]


def batch(rows):
    return Batch.from_columns({name: [row[name] for row in rows] for name in rows[0]})


def strict(function):
    """`function` of numbers, giving None for None and for whatever is not finite."""

    def lifted(*given):
        try:
            result = None if None in given else function(*map(float, given))
        except (ValueError, ZeroDivisionError, OverflowError):
            return None
        return result if result is not None and math.isfinite(result) else None

    return lifted


def compared(test, read):
    return lambda x, y: x is not None and y is not None and test(read(x), read(y))


def number_or_word(text):
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", str(text)) else text


# For each kind of result: how a formula is written, the kinds of its parts, and what it means for one row.
RULES = {
    "number": [
        ("({} + {})", "nn", strict(lambda x, y: x + y)),
        ("({} - {})", "nn", strict(lambda x, y: x - y)),
        ("({} * {})", "nn", strict(lambda x, y: x * y)),
        ("({} / {})", "nn", strict(lambda x, y: x / y)),
        ("(-{})", "n", strict(lambda x: -x)),
        ("sqrt({})", "n", strict(math.sqrt)),
        ("abs({})", "n", strict(abs)),
        ("round({})", "n", strict(round)),
        ("min({}, {})", "nn", strict(min)),
        ("max({}, {})", "nn", strict(max)),
        ("length({})", "w", lambda x: x and len(x)),
        ('occurrences({}, "[oe2]|0$")', "w", lambda x: x and len(re.findall("[oe2]|0$", x))),
        ("if({}, {}, {})", "tnn", lambda c, x, y: x if c else y),
        ("if({}, {}, nil)", "tn", lambda c, x: x if c else None),
        ("({} + {})", "tn", strict(lambda x, y: x + y)),
    ],
    "truth": [
        ("({} < {})", "nn", compared(lambda x, y: x < y, float)),
        ("({} >= {})", "nn", compared(lambda x, y: x >= y, float)),
        ("({} != {})", "nn", compared(lambda x, y: x != y, float)),
        ("({} == {})", "wn", compared(lambda x, y: x == y, number_or_word)),
        ("({} == {})", "ww", compared(lambda x, y: x == y, str)),
        ("({} != {})", "ww", compared(lambda x, y: x != y, str)),
        ('({} in ["ox", 2])', "w", lambda x: x in ("ox", "2", "2.0")),
        ("({} and {})", "tt", lambda x, y: x and y),
        ("({} or {})", "tt", lambda x, y: x or y),
        ("not({})", "t", lambda x: not x),
        ("missing({})", "n", lambda x: x is None),
        ('matches({}, "^o|n$")', "w", lambda x: bool(x and re.search("^o|n$", x))),
    ],
    "word": [
        ("lower({})", "w", lambda x: x and x.lower()),
        ("first({}, 3)", "w", lambda x: x and x[:3]),
        ('extract({}, "(.)x")', "w", lambda x: x and next(iter(re.findall("(.)x", x)), None)),
        ('extract({}, "[a-z]+")', "w", lambda x: x and next(iter(re.findall("[a-z]+", x)), None)),
        ("last({}, 1)", "w", lambda x: x and x[-1:]),
        (
            "bin({}, [0, 2])",
            "n",
            lambda x: None if x is None else "<=0" if x <= 0 else ">2" if x > 2 else "0..2",
        ),
        ("if({}, {}, {})", "tww", lambda c, x, y: x if c else y),
    ],
}
LEAVES = {
    "number": [
        ("(a * 1)", lambda row: strict(float)(row["a"])),
        ("(0 + b-1)", lambda row: strict(float)(row["b-1"])),
        ("2", lambda row: 2.0),
        ("(-0.5)", lambda row: -0.5),
    ],
    "truth": [("true", lambda row: True), ("missing(in)", lambda row: row["in"] is None)],
    "word": [
        ("in", lambda row: row["in"]),
        ("`left word`", lambda row: row["left word"]),
        ('"ox"', lambda row: "ox"),
    ],
}
KINDS = {kind[0]: kind for kind in RULES}


def drawn(rng, kind, depth):
    """A formula's text, and a function that gives its value for one row."""
    if not depth or rng.random() < 0.1:
        return rng.choice(LEAVES[kind])
    pattern, kinds, meaning = rng.choice(RULES[kind])
    texts, parts = zip(*(drawn(rng, KINDS[own], depth - 1) for own in kinds), strict=True)
    return pattern.format(*texts), lambda row: meaning(*(part(row) for part in parts))


def values(computed, kind):
    if kind == "number":
        return [None if math.isnan(number) else number for number in computed.numbers().tolist()]
    return computed.truths().tolist() if kind == "truth" else [text or None for text in computed.texts()]


@settings(max_examples=150)
@given(generators, st.sampled_from(list(RULES)))
def test_a_formula_equals_a_plain_reference_row_by_row(rng, kind):
    (text, reference), rows = drawn(rng, kind, 4), table(rng, 8)
    printed = formula(str(formula(text)))
    assert printed == formula(text) == formula(printed.key)
    assert values(printed.evaluate(batch(rows)), kind) == list(map(reference, rows)), text
    assert values(printed.evaluate(batch(rows[:1])), kind) == [reference(rows[0])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2**2", "-4"),
        ("(-2)**2", "4"),
        ("2**-1", "0.5"),
        ("2**3**2", "512"),
        ("nil**0", ""),
        ("8 - 2 - 1", "5"),
        ("8-2 + 1", "7"),
        ("8 / 2*2", "8"),
        ("1 + 2*3 == 7", "true"),
        ("true or true and false", "true"),
        ("log(exp(2))", "2"),
        ("log(0)", ""),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("round(2.567, 1)", "2.6"),
        ("nil != 1", "false"),
        ('"2.0" == "2"', "false"),
        ('"2.0" == 2', "true"),
        ('"TRUE" == true', "true"),
        ('join("a&", "b") == join("a", "&b")', "false"),
        ('join(nil, nil, "c")', "&&c"),
        ("join(nil, nil)", ""),
        ('if(true, 1, "x" + 1)', "1"),
        ('false and "x" > 1', "false"),
    ],
)
def test_the_values_of_constants(text, expected):
    assert formula(text).evaluate(Batch.from_columns({"x": ["1"]})).texts().tolist() == [expected]


@given(generators)
def test_functions_learn_from_the_training_cases_as_from_copies(rng):
    rows, problems = [*table(rng, 9), dict.fromkeys(["a", "b-1", "in", "left word"], "7")], table(rng, 5)
    weights = [rng.randint(1, 3) for _ in rows]
    known = [row["a"] for row, weight in zip(rows, weights, strict=True) if row["a"] for _ in range(weight)]
    numbers = list(map(float, known))
    mean, deviation = statistics.fmean(numbers), statistics.pstdev(numbers) or 1
    references = {
        "mean(a)": lambda _: mean,
        "median(a)": lambda _: statistics.median(numbers),
        "zscore(a)": strict(lambda x: (x - mean) / deviation),
        "count(a)": lambda x: x and known.count(x),
    }
    for text, reference in references.items():
        state = formula(text).fit(batch(rows), weights=np.array(weights, float))
        found = values(formula(text).evaluate(batch(problems), state=state), "number")
        assert found == pytest.approx([reference(row["a"]) for row in problems])


@given(generators, st.sampled_from(["mean", "median", "zscore"]))
def test_each_group_is_learned_by_itself_and_a_new_one_from_all(rng, function):
    rows, problems = table(rng, 9), table(rng, 5)
    grouped, plain = formula(f"{function}(a, in)"), formula(f"{function}(a)")
    found = values(grouped.evaluate(batch(problems), state=grouped.fit(batch(rows))), "number")
    for problem, number in zip(problems, found, strict=True):
        own = [row for row in rows if row["a"] and row["in"] and row["in"] == problem["in"]]
        assert values(plain.evaluate(batch([problem]), state=plain.fit(batch(own or rows))), "number") == [
            number
        ]


PIECES = [
    *[
        "(",
        ")",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ",",
        "=",
        "==",
        "<",
        "in",
        "and",
        "or",
        "+",
        "-",
        "*",
        "/",
        "**",
        "|",
        "->",
        "?",
        "..",
        "@value",
        "@",
        "`",
        '"',
        "a",
        "a-1",
        "`x#y`",
        "'a'",
        "1",
        "-1",
        ".5",
    ],
    *("nil", "log(", "if(", "bin(", "when(", "derive(x =", "weigh(", "recency", "drop(a)", "\n", "#", "\x1b"),
]


@settings(max_examples=400)
@given(generators)
def test_damaged_formulas_give_a_result_or_a_plain_error(rng):
    words = re.findall(r"[\w.-]+|`.*?`|\S", drawn(rng, rng.choice(list(RULES)), 2)[0])
    for _ in range(rng.randint(1, 2)):
        place = rng.randrange(len(words))
        words[place : place + rng.randint(0, 1)] = [rng.choice(PIECES)]
    text = " ".join(words)
    try:
        tree = parse_formula(text)
        assert "->" in text or parse_formula(show(tree)) == tree  # `-> x` is printed as `base -> x`
        plan = compile_plan(f"derive(x = {text}\n)", quiet=True)
        assert compile_plan(str(plan), quiet=True) == plan
        formula(text).evaluate(batch(table(rng, 3))).texts()
    except BiasEngineError as error:
        assert "\x1b" not in str(error) and "failed:" not in str(error)


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ("1 < a < 2", "<", "do not chain"),
        ("a not in [1]", "not", "not(x in"),
        ("a & b", "&", "`and`"),
        ("a in b", "b", "a list must follow"),
        ("a | b", "a | b", "`or`"),
        ("lgo(a)", "lgo(a)", "`log`"),
        ("if(a, 1)", "if(a, 1)", "if(condition, value, otherwise)"),
        ("if(a = 1, 1, 2)", "a = 1", "`==`"),
        ("first(a, 0)", "0", "from 1 up"),
        ("bin(a, [2, 1])", "bin(a, [2, 1])", "must rise"),
        ("1 + in", "in", "`ox`, which is no number"),
        ("in or true", "in", "neither true nor false"),
        ("@value-1", "@value-1", "value - 1"),
        ('matches(in, "(")', 'matches(in, "(")', "no regular expression"),
        ('matches(in, "(a{999}){999}")', 'matches(in, "(a{999}){999}")', "limit of 100,000"),
        ('occurrences(long, "(a|aa)+$")', 'occurrences(long, "(a|aa)+$")', "takes too long"),
        ("ifelse(a, 1, 2)", "ifelse(a, 1, 2)", "Write it as: if(condition"),
        ('matches(long, "^(a|aa)+$")', 'matches(long, "^(a|aa)+$")', "takes too long"),
    ],
)
def test_an_error_points_at_its_place(text, marked, said):
    with pytest.raises(BiasEngineError) as raised:
        formula(text).evaluate(Batch.from_columns({"a": ["1"], "in": ["ox"], "long": ["a" * 70 + "b"]}))
    span = raised.value.span
    assert (span.text[span.start : span.end], said in str(raised.value)) == (marked, True)


@pytest.mark.parametrize("link", ["- ", "a - ", "a**", "a + a - ", "a*a / "])
@pytest.mark.parametrize("times", [102, 2000])
def test_a_formula_that_is_too_deep_is_refused(link, times):
    with pytest.raises(ExpressionError, match="limit of 100"):
        compile_plan(f"weigh({link * times}a)")


def test_a_long_sum_is_not_deep():
    assert formula(" + ".join(["a"] * 3000)).evaluate(Batch.from_columns({"a": ["2"]})).numbers() == [6000]
