import re

from biasengine import Registry
from biasengine.plugin.hooks import HOOK_OF
from biasengine.report.offers import area_of

SIGNS = """
from biasengine.plugin import Proposal, hookimpl

biasengine_area = "sign language"

def handshape(cases):
    "Favour the hand."
    return Proposal(1)

@hookimpl
def biasengine_weight_biases():
    return [handshape]
"""


def test_built_in_offers_have_their_areas():
    areas = {offer.name: area_of(offer) for offer in Registry.installed().offers(*HOOK_OF)}
    assert {areas[name] for name in ("r2l", "gain_ratio", "knn", "table", "csv")} == {""}
    assert {areas[name] for name in ("centering", "pos", "pronoun", "pipeline", "attachment")} == {"text"}
    assert {areas[name] for name in ("igtree", "dot", "timbl", "ibase")} == {"TiMBL"}
    assert {areas[name] for name in ("inflect", "piecewise", "wug")} == {"words"}


def test_general_offers_come_first_and_a_plugin_says_its_own_area(cli, tmp_path):
    (file := tmp_path / "signs.py").write_text(SIGNS)
    listing = cli("plugins", "--plugin", file).out
    assert listing.index("knn") < listing.index(", for text") < listing.index("centering")
    assert re.search(r"signs.py, for sign language\n  weight +handshape", listing)
    page = cli("plugins", "--markdown", "--plugin", file).out
    assert re.findall(r"^## (.*)", page, re.MULTILINE)[-5:] == [
        "Stages on answers",
        "For sign language",
        "For text",
        "For TiMBL",
        "For words",
    ]
    assert "## For sign language\n\n### `handshape`" in page
