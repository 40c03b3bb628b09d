"""`fsel.Store`: every command, declared once. The command line is built from these methods.

A method's parameters are the fields of its options class. Its code is imported lazily, so that
each command loads only the libraries that it needs. `@command` reads a method's return type, so one
that is imported lazily stays in quotes.
"""

import os
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, Self
lazy import shutil
lazy import tempfile

lazy import polars as pl

from fsel.commands.declaration import command, storeless
from fsel.commands.exports import EXPORTS
from fsel.commands.options import (
    CompareOptions,
    EvaluateOptions,
    ExportOptions,
    SelectOptions,
    SweepOptions,
    TrainOptions,
    TuneOptions,
)
from fsel.features.registry import TASKS
from fsel.ingest.registry import FORMATS
from fsel.models.registry import CLASSIFIERS
from fsel.runtime.files import PathLike
from fsel.select.registry import SELECTORS
from fsel.spec.options.base import Options
from fsel.spec.options.corpora import (
    ChunkOptions,
    ConllOptions,
    PtbOptions,
    SzegedOptions,
    TagOptions,
)
from fsel.spec.options.elision import ElisionOptions
from fsel.spec.options.lists import LdvOptions, StemsOptions
from fsel.spec.options.ngrams import NgramsOptions, PosOptions
from fsel.spec.options.showing import (
    ExplainFeatureOptions,
    ExplainPredictionOptions,
    ExplainWordOptions,
    PredictOptions,
    ReportOptions,
    ReproduceOptions,
    ScoreFileOptions,
    ScoreOptions,
)
from fsel.spec.options.store import (
    CleanOptions,
    DatasetOptions,
    QueryOptions,
    RemoveOptions,
    ShellOptions,
    SqlFeaturesOptions,
    StatusOptions,
)
from fsel.spec.options.tables import DocumentsOptions, MatrixOptions, SvmlightOptions, TableOptions
from fsel.spec.options.texts import RunningTextOptions, TextOptions
from fsel.spec.record import Json
from fsel.spec.registry import Component, load
from fsel.spec.results.ingested import Built, IngestedDataset
from fsel.spec.results.runs import Compared, Evaluated, Selected, Swept, Trained, Tuned
from fsel.spec.results.scores import Scores
from fsel.spec.results.showing import (
    Demo,
    Exported,
    FeatureExplanation,
    PredictionExplanation,
    Reported,
    Reproduced,
    WordExplanation,
)
from fsel.spec.results.sources import (
    IngestedCorpus,
    IngestedDocuments,
    IngestedNgrams,
    IngestedStems,
    IngestedWords,
)
from fsel.spec.results.store import Cleaned, Removed, Status
from fsel.store.catalog import Catalog
lazy from fsel.commands.compare import compare
lazy from fsel.commands.demo import demo
lazy from fsel.commands.evaluate import evaluate
lazy from fsel.commands.explain import explain_feature, explain_prediction
lazy from fsel.commands.export import export
lazy from fsel.commands.predict import predict
lazy from fsel.commands.score_file import score_file
lazy from fsel.commands.score_model import score_model
lazy from fsel.commands.select import select
lazy from fsel.commands.sql import frame, rows
lazy from fsel.commands.sweep import sweep
lazy from fsel.commands.train import train
lazy from fsel.commands.tune import tune
lazy from fsel.features.pos_evidence import explain_word
lazy from fsel.report.runs import report
lazy from fsel.spec.dataset import Dataset
lazy from fsel.store import datasets
lazy from fsel.store.query import shell
lazy from fsel.store.upkeep import clean, remove, status


