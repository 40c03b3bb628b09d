"""The Szeged corpus's MSD codes as KR codes, by rule."""

from functools import cache

# Where each feature stands in a code, by part of speech. The names are the dependency treebank's.
_OWNED = ("NumP", "PerP", "NumPd")
POSITIONS: dict[str, dict[str, int]] = {
    "N": {"Num": 3, "Cas": 4, **dict(zip(_OWNED, (8, 9, 10), strict=True))},
    "A": {"Deg": 2, "Num": 4, "Cas": 5, **dict(zip(_OWNED, (10, 11, 12), strict=True))},
    "M": {"Num": 3, "Cas": 4, "Form": 5, **dict(zip(_OWNED, (10, 11, 12), strict=True))},
    "P": {"Per": 2, "Num": 4, "Cas": 5, **dict(zip(_OWNED, (6, 15, 16), strict=True))},
    "O": {"Type": 2, "Num": 4, "Cas": 5, **dict(zip(_OWNED, (9, 10, 11), strict=True))},
    "V": {"Mood": 2, "Tense": 3, "Per": 4, "Num": 5, "Def": 9},
    "R": {"Deg": 2, "Clitic": 3, "Num": 4, "Per": 5},
    "C": {"Form": 2, "Coord": 3},
}
_CASES = {
    "a": "ACC", "g": "DAT", "d": "DAT", "i": "INS", "x": "ILL", "2": "INE", "e": "ELA", "t": "ALL",
    "3": "ADE", "b": "ABL", "s": "SBL", "p": "SUE", "h": "DEL", "9": "TER", "w": "ESS", "f": "FOR",
    "m": "TEM", "c": "CAU", "y": "TRA", "q": "SOC", "l": "LOC", "u": "DIS", "6": "MUL",
}  # fmt: skip
_UNINFLECTED = {
    "T": "ART", "C": "CONJ", "S": "POSTP", "I": "UTT-INT", "X": "UNKNOWN", "Y": "ABBR", "Z": "TYPO",
}  # fmt: skip
_DEGREES = {"c": "COMPAR", "s": "SUPERLAT", "e": "SUPERSUPERLAT"}
_PARTICIPLES = {"p": "IMPERF_PART", "s": "PERF_PART", "u": "FUT_PART"}
_NUMERALS = {"o": "ORDINAL", "f": "FRACTION"}
# Derived verbs: causative, frequentative, potential, and Corpus 2.5's digits for their mixtures.
_VERB_TYPES = {"s": "c", "f": "f", "o": "m", "p": "m", "1": "fm", "2": "cm", "3": "cf", "4": "cfm"}
_MOODS = {"c": "<COND>", "m": "<SUBJUNC-IMP>", "n": "<INF>"}
PUNCT = "PUNCT"


@cache
def to_kr(msd: str) -> str | None:
    """The KR code; None if `msd` is not an MSD code."""
    if msd in ("K", "SPUNCT", "WPUNCT") or (msd and not any(map(str.isalnum, msd))):
        return PUNCT
    pos, kind = msd[:1], msd[1:2]
    if msd[1:] != msd[1:].lower():
        return None
    if pos in _UNINFLECTED or pos not in POSITIONS:
        return _UNINFLECTED.get(pos)
    has = {name: msd[at : at + 1].strip("-") for name, at in POSITIONS[pos].items()}
    if pos == "V":
        return _verb(kind, has)
    if pos == "R":
        return _adverb(kind, has)
    return _nominal(pos, kind, has)


def from_features(pos: str, features: str) -> str:
    """`N` with `SubPOS=c|Num=s|Cas=n` as `Nc-sn`. `_` may stand for `=`."""
    places = {"SubPOS": 1, **POSITIONS.get(pos, {})}
    code = [pos, *"-" * max(places.values())]
    for feature in features.replace("_", "=").split("|"):
        name, _, value = feature.partition("=")
        if name in places and len(value) == 1:
            code[places[name]] = value
    return pos + "".join(code[1:]).rstrip("-")


def _person(name: str, person: str, plural: bool = False) -> str:
    """Only marked values are written: the third person and the singular are not."""
    return f"<{name}{f'<{person}>' * (person in ('1', '2'))}{'<PLUR>' * plural}>"


def _nominal(pos: str, kind: str, has: dict[str, str]) -> str:
    stem, case = "NOUN", has["Cas"]
    if pos == "A":
        stem = f"VERB[{_PARTICIPLES[kind]}]/ADJ" if kind in _PARTICIPLES else "ADJ"
        stem += f"[{_DEGREES[has['Deg']]}]/ADJ" if has["Deg"] in _DEGREES and case != "w" else ""
    elif pos == "M" or (pos, kind) == ("O", "n"):
        stem = f"NUM[{_NUMERALS[kind]}]/NUM" if kind in _NUMERALS else "NUM"
    if case == "6":
        return "NUM[MULTIPL-ITER]/ADV"
    adverb = {"Aw": "MANNER", "Mw": "AN", "Nu": "PERIOD"}.get(pos + case)
    if adverb:
        return f"{stem}[{adverb}]/ADV"
    plural, owned = "<PLUR>" * (has["Num"] == "p"), has["NumPd"]
    owner = _person("POSS", has["PerP"], has["NumP"] == "p") if has["PerP"] else ""
    if pos == "P" and kind in ("p", "x"):
        stem += _person("PERS", has["Per"])
    elif pos == "P" and kind == "s" and owner:  # enyém: the owner is the person
        stem += _person("PERS", has["PerP"]) + "<PLUR>" * (has["NumP"] == "p")
        plural, owner, owned = "", "", has["Num"]
    anaphor = f"<ANP{'<PLUR>' * (owned == 'p')}>" if owned else ""
    return stem + plural + owner + anaphor + (f"<CAS<{_CASES[case]}>>" if case in _CASES else "")


def _verb(kind: str, has: dict[str, str]) -> str:
    derived, person, mood = _VERB_TYPES.get(kind, ""), has["Per"], has["Mood"]
    code = "VERB" + "[CAUS]/VERB" * ("c" in derived) + "[FREQ]/VERB" * ("f" in derived)
    code += "<MODAL>" * ("m" in derived) + "<PAST>" * (has["Tense"] == "s") + _MOODS.get(mood, "")
    if has["Def"] == "2":
        return code + "<PERS<1<OBJ<2>>>>"
    if person in ("1", "2") or (person and mood == "n"):
        code += _person("PERS", person)
    return code + "<PLUR>" * (has["Num"] == "p") + "<DEF>" * (has["Def"] == "y")


def _adverb(kind: str, has: dict[str, str]) -> str:
    if kind == "l":
        return "NOUN" + _person("PERS", has["Per"]) + "<PLUR>" * (has["Num"] == "p")
    if kind in ("p", "v"):
        return "PREV" if kind == "p" else "VERB[ADV-PARTICIPLE]/ADV"
    return f"ADV[{_DEGREES[has['Deg']]}]/ADV" if has["Deg"] in _DEGREES else "ADV"
