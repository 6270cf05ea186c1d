"""French, on model-labelled sentences: they show that the parts work, and are no evidence of accuracy."""

import json

from biasengine_plugins.parser.language import load_language
from treebanks import relative

SHORT = {
    "D": "DET",
    "N": "NOUN",
    "V": "VERB",
    "A": "ADP",
    "P": "PRON",
    "J": "ADJ",
    "S": "SCONJ",
    "Z": "PROPN",
}
SENTENCES = """
Je:P vois:V.F la:D *femme:N.fs qui:P chante:V.sF
Il:P lit:V.F le:D *livre:N.ms que:P tu:P aimes:V.sF
Nous:P aidons:V.F les:D *enfants:N.mp de:A le:D village:N.ms qui:P jouent:V.pF
Elle:P salue:V.F les:D *élèves:N.mp de:A la:D classe:N.fs qui:P partent:V.pF
On:P répare:V.F le:D *toit:N.ms de:A les:D écuries:N.fp qui:P fuit:V.sF
Tu:P connais:V.F la:D *directrice:N.fs de:A les:D ventes:N.fp qui:P arrive:V.sF
Je:P crois:V.F que:S tu:P dors:V.sF
Il:P dit:V.F à:A sa:D mère:N.fs qu':S il:P part:V.sF
Elle:P a:V.F l':D idée:N.fs que:S tout:P change:V.sF
Je:P demande:V.F qui:P vient:V.sF
Nous:P savons:V.F qui:P ment:V.sF
Tu:P ignores:V.F qui:P parle:V.sF
Il:P demande:V.F laquelle:P.fs tu:P veux:V.sF
Voici:V.F le:D *stylo:N.ms avec:A lequel:P.ms j':P écris:V.sF
Il:P ferme:V.F la:D *porte:N.fs de:A le:D jardin:N.ms par:A laquelle:P.fs il:P entre:V.sF
Elle:P cite:V.F les:D *raisons:N.fp de:A son:D départ:N.ms pour:A lesquelles:P.fp on:P pleure:V.sF
On:P visite:V.F le:D *château:N.ms de:A la:D reine:N.fs dans:A lequel:P.ms elle:P vit:V.sF
Je:P garde:V.F les:D *outils:N.mp de:A mon:D père:N.ms avec:A lesquels:P.mp il:P travaille:V.sF
Il:P aime:V.F la:D couleur:N.fs de:A le:D *mur:N.ms sur:A lequel:P.ms il:P peint:V.sF
Tu:P vois:V.F l':D *homme:N.ms dont:P je:P parle:V.sF
Elle:P vend:V.F une:D *maison:N.fs ancienne:J dont:P le:D toit:N.ms brûle:V.sF
Je:P lis:V.F la:D lettre:N.fs d':A un:D *ami:N.ms qui:P voyage:V.sF
Il:P note:V.F le:D nom:N.ms de:A les:D *clients:N.mp qui:P paient:V.pF
Elle:P fait:V.F la:D liste:N.fs de:A les:D *villes:N.fp qui:P votent:V.pF
Nous:P suivons:V.F les:D traces:N.fp d':A un:D *loup:N.ms qui:P chasse:V.sF
Je:P prends:V.F *ce:P qui:P reste:V.sF
Il:P fait:V.F *ce:P qu':P il:P veut:V.sF
Les:D *députés:N.mp de:A la:D région:N.fs qui:P protestent:V.pF partent:V.pF
La:D *loi:N.fs sur:A les:D loyers:N.mp qui:P passe:V.sF divise:V.sF
Le:D *film:N.ms que:P nous:P voyons:V.pF dure:V.sF
Elle:P écrit:V.F à:A *Paul:Z.ms qui:P répond:V.sF
On:P attend:V.F les:D *joueurs:N.mp de:A Lyon:Z.s qui:P gagnent:V.pF
Je:P remercie:V.F les:D *médecins:N.mp de:A l':D hôpital:N.ms qui:P veillent:V.pF
Il:P pense:V.F que:S la:D pluie:N.fs cesse:V.sF
Elle:P ouvre:V.F la:D *boîte:N.fs de:A le:D grenier:N.ms dans:A laquelle:P.fs tout:P dort:V.sF
Tu:P portes:V.F la:D *robe:N.fs que:P je:P préfère:V.sF
"""


def test_french_beats_the_nearest_noun(cli, tmp_path):
    text = SENTENCES
    for letter, tag in SHORT.items():
        text = text.replace(f":{letter}", f"/{tag}")
    wh_words = load_language("fr").wh_words
    (tmp_path / "fr").write_text("".join(relative(s, wh_words) for s in text.strip().split("\n")), "utf-8")
    found = json.loads(cli("eval", "fr", "--task", "relpron", "--language", "fr", "--json").out)
    assert found["cases"] == 36
    assert found["results"][0]["accuracy"] > found["baselines"]["default"] + 0.1