class Store:
    """A folder of sources, datasets and runs. By default `$FSEL_STORE`, or `./fsel-store`.

    The methods are the commands of `fsel`, with their flags as keywords.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self._catalog = Catalog(path)
        self._delete: Callable[[], object] | None = None

    @classmethod
    def temporary(cls) -> Self:
        """A store whose folder is deleted once it is no longer used, or at the end of a `with`."""
        store = cls(folder := tempfile.mkdtemp(prefix="fsel-"))
        store._delete = partial(_delete, folder, os.getpid())
        weakref.finalize(store, store._delete)
        return store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._delete:
            self._delete()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,)  # an unpickled store never deletes the folder

    def __copy__(self, _: object = None) -> Self:
        return self  # so that a temporary store lasts as long as its copies

    __deepcopy__ = __copy__

    def __repr__(self) -> str:
        return f"Store({str(self.path)!r})"

    @property
    def path(self) -> Path:
        """The store's folder."""
        return self._catalog.path

    @command(Options, "demo")
    def demo(self, options: Options) -> Demo:
        """Run the whole job on the built-in sample.

        This ingests the sample, builds part-of-speech features, compares the default methods and lists
        the best features. Where the usual names hold your own data, it takes other names.

        Example: fsel demo
        """
        return self._run(demo)

    @command(NgramsOptions, "ingest ngrams")
    def ingest_ngrams(self, options: NgramsOptions) -> IngestedNgrams:
        """Read n-gram counts: Web 1T, Google Books or plain count lists.

        A set with a missing file is refused without --partial. After a failure, the same command
        goes on with the files that it had not finished.

        Example: fsel ingest ngrams unigrams.tsv.xz bigrams.tsv.xz --total 22826152232 --cutoff 1000
        """
        return self._ingest("ngrams", options)

    @command(LdvOptions, "ingest ldv")
    def ingest_ldv(self, options: LdvOptions) -> IngestedWords:
        """Read a word list with parts of speech.

        It can be the Longman Defining Vocabulary, 4lang, WordNet's indexes, or any table or JSON
        file of words and labels.

        Example: fsel ingest ldv words.csv
        """
        return self._ingest("ldv", options)

    @command(PtbOptions, "ingest ptb")
    def ingest_ptb(self, options: PtbOptions) -> IngestedCorpus:
        """Read the Penn Treebank's parsed .mrg files or tagged .pos files.

        Example: fsel ingest ptb treebank.zip
        """
        return self._ingest("ptb", options)

    @command(SzegedOptions, "ingest szeged")
    def ingest_szeged(self, options: SzegedOptions) -> IngestedCorpus:
        """Read the Szeged corpus: Treebank XML, Corpus 2.5, CoNLL-2009, brackets or CoNLL-U.

        An XML file names its own encoding.

        Example: fsel ingest szeged szeged.xml
        """
        return self._ingest("szeged", options)

    @command(ConllOptions, "ingest conll")
    def ingest_conll(self, options: ConllOptions) -> IngestedCorpus:
        """Read a corpus of one token a line, such as CoNLL-2000, CoNLL-U or HunTag's.

        A header or --columns names the columns; otherwise their roles are worked out. Further
        columns, such as a gazetteer, are kept for SQL and for templates.

        Example: fsel ingest conll train.txt test.txt
        """
        return self._ingest("conll", options)

    @command(StemsOptions, "ingest stems")
    def ingest_stems(self, options: StemsOptions) -> IngestedStems:
        """Read a list of labelled stems, or Hunspell's hu_HU.dic with its .aff beside it.

        Example: fsel ingest stems stems.tsv
        """
        return self._ingest("stems", options)

    @command(RunningTextOptions, "ingest text")
    def ingest_text(self, options: RunningTextOptions) -> IngestedNgrams:
        """Count the n-grams of running text, with its punctuation and sentence boundaries.

        Example: fsel ingest text novel.txt
        """
        return self._ingest("text", options)

    @command(DocumentsOptions, "ingest documents")
    def ingest_documents(self, options: DocumentsOptions) -> IngestedDocuments:
        """Read labelled texts: a folder per class, or a table with a text and a label in each row.

        A table may be delimited text, a workbook, JSON, Parquet, ARFF or fastText's lines. Its
        further columns, such as an author, are kept for SQL and for `fsel features text`.

        Example: fsel ingest documents reviews.csv
        """
        return self._ingest("documents", options)

    @command(TableOptions, "ingest table")
    def ingest_table(self, options: TableOptions) -> IngestedDataset:
        """Read a table of categories, numbers and dates, straight into a dataset.

        It may be delimited text, a workbook, JSON, Parquet or ARFF. Without --label, the label is
        the column with a name such as label or class, or else the last.

        Example: fsel ingest table weather.csv --label Play --name weather
        """
        return self._ingest("table", options)

    @command(SvmlightOptions, "ingest svmlight")
    def ingest_svmlight(self, options: SvmlightOptions) -> IngestedDataset:
        """Read svmlight or LIBSVM files, straight into a dataset.

        A feature's name is its index in the file, and a qid is the row's group.

        Example: fsel ingest svmlight data.svm
        """
        return self._ingest("svmlight", options)

    @command(PosOptions, "features pos")
    def features_pos(self, options: PosOptions) -> Built:
        """Describe each word by how often it stands beside frequent words, to learn its class.

        Example: fsel features pos --narrow
        """
        return self._build("pos", options)

    @command(ElisionOptions, "features elision")
    def features_elision(self, options: ElisionOptions) -> Built:
        """Describe each stem by the phonological features of its last phonemes.

        Example: fsel features elision --short
        """
        return self._build("elision", options)

    @command(ChunkOptions, "features chunk")
    def features_chunk(self, options: ChunkOptions) -> Built:
        """Describe each token by the words and tags around it, to learn chunks or named entities.

        Example: fsel features chunk --corpus conll --types NP
        """
        return self._build("chunk", options)

    @command(TagOptions, "features tag")
    def features_tag(self, options: TagOptions) -> Built:
        """Describe each token by its affixes, its neighbours and the tags before, to learn tags.

        Example: fsel features tag --corpus conll
        """
        return self._build("tag", options)

    @command(TextOptions, "features text")
    def features_text(self, options: TextOptions) -> Built:
        """Describe each document by its word and character n-grams.

        Example: fsel features text --words 1:2
        """
        return self._build("text", options)

    @command(SqlFeaturesOptions, "features sql")
    def features_sql(self, options: SqlFeaturesOptions) -> Built:
        """Build a dataset from a query that gives a row per cell: instance, label and feature.

        The query may also give value, split, group and attribute. A null feature makes a row
        without cells.

        Example: fsel features sql "select word as instance, label, word[-2:] as feature from lexicon"
        """
        return self._build("sql", options)

    @command(MatrixOptions, None)
    def features_matrix(self, options: MatrixOptions) -> Built:
        """Store a matrix that you already have as a dataset. Its columns keep their order."""
        return self._build("matrix", options)

    @command(SelectOptions, "select", SELECTORS)
    def select(self, options: SelectOptions) -> Selected:
        """Rank the features, on all rows but the held-out split, and list the best.

        Each comes with its class, its direction, an effect size and an example. By default it keeps
        100 by l1. If you name a method but no size, l1 keeps those with a weight at -C 1, and any
        other method keeps 100.

        Example: fsel select pos --method bd --k 200
        """
        return self._run(select, options)

    @command(EvaluateOptions, "evaluate", SELECTORS, CLASSIFIERS)
    def evaluate(self, options: EvaluateOptions) -> Evaluated:
        """Score a classifier on the test split, or else the dev split, or else by cross-validation.

        Each fold selects its own features, from its training rows alone.

        Example: fsel evaluate pos --method l1 --k 200 --classes noun,verb
        """
        return self._run(evaluate, options)

    @command(SweepOptions, "sweep", SELECTORS, CLASSIFIERS)
    def sweep(self, options: SweepOptions) -> Swept:
        """Find how many features you need, by scoring each method at each size.

        The answer is the smallest set that scores within --tolerance of the best point. The sweep
        says whether the data confirms that with 90% confidence, and gives the command that trains
        the set. Without sizes, it chooses some and refines them around the answer. In Python, a
        tolerance of None asks for no answer.

        Example: fsel sweep pos --plot sweep.png
        """
        return self._run(sweep, options)

    @command(TuneOptions, "tune", SELECTORS, CLASSIFIERS)
    def tune(self, options: TuneOptions) -> Tuned:
        """Hold out a quarter, tune each method's size on the rest, and score the quarter once.

        A test split, or else a dev split, takes the quarter's place. A method is tuned over --k,
        unless you give sizes of its own kind, such as --p for chi2 or -C for l1.

        Example: fsel tune elision-short
        """
        return self._run(tune, options)

    @command(CompareOptions, "compare", SELECTORS, CLASSIFIERS)
    def compare(self, options: CompareOptions) -> Compared:
        """Score several classifiers on the same folds and features, each against the best.

        Example: fsel compare pos --models logistic,nb-bernoulli,tree --method chi2 --k 200
        """
        return self._run(compare, options)

    @command(TrainOptions, "train", SELECTORS, CLASSIFIERS)
    def train(self, options: TrainOptions) -> Trained:
        """Select, fit on all rows but the held-out split, and save a model of the kept features.

        Example: fsel train pos --method bd --k 200 --out pos.model
        """
        return self._run(train, options)

    @command(PredictOptions, "predict")
    def predict(self, options: PredictOptions) -> "pl.DataFrame":  # noqa: UP037
        """Apply a saved model to new input.

        Each instance gets a row: `name`, `label`, `probability`, and `probabilities` by class. A
        chunker or tagger gives a row for each line of its input instead, where `line` is that line
        with the label added; only a crf has probabilities there. Only a part-of-speech model reads
        the store, for its n-grams. In Python, a data frame serves as a file, and `fsel.load` keeps
        a model open for many calls.

        Example: fsel predict pos.model happily table
        """
        return self._run(predict, options)

    @command(ScoreOptions, "score")
    def score(self, options: ScoreOptions) -> Scores:
        """Score a file's predicted labels against its true ones, or a model on a labelled file.

        Without --model, the last two columns are the true and the predicted label, unless a header
        or --columns names `gold` and `predicted`. Chunks are scored whole, as conlleval does.

        Example: fsel score tagged.txt --types NP
        """
        if options.model is None:
            return score_file(options)
        return self._run(score_model, options.model, options)

    @command(ExplainWordOptions, "explain word")
    def explain_word(self, options: ExplainWordOptions) -> WordExplanation:
        """Show a word's typical, neutral and unlikely neighbours, with their ratios and counts.

        Example: fsel explain word they
        """
        return self._run(explain_word, options)

    @command(ExplainFeatureOptions, "explain feature")
    def explain_feature(self, options: ExplainFeatureOptions) -> FeatureExplanation:
        """Show a feature's counts, statistics and latest weights, with instances that have it.

        Example: fsel explain feature left:to:typical --dataset pos
        """
        return self._run(explain_feature, options)

    @command(ExplainPredictionOptions, "explain prediction")
    def explain_prediction(self, options: ExplainPredictionOptions) -> PredictionExplanation:
        """Show what each feature adds to the lead of the likeliest class over the runner-up.

        For a token, it explains the label that was given, against the best labelling of the sentence
        that gives it another.

        Example: fsel explain prediction pos.model happily
        """
        return self._run(explain_prediction, options)

    @command(ReportOptions, "report")
    def report(self, options: ReportOptions) -> Reported:
        """Lay out recorded runs for reading: curves, top features, confusions and errors.

        An HTML page works offline. Its features can be sorted and searched, and a click on one, or
        on a count of errors, shows examples. The newest run comes first. A CSV file has only each run's main table.

        Example: fsel report --out report.html
        """
        return self._run(report, options)

    @command(ReproduceOptions, "reproduce")
    def reproduce(self, options: ReproduceOptions) -> Reproduced:
        """Run the thesis's experiments on what the store holds, and compare with its figures.

        Each of its claims held, did not hold, or is inconclusive, by a paired interval over
        several seeds. The datasets that this builds are named `thesis-...`.

        Example: fsel reproduce pos
        """
        self._catalog.check_output(options.out)
        # The recipes are users of this class, so they are found by name, as a registry's code is.
        return load("fsel.reproduce.command:reproduce")(self, options)

    @command(StatusOptions, "status")
    def status(self, options: StatusOptions) -> Status:
        """List the store's sources, datasets, saved tables and runs, and say what is stale or damaged.

        Example: fsel status
        """
        return self._run(status, options.verify)

    @command(QueryOptions, "sql")
    def rows(self, options: QueryOptions) -> list[Json]:
        """Run SQL over the store's views and macros, and give plain rows.

        The rows hold only what JSON can hold, so an infinity or NaN becomes null. With --save,
        the one row that is given describes the new table.

        Example: fsel sql "from bigrams where w1 = 'they' order by count desc limit 5"
        """
        return self._run(rows, options)

    @command(QueryOptions, None)
    def sql(self, options: QueryOptions) -> "pl.DataFrame":  # noqa: UP037
        """Run SQL over the store's views and macros, and give a Polars frame."""
        return self._run(frame, options)

    @command(ShellOptions, "shell")
    def shell(self, options: ShellOptions) -> int:
        """Open the stock DuckDB shell on the store. It can stay open while fsel writes.

        Example: fsel shell -c "from sources"
        """
        return self._run(shell, options.arguments)

    @command(DatasetOptions, None)
    def dataset(self, options: DatasetOptions) -> "Dataset":  # noqa: UP037
        """Load a dataset: `x` is a SciPy matrix, and `instances` and `features` are frames."""
        return self._run(datasets.load, options.name, options.ambiguous)

    @command(ExportOptions, "export", EXPORTS)
    def export(self, options: ExportOptions) -> Exported:
        """Write a dataset as a matrix file, a model as Python or JSON, or the store as one database.

        A linear model of texts or tables becomes one module that needs only Python's standard
        library: `fsel export reviews.model --out reviews.py`.

        Example: fsel export pos --format npz --out pos.npz
        """
        return self._run(export, options)

    @command(RemoveOptions, "remove")
    def remove(self, options: RemoveOptions) -> Removed:
        """Take a source, dataset, saved table or run out of the store. `fsel clean` frees its space.

        Example: fsel remove pos-narrow
        """
        return self._run(remove, options.name)

    @command(CleanOptions, "clean")
    def clean(self, options: CleanOptions) -> Cleaned:
        """Delete the files of replaced and removed data.

        Example: fsel clean
        """
        return self._run(clean, options.unfinished)

    def _run[**P, R](
        self,
        function: Callable[Concatenate[Catalog, P], R],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> R:
        return function(self._catalog, *arguments, **keywords)

    def _ingest(self, format: str, options: Options) -> Any:
        return self._run(FORMATS[format].load(), options)

    def _build(self, task: str, options: Options) -> Any:
        return self._run(TASKS[task].load().build, options)


def _delete(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a forked worker
        shutil.rmtree(folder, ignore_errors=True)


@storeless(ScoreFileOptions)
def score(options: ScoreFileOptions) -> Scores:
    """Score a file whose last two columns are the true and the predicted label."""
    return score_file(options)


def _declare(verb: str, component: Component, run: Callable[[Store, str, Options], Any]) -> None:
    """Give a format or task its command, unless `Store` has a method for it already."""
    name = f"{verb}_{component.name}".replace("-", "_")
    if hasattr(Store, name) or component.options is Options:
        return

    def method(self: Store, options: Options) -> Any:
        return run(self, component.name, options)

    method.__name__, method.__doc__ = name, component.title
    setattr(Store, name, command(component.options, f"{verb} {component.name}")(method))


for _format in FORMATS.components():
    _declare("ingest", _format, Store._ingest)
for _task in TASKS.components():
    _declare("features", _task, Store._build)
