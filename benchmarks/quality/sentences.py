"""Where `ingest text` ends sentences, against people's, beside NLTK's Punkt."""

import gzip
import lzma
import re
import zipfile
from itertools import accumulate, pairwise

from benchmarks.harness import case, corpora, line

HEADER = (
    "| Text | Sentences | Every stop: precision | Recall | fsel: precision | Recall "
    "| Punkt: precision | Recall |\n|---|--:|--:|--:|--:|--:|--:|--:|"
)


def penn_articles():
    """The raw text of each article, cut where its trees end. A few whose letters differ are left out."""
    files = zipfile.ZipFile(corpora() / "penn" / "treebank.zip")
    for name in sorted(name for name in files.namelist() if "raw/wsj" in name):
        raw = " ".join(files.read(name).decode("latin-1").replace(".START", "").split())
        trees = re.split(r"\n\(", files.read(name.replace("raw", "combined") + ".mrg").decode())
        leaves = (re.findall(r"\((?!-)[^\s()]+ ([^\s()]+)\)", tree) for tree in trees)
        places = [at for at, character in enumerate(raw) if character.isalnum()]
        counts = sorted(ends("".join(words) for words in leaves) - {0})
        if counts[-1] == len(places):
            cuts = [(raw + " ").index(" ", places[count - 1]) for count in counts[:-1]]
            yield [raw[start:end].strip() for start, end in pairwise([0, *cuts, None])]


def penn():
    return [sentence for article in penn_articles() for sentence in article]


def szeged():
    files = sorted((corpora() / "hungarian").glob("hu_szeged-ud-*"))
    text = "".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    return re.findall(r"(?m)^# text = (.*)", text)


def spanish():
    """CoNLL-2002 has only tokens, so punctuation is put back beside its word."""
    text = lzma.decompress((corpora() / "ner" / "esp.train.xz").read_bytes()).decode()
    spaced = (" ".join(re.findall(r"(?m)^\S+", block)) for block in text.split("\n\n"))
    joined = (re.sub(r" (?=[.,;:!?)])|(?<=[(¿¡]) ", "", each) for each in spaced)
    return [re.sub(r'" (.*?) "', r'"\1"', each) for each in joined if each]


def by_fsel(text, decide=True):
    """The sentences, without their spaces."""
    from fsel.linguistics.sentences import sentences
    from fsel.linguistics.tokens import Tokeniser

    tokeniser = Tokeniser(newlines=2)
    tokeniser.add(text)
    ids, words = tokeniser.result()
    if decide:
        ids = sentences(ids, words).ids
    spelt = [*words, "\n", "\n"]
    return "".join(spelt[each] for each in ids.tolist()).split("\n")


def by_punkt(text):
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    return PunktSentenceTokenizer(text).tokenize(text)


def ends(sentences):
    """Each sentence's end, as the number of letters and digits before it."""
    return set(accumulate(sum(map(str.isalnum, each)) for each in sentences))


@case(HEADER)
def sentence_ends(_):
    for title, read in {"Penn Treebank": penn, "Szeged": szeged, "CoNLL-2002": spanish}.items():
        # One without a stop, such as a headline, gets the empty line that it would have.
        gold = read()
        text = "".join(each + (" " if re.search(r"[.!?]\W*$", each) else "\n\n") for each in gold)
        wanted, cells = ends(gold), []
        by_peer = [part for each in by_punkt(text) for part in each.split("\n\n")]
        for found in map(ends, (by_fsel(text, decide=False), by_fsel(text), by_peer)):
            cells += [f"{100 * len(found & wanted) / len(each):.1f}" for each in (found, wanted)]
        line(title, f"{len(gold):,}", *cells)
