"""The formats that can be ingested. Each is the command `fsel ingest NAME`.

A format's code is a function `ingest(store, options)`.
"""

from fsel.spec.options.corpora import ConllOptions, PtbOptions, SzegedOptions
from fsel.spec.options.lists import LdvOptions, StemsOptions
from fsel.spec.options.ngrams import NgramsOptions
from fsel.spec.options.tables import DocumentsOptions, SvmlightOptions, TableOptions
from fsel.spec.options.texts import RunningTextOptions
from fsel.spec.registry import Component, Registry

Format = Component

FORMATS = Registry(
    "format",
    Format("ngrams", "N-gram counts", "fsel.ingest.ngrams.command:ingest", NgramsOptions),
    Format("ldv", "A word list with parts of speech", "fsel.ingest.ldv:ingest", LdvOptions),
    Format("ptb", "The Penn Treebank", "fsel.ingest.ptb:ingest", PtbOptions),
    Format("szeged", "The Szeged corpus and treebanks", "fsel.ingest.szeged:ingest", SzegedOptions),
    Format("conll", "A corpus of one token a line", "fsel.ingest.conll:ingest", ConllOptions),
    Format("stems", "Labelled stems", "fsel.ingest.stems:ingest", StemsOptions),
    Format("text", "Running text, as n-gram counts", "fsel.ingest.text:ingest", RunningTextOptions),
    Format("documents", "Labelled texts", "fsel.ingest.documents:ingest", DocumentsOptions),
    Format("table", "A table of categories and numbers", "fsel.ingest.table:ingest", TableOptions),
    Format("svmlight", "A labelled sparse matrix", "fsel.ingest.svmlight:ingest", SvmlightOptions),
)
