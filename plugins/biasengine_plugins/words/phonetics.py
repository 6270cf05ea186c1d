"""The features of speech sounds, from their places on the chart of the International Phonetic Alphabet."""

import re
import unicodedata
from collections.abc import Collection

from biasengine_plugins.words.cutting import TIE_BARS, TONE_LETTERS, sounds

FEATURES = (
    *("syllabic", "consonantal", "sonorant", "continuant", "friction", "nasal", "lateral", "rhotic"),
    *("voice", "spread", "constricted", "labial", "coronal", "dorsal", "place", "high", "back", "round"),
    *("tense", "long", "stress", "tone_start", "tone_middle", "tone_end"),
)
"""Each has a value from 0 to 1. One that a sound does not name is 0."""

Sound = dict[str, float]

# From the lips to the glottis.
_PLACES: list[Sound] = [
    {"labial": 1}, {"labial": 1}, {"coronal": 1}, {"coronal": 1}, {"coronal": 1, "high": 0.5},
    {"coronal": 1, "back": 0.5}, {"coronal": 0.5, "dorsal": 0.5, "high": 1}, {"dorsal": 1, "high": 1},
    {"dorsal": 1, "high": 1, "back": 1}, {"dorsal": 1, "high": 0.5, "back": 1}, {"back": 1}, {},
]  # fmt: skip
# For each of those places, the voiceless and the voiced sound of a manner.
_CONSONANTS: list[tuple[str, Sound]] = [
    ("pb .. .. td .. ʈɖ .. cɟ kɡ qɢ ʡ. ʔ.", {}),
    (".ɓ .. .. .ɗ .. .. .. .ʄ .ɠ .ʛ .. ..", {"constricted": 1}),
    ("ʘ. .. ǀ. ǁ. ǃ. .. ǂ. .. .. .. .. ..", {"constricted": 0.5, "dorsal": 1}),
    (".m .ɱ .. .n .. .ɳ .. .ɲ .ŋ .ɴ .. ..", {"sonorant": 1, "nasal": 1}),
    (".ʙ .. .. .r .. .. .. .. .. .ʀ ʜʢ ..", {"sonorant": 1, "continuant": 1, "rhotic": 1}),
    (".. .ⱱ .. .ɾ .. .ɽ .. .. .. .. .. ..", {"sonorant": 1, "continuant": 0.5, "rhotic": 1}),
    ("ɸβ fv θð .. .. .. .. çʝ xɣ χʁ ħʕ ..", {"continuant": 1, "friction": 0.5}),
    (".. .. .. sz ʃʒ ʂʐ ɕʑ .. ɧ. .. .. ..", {"continuant": 1, "friction": 1}),
    (".. .. .. ɬɮ .. .. .. .. .. .. .. ..", {"continuant": 1, "friction": 0.5, "lateral": 1}),
    (".. .. .. .l .. .ɭ .. .ʎ .ʟ .. .. ..", {"sonorant": 1, "continuant": 1, "lateral": 1}),
    (".. .ʋ .. .ɹ .. .ɻ .. .j .ɰ .. .. ..", {"sonorant": 1, "continuant": 1, "consonantal": 0}),
    (".. .. .. .. .. .. .. .. .. .. .. hɦ", {"continuant": 1, "spread": 1, "consonantal": 0}),
]
# From open to close. Front, central and back, each unrounded and rounded.
_VOWELS = ["aɶ .. ɑɒ", "æ. ɐ. ..", "ɛœ ɜɞ ʌɔ", ".. ə. ..", "eø ɘɵ ɤo", "ɪʏ ᵻᵿ .ʊ", "iy ɨʉ ɯu"]
_MARKS: dict[str, Sound] = {
    **{"ː:": {"long": 1}, "ˑ": {"long": 0.5}, "\u0306": {"long": 0.25}, "\u031a": {"long": 0.25}},
    **{"ʰ": {"spread": 1}, "ʱ\u0324": {"spread": 1, "voice": 1}, "ʼˀ\u0330": {"constricted": 1}},
    **{"ʷ": {"labial": 1, "round": 1}, "\u0339": {"round": 0.75}, "\u031c": {"round": 0.25}},
    **{"ʲ": {"high": 1, "dorsal": 0.5}, "ˠ\u0334": {"high": 1, "back": 1}, "ˤˁ": {"high": 0, "back": 1}},
    **{"\u0303": {"nasal": 1}, "ᵐᶬⁿᶯᶮᵑᶰ": {"nasal": 0.5}, "ˡ": {"lateral": 1}, "˞": {"rhotic": 1}},
    **{"\u0325\u030a": {"voice": 0}, "\u032c": {"voice": 1}, "ˈ": {"stress": 1}, "ˌ": {"stress": 0.5}},
    **{"\u0329\u030d": {"syllabic": 1}, "\u032f\u0311": {"syllabic": 0}, "\u0308\u033d": {"back": 0.5}},
    **{"\u0318\u0348": {"tense": 1}, "\u0319": {"tense": 0}, "\u032a": {"place": 2 / 11}},
    **{"\u031d": {"high": 1}, "\u031e": {"high": 0}},
    **{"\u031f\u033b": {"place": 0}, "\u0320\u033a": {"place": 1}},
}  # fmt: skip
_SLIGHT = "\u031d\u031e\u031f\u033b\u0320\u033a"
"""These marks move a sound only a little of the way."""
_MARK = {mark: features for marks, features in _MARKS.items() for mark in marks}
# A tone's levels, from 1 (low) to 5.
_TONES = {
    **{letter: str(level) for row in (TONE_LETTERS, "¹²³⁴⁵") for level, letter in enumerate(row, 1)},
    **{"\u030f": "1", "\u0300": "2", "\u0304": "3", "\u0301": "4", "\u030b": "5", "\u030c": "15"},
    **{"\u0302": "51", "\u1dc4": "35", "\u1dc5": "13", "\u1dc6": "31", "\u1dc7": "53", "\u1dc8": "353"},
}
_ALSO_WRITTEN = str.maketrans(
    {"g": "ɡ", "ɚ": "ə˞", "ɝ": "ɜ˞", "ɫ": "lˠ", "w": "ɰʷ", "ʍ": "ɰʷ\u0325", "ɥ": "jʷ", "ɺ": "ɾˡ"}
    | {"ʦ": "t͡s", "ʣ": "d͡z", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ"}
)
_AFFRICATE = re.compile("(t(?=[sʃɕɬʂ])|d(?=[zʒʑɮʐ])|ʈ(?=ʂ)|ɖ(?=ʐ)|p(?=f))")
_ARPABET = dict(
    pair.split(":")
    for pair in """AA:ɑ AE:æ AH:ʌ AH0:ə AO:ɔ AW:aʊ AX:ə AXR:ɚ AY:aɪ EH:ɛ ER:ɝ ER0:ɚ EY:eɪ IH:ɪ IX:ɨ IY:i
    OW:oʊ OY:ɔɪ UH:ʊ UW:u UX:ʉ B:b CH:tʃ D:d DH:ð DX:ɾ EL:l̩ EM:m̩ EN:n̩ F:f G:ɡ H:h HH:h JH:dʒ K:k L:l M:m
    N:n NG:ŋ NX:ɾ̃ P:p Q:ʔ R:ɹ S:s SH:ʃ T:t TH:θ V:v W:w WH:ʍ Y:j Z:z ZH:ʒ""".split()  # noqa: SIM905
)
_STRESS = {"1": "ˈ", "2": "ˌ"}


def _chart() -> dict[str, Sound]:
    chart = {}
    for row, manner in _CONSONANTS:
        for place, pair in enumerate(row.split()):
            for voice, letter in enumerate(pair):
                chart[letter] = {"consonantal": 1, "voice": voice, "place": place / 11}
                chart[letter] |= _PLACES[place] | manner
    for height, row in enumerate(_VOWELS):
        for back, pair in enumerate(row.split()):
            for rounded, letter in enumerate(pair):
                chart[letter] = dict.fromkeys(("syllabic", "sonorant", "continuant", "voice", "dorsal"), 1)
                chart[letter] |= {"high": height / 6, "back": back / 2, "round": rounded, "labial": rounded}
                chart[letter] |= {"tense": height in (0, 4, 6), "place": (7 + back / 2) / 11}
    for letter in "ɹɻ":
        chart[letter]["rhotic"] = 1
    del chart["."]
    return chart


_CHART = _chart()


def is_arpabet(values: Collection[str]) -> bool:
    """Whether some distinct `values` are ARPAbet, in capitals or not. `S` alone could be SAMPA."""
    symbols = {symbol.rstrip("012") for value in values for symbol in value.split()}
    capitals, letters = symbols & _ARPABET.keys(), {s for s in symbols if len(s) == 1 and s.islower()}
    if len(capitals) > len(letters):
        return not letters or max(map(len, capitals)) > 1
    vowels = {symbol for symbol in symbols if symbol.upper() in _ARPABET and symbol[0] in "aeiou"}
    return bool(vowels) and letters <= set("bdfghklmnpqrstvwyz")


def from_arpabet(value: str) -> str:
    """ARPAbet's symbols, with spaces between, in the phonetic alphabet; empty if one is unknown."""
    written = []
    for symbol in value.upper().split():
        if not (sound := _ARPABET.get(symbol) or _ARPABET.get(re.sub("[012]$", "", symbol))):
            return ""
        written.append(_STRESS.get(symbol[-1], "") + sound)
    return " ".join(written)


def features_of(value: str) -> list[float] | None:
    """The `FEATURES` of a sound, or the mean of several; None if a symbol is unknown."""
    text = unicodedata.normalize("NFD", value).replace("c\u0327", "ç").translate(_ALSO_WRITTEN)
    levels = [int(level) / 5 for sign in text for level in _TONES.get(sign, "")]
    text = _AFFRICATE.sub("\\1\u0361", "".join(sign for sign in text if sign not in _TONES))
    found: list[Sound] = []
    waiting = ""
    for segment in sounds(text.replace(":", "ː")):
        if not set(segment) <= {*_CHART, *_MARK, *TIE_BARS, " "}:
            return None
        waiting += segment
        if not _CHART.keys().isdisjoint(segment):
            found.append(_sound(waiting))
            waiting = ""
    if not found and not levels:
        return None
    mean = _mean(found)
    if levels:
        middle = (levels[len(levels) // 2] + levels[(len(levels) - 1) // 2]) / 2
        mean |= {"tone_start": levels[0], "tone_middle": middle, "tone_end": levels[-1]}
    return [mean[name] for name in FEATURES]


def _mean(some: list[Sound]) -> Sound:
    return {name: sum(sound.get(name, 0) for sound in some) / (len(some) or 1) for name in FEATURES}


def _sound(segment: str) -> Sound:
    """One letter with its marks, or letters that are tied. A stop and a fricative are an affricate."""
    parts = [_CHART[letter] for letter in segment if letter in _CHART]
    sound = _mean(parts)
    if parts[-1].get("friction") and not parts[0].get("continuant"):
        sound = _mean(parts[-1:]) | {"continuant": 0}
    for mark in segment:
        for name, value in _MARK.get(mark, {}).items():
            sound[name] += (value - sound[name]) * (0.125 if mark in _SLIGHT else 1)
    return sound
