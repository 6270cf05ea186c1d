"""Cutting a word into its segments, and a bundle of tags into single ones."""

import re
import unicodedata

from biasengine_plugins.words.vowels import is_ipa_vowel

TIE_BARS = "\u0361\u035c"
TONE_LETTERS = "˩˨˧˦˥"
_AFTER_ITS_SOUND = re.compile("[ʰ-ʸʼˀˁːˑ˔-˗˞ˠ-ˤⁿᴬ-ᵡᶛ-ᶿ\u200c\u200d\u1160-\u11ff]")
"""Marks of length, aspiration and the like; joiners; and the later letters of a Korean syllable."""
_PRENASALISED = re.compile("[ᵐᶬⁿᶯᶮᵑᶰ][bdɖɟgɡɢptʈckqvzʒfs]")
_TAG_SIGNS = re.compile(r"([;,|()])")


def sounds(text: str) -> tuple[str, ...]:
    """Each letter of `text` with its accents and raised marks. A tie bar joins two, and a tone is one.

    Examples
    --------
    >>> sounds("ˈt͡ʃʰaːⁿd˥˩")
    ('ˈ', 't͡ʃʰ', 'aː', 'ⁿd', '˥˩')
    """
    if text.isascii():
        return tuple(text)
    starts = [place for place in range(len(text)) if not place or not _goes_on(text, place)]
    return tuple(text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))


def _goes_on(text: str, place: int) -> bool:
    """Whether the character at `place` belongs to the segment of the one before."""
    before, own = text[place - 1], text[place]
    if " " in (before, own) or _PRENASALISED.match(text, place):
        return False
    if own == "ʼ":  # only a consonant can be ejective; after a vowel this is the glottal stop
        return not is_ipa_vowel(next((sign for sign in text[place - 1 :: -1] if sign.isalpha()), ""))
    return bool(
        unicodedata.category(own).startswith("M")
        or _AFTER_ITS_SOUND.match(own)
        or before in TIE_BARS
        or _PRENASALISED.match(text, place - 1)
        or (before in TONE_LETTERS and own in TONE_LETTERS)
    )


def graphemes(text: str) -> tuple[str, ...]:
    """Unicode's extended grapheme clusters, as the installed version of `regex` has them."""
    import regex

    return tuple(regex.findall(r"\X", text))


def single_tags(bundle: str) -> list[str]:
    """The tags that `;`, `,` or `|` part, or dots as in Paralex's `nom.sg`.

    One within brackets keeps what they belong to.

    Examples
    --------
    >>> single_tags("V;NOM(1;SG);ACC(PSS(2,PL))")
    ['V', 'NOM(1)', 'NOM(SG)', 'ACC(PSS(2))', 'ACC(PSS(PL))']
    """
    is_dotted = bundle.islower() and not _TAG_SIGNS.search(bundle)
    pieces = _TAG_SIGNS.split(bundle.replace(".", ";") if is_dotted else bundle)
    tags, owners = [], list[str]()
    for name, sign in zip(map(str.strip, pieces[::2]), [*pieces[1::2], ""], strict=True):
        if sign == "(":
            owners.append(name)
        elif name:
            tags.append("(".join([*owners, name]) + ")" * len(owners))
        if sign == ")":
            del owners[-1:]
    return tags
