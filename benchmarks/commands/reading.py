"""Peers that read files and build features. Each loads its libraries, and returns its work."""

import json
from pathlib import Path


def pandas_copy(file, out):
    import pandas as pd

    def work():
        frame = pd.read_csv(file, sep="\t" if file.endswith(".tsv") else ",", keep_default_na=False)
        frame.to_parquet(out, compression="zstd")

    return work


def pandas_table(file, out):
    import pandas as pd
    import scipy.sparse as sp
    from sklearn.preprocessing import OneHotEncoder

    def work():
        frame = pd.read_csv(file)
        numbers = frame.drop(columns="label").select_dtypes("number")
        categories = OneHotEncoder().fit_transform(frame.select_dtypes(exclude="number"))
        sp.save_npz(out, sp.hstack([categories, numbers], "csr"), compressed=False)

    return work


def sklearn_svmlight(file, out):
    import scipy.sparse as sp
    from sklearn.datasets import load_svmlight_file

    return lambda: sp.save_npz(out, load_svmlight_file(file)[0], compressed=False)


def _nltk(reader, file, *arguments):
    import nltk

    nltk.data.path.append(folder := str(Path(file).parent))
    return getattr(nltk.corpus.reader, reader)(folder, Path(file).name, *arguments)


def nltk_trees(file):
    reader = _nltk("BracketParseCorpusReader", file)
    return lambda: sum(len(tree.pos()) for tree in reader.parsed_sents())


def nltk_chunks(file):
    reader = _nltk("ConllChunkCorpusReader", file, ("NP",))
    return lambda: sum(map(len, reader.iob_sents()))


def conllu_package(file):
    import conllu

    return lambda: sum(map(len, conllu.parse_incr(Path(file).open())))


def lxml_words(file):
    from lxml import etree

    def work():
        rows = []
        for _, sentence in etree.iterparse(file, tag="s"):
            for word in sentence.iter("w"):
                analysis = word.find("ana/msd")
                rows.append((word.text, analysis.findtext("lemma"), analysis.findtext("mscat")))
            sentence.clear()
        return len(rows)

    return work


def count_vectorizer(file, out):
    import pandas as pd
    import scipy.sparse as sp
    from sklearn.feature_extraction.text import CountVectorizer

    def work():
        frame, vectoriser = pd.read_csv(file), CountVectorizer(binary=True, ngram_range=(1, 2))
        sp.save_npz(f"{out}.npz", vectoriser.fit_transform(frame["text"]), compressed=False)
        Path(f"{out}.names").write_text("\n".join(vectoriser.get_feature_names_out()))
        Path(f"{out}.labels").write_text(json.dumps(frame["label"].tolist()))

    return work


def dict_vectorizer(file, task, out):
    import scipy.sparse as sp
    from sklearn.feature_extraction import DictVectorizer

    from benchmarks.crfsuite import fsel_chunk_features, fsel_tag_features, sentences

    def work():
        describe = fsel_chunk_features if task == "chunk" else fsel_tag_features
        rows = (dict.fromkeys(row, 1) for each in sentences(file) for row in describe(each))
        sp.save_npz(out, DictVectorizer().fit_transform(rows), compressed=False)

    return work


def pandas_endings(file, out):
    import pandas as pd
    import scipy.sparse as sp
    from sklearn.preprocessing import OneHotEncoder

    def work():
        endings = pd.read_parquet(file)["word"].str[-3:].to_frame()
        sp.save_npz(out, OneHotEncoder().fit_transform(endings), compressed=False)

    return work


def plain(function, *arguments):
    """A peer of another case, which needs nothing loaded first."""
    from benchmarks import ngrams

    return lambda: getattr(ngrams, function)(*arguments)


def numpy_elision(store, out):
    import scipy.sparse as sp

    from benchmarks.selection import elision_by_stem

    build = elision_by_stem(store)
    return lambda: sp.save_npz(out, build(), compressed=False)
