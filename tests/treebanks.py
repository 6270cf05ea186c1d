"""Small treebanks in a short notation. All sentences in the tests are model-labelled."""

from biasengine.plugin import Expected, Source
from biasengine_plugins.text.formats.conllu import Conllu

FEATS = {
    "s": "Number=Sing",
    "p": "Number=Plur",
    "m": "Gender=Masc",
    "f": "Gender=Fem",
    "F": "VerbForm=Fin",
    "I": "VerbForm=Inf",
    "P": "VerbForm=Part",
    "1": "Person=1",
    "R": "PronType=Rel",
}


def sentence(text, id=None):
    """CoNLL-U from words like `boy/NOUN.s/2/obj/Entity=(1-person)`; all after the tag may be left out."""
    lines = [f"# sent_id = {id}"] if id else []
    for number, word in enumerate(text.split(), 1):
        form, tag, head, rel, misc = [*word.split("/"), "_", "_", "_"][:5]
        upos, _, letters = tag.partition(".")
        feats = "|".join(sorted(FEATS[letter] for letter in letters)) or "_"
        lines.append("\t".join([str(number), form, form.lower(), upos, "_", feats, head, rel, "_", misc]))
    return "\n".join([*lines, "", ""])


def relative(text, wh_words):
    """A sentence with just so much of a tree as says that the word marked `*` is the antecedent."""
    words = text.split()
    antecedent = next((n for n, word in enumerate(words, 1) if word.startswith("*")), 0)
    ends = [
        f"/{antecedent}/acl:relcl" if antecedent and word.partition("/")[0] in wh_words else "/0/dep"
        for word in words
    ]
    return sentence(" ".join(word.lstrip("*") + end for word, end in zip(words, ends, strict=True)))


def parts(text):
    return list(Conllu().read(Source("t.conllu", text=text), Expected()))


def treebank(*sentences):
    (part,) = parts("".join(sentence(text, f"s{number}") for number, text in enumerate(sentences, 1)))
    return part
