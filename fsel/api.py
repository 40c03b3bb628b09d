"""`fsel.Store`: every command as a method."""

from importlib import import_module
from types import MethodType
from typing import Any

from fsel.store.catalog import Catalog


class _Verb:
    """A library function whose first parameter is the store, imported when it is first used.

    So `import fsel` is instant, and each command loads only the libraries that it needs.
    """

    def __init__(self, module: str, function: str | None = None) -> None:
        self.module, self.function = module, function

    def __set_name__(self, owner: type, name: str) -> None:
        self.function = self.function or name

    def __get__(self, store: Catalog | None, owner: type) -> Any:
        function = getattr(import_module(f"fsel.{self.module}"), str(self.function))
        return function if store is None else MethodType(function, store)


class Store(Catalog):
    """A folder of sources, datasets and runs. By default `$FSEL_STORE`, or `./fsel-store`.

    The methods are the commands of `fsel`, with flags as keywords: `help(store.sweep)`.
    """

    ingest_ngrams = _Verb("ingest.ngrams.command")
    ingest_ldv = _Verb("ingest.ldv")
    ingest_ptb = _Verb("ingest.ptb")
    ingest_szeged = _Verb("ingest.szeged")
    ingest_conll = _Verb("ingest.conll")
    ingest_stems = _Verb("ingest.stems")
    ingest_text = _Verb("ingest.text")
    ingest_documents = _Verb("ingest.documents")
    ingest_table = _Verb("ingest.table")
    ingest_svmlight = _Verb("ingest.svmlight")

    features_pos = _Verb("features.pos")
    features_elision = _Verb("features.elision")
    features_chunk = _Verb("features.chunk")
    features_tag = _Verb("features.tag")
    features_text = _Verb("features.text")
    features_sql = _Verb("features.sql")
    features_matrix = _Verb("features.matrix")

    select = _Verb("commands.select")
    evaluate = _Verb("commands.evaluate")
    compare = _Verb("commands.compare")
    sweep = _Verb("commands.sweep")
    tune = _Verb("commands.tune")
    train = _Verb("commands.train")
    predict = _Verb("commands.predict")

    score = _Verb("commands.saved")
    explain_word = _Verb("commands.explain")
    explain_feature = _Verb("commands.explain")
    explain_prediction = _Verb("commands.explain")
    report = _Verb("report.runs")
    reproduce = _Verb("reproduce.command")
    demo = _Verb("commands.demo")

    dataset = _Verb("store.datasets", "load")
    export = _Verb("commands.export")
    sql = _Verb("store.query")
    rows = _Verb("store.query")
    shell = _Verb("store.query")
    status = _Verb("store.upkeep")
    remove = _Verb("store.upkeep")
    clean = _Verb("store.upkeep")
