"""The names that the written manual of release 0.1.0 shows must stay. Adding a name changes nothing here."""

import importlib
import inspect

import click
import pytest

import biasengine
from biasengine.cli.main import biasengine as commands

MODULES = {
    "biasengine": "BiasClassifier BiasRegressor Case Model Registry annotate evaluate evaluate_ratings"
    " fit_pipeline rate read_cases search search_ratings",
    "biasengine.plugin": "Batch Between CaseBase Coordinates Count Feature Format HOOK_VERSION Learner Metric"
    " MetricChoice Neighbourhood Problems Proposal Relabelled Source StoredCases Symbols Task Training"
    " VoteRule Votes Weight hookimpl needs",
    "biasengine.server": "create_app",
    "biasengine.testing": "case_bases check_bias plans",
    "biasengine_plugins.parser.task": "TreebankTask",
    "biasengine_plugins.timbl": "TimblClassifier",
    "biasengine_plugins.treebank": "Sentence Treebank Word",
}
MEMBERS = {
    "Model": "add classify explain fit load predict refit remove sample save",
    "Registry": "register",
    "Case": "class_ constituents context features text",
    "Answer": "neighbours prediction votes",
    "Answers": "predictions to_frame",
    "Evaluation": "results to_frame",
    "Result": "scores",
    "SearchResult": "best nested_score plan to_frame",
    "RatingComparison": "differences",
    "RatingSearch": "parameters",
    "BiasClassifier": "explain fit kneighbors predict predict_proba",
    "plugin.Batch": "answers applies attribute column distance kind names order origin present select source"
    " take tiebreak type values with_attributes with_features",
    "plugin.Classes": "groups weights",
    "plugin.Metric": "coordinates costs fit left_out",
    "plugin.Neighbourhood": "distance farthest label nearest relative_distance row",
    "plugin.Relabelled": "answers names rows source",
    "plugin.StoredCases": "age classes outvoted rows tiebreak weights",
}
OFFERS = {
    "relabel": "agreement ambiguity(feature,others,share) candidates(none) centering cross(first,others)"
    " first_segments(n) guess(features,pairs,passes,averaged,dropout,margin,least,keep) known_segments"
    " lexical_preference minimal_attachment parallelism r2l rates right_association"
    " shortlist(features,pairs,penalty,margin,keep) syllables(vowels) tier(segments,n,name) word_shape",
    "weight": "attention(reach) base(missing) chi_square decay(rate) first_mention(boost) focus info_gain"
    " gain_ratio(numeric,bins,timbl) recency(context) shared_variance standard_deviation(timbl) subject"
    " uniform word_start(n)",
    "discard": "diversify(ignore) drop keep memory(n) top(n) tree(confidence,least)",
    "case": "balance_groups(power) capacity(n) edited(k) forgetting(rate) frequency(power)",
    "plan": "auto wug",
    "metric": "cosine dice(timbl) discriminant(weight,penalty) dot euclidean exemplar jeffrey(least)"
    " jensen_shannon(least) learned(penalty,floor,odds,clip,margin) levenshtein(timbl) mvdm(least) numeric"
    " matrix(file,clip,otherwise) overlap percentile phonological(table) probabilities(file,compare,least)"
    " timbl_cosine timbl_euclidean",
    "vote": "exponential(decay,power,scaled) gcm(sensitivity,power) inverse linear majority"
    " timbl(each,bins,order,random)",
    "learner": "analogical(linear,exclude_nulls,exclude_given,adapt) calibrated(learner) logistic(c,numbers)"
    " dtree(least,depth,numbers) forest(trees,least,depth,numbers) ib2(bootstrap,learner,reweigh)"
    " igtree(adapt,ties,ignore,order) knn(k,metric,prefer,adapt,count,vote,decay,power,ties,exact,ignore)"
    " piecewise(k,apart,harmony,spelling,paradigms,scaling) tribl(depth,learner,order) tribl2(learner,order)",
    "task": "inflect pipeline pos ppattach pronoun relpron semclass sequence table",
    "format": "arff c45 columns conllu csv ibase jsonl text tokens tsv unimorph xlsx yaml",
}
READING = (
    "task format encoding group weight order segments language lexicon words tagger regress class names id"
    " ignore missing positions no-header decimal delimiter sheet seed jobs json plugin debug"
)
COMMANDS = {
    **dict.fromkeys(["add", "apply", "repl", "run"], READING),
    **dict.fromkeys(["data", "demo", "plan", "plugins", "remove", "timbl"], ""),
    "annotate": "model train html mirror cluster",
    "attachment": "train sites plot",
    "cases": f"{READING} to",
    "eval": f"{READING} test loo folds stratify score repeats sizes significance report predictions histogram"
    " histogram-image ratings by cluster",
    "explain": f"{READING} case all full folds",
    "fit": READING,
    "predict": f"{READING} proba top cluster",
    "rate": "by plot report",
    "search": f"{READING} strategy start budget journal objective folds stratify no-nested top significance"
    " report ratings by cluster",
    "serve": "port host token-file writable",
}
STATEMENTS = (
    "add annotate apply ask biases compare diff errors explain help history include let load plan plugin"
    " predict quit rate reload remove report save search set show sizes"
)


@pytest.mark.parametrize("module", MODULES)
def test_the_names_are_there(module):
    assert [
        name for name in MODULES[module].split() if not hasattr(importlib.import_module(module), name)
    ] == []


@pytest.mark.parametrize("path", MEMBERS)
def test_the_members_are_there(path):
    module, _, name = f"biasengine.{path}".rpartition(".")
    cls = getattr(importlib.import_module(module), name)
    fields = {field for base in cls.__mro__ for field in inspect.get_annotations(base)}
    assert set(MEMBERS[path].split()) - {*dir(cls), *fields} == set()


@pytest.mark.parametrize("kind", OFFERS)
def test_the_offers_take_their_arguments_in_the_same_places(kind):
    for call in OFFERS[kind].split():
        name, *released = call.replace("(", ",").rstrip(")").split(",")
        parameters = biasengine.Registry.installed().find(name, kind).parameters
        assert [parameter.written for parameter in parameters][: len(released)] == released, name


@pytest.mark.parametrize("name", COMMANDS)
def test_the_commands_take_their_flags(name):
    context = click.Context(commands, obj=biasengine.Registry.installed(), **commands.context_settings)
    parameters = commands.get_command(context, name).get_params(context)
    flags = {flag for parameter in parameters for flag in (*parameter.opts, *parameter.secondary_opts)}
    assert {f"--{flag}" for flag in COMMANDS[name].split()} - flags == set()


def test_the_prompt_knows_its_statements(cli):
    for word in STATEMENTS.split():
        assert word in cli("run", "-c", f"help {word}").out
