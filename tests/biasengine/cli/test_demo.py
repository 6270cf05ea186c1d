import json


def test_the_demo_fits_a_terminal_and_explains_a_verb_and_the_papers_sentence(cli):
    done = cli("demo", "--jobs", 1)
    assert max(map(len, done.out.split("\n"))) <= 100
    assert all(text in done.out for text in ("spling", "cling → clung", "hardliners", "data get ewt"))
    assert not done.err


def test_the_biases_gain_significantly_on_the_verbs_that_the_demo_can_write(cli):
    found = json.loads(cli("demo", "--json", "--jobs", 1).out)
    first, *_, last = found["results"]
    assert (first["expression"], last["expression"]) == ("base", "r2l | recency | memory(5)")
    assert last["accuracy"] - first["accuracy"] >= 0.05
    assert last["p"] < 0.05
    assert {"note", "explanation", "baselines"} <= found.keys()
    assert len(set(cli("demo", "--cases").out.splitlines()[1:])) == found["cases"] >= 600


def test_demo_relpron_has_the_papers_whole_ladder(cli):
    found = json.loads(cli("demo", "relpron", "--json", "--jobs", 1).out)
    assert [len(found["results"]), found["results"][0]["expression"]] == [9, 'drop("last-*")']
    assert "model-labelled" in found["note"]
