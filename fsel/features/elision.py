"""Elision: spans of phonemes from the end of a stem, with one feature chosen at each position."""

import re
from dataclasses import asdict, replace

import numpy as np
import polars as pl

from fsel.features.cells import from_cells
from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.formats import phonology
from fsel.formats.stems import read_stems
from fsel.io.items import read_items
from fsel.io.line_counts import LineCounts
from fsel.io.paths import expand
from fsel.linguistics import grams
from fsel.linguistics.compounds import VOWELS
from fsel.linguistics.lowercase import lower
from fsel.linguistics.phonology import Phonology
from fsel.models.file import Model
from fsel.runtime.errors import FselError
from fsel.runtime.jit import kernel
from fsel.runtime.progress import log
from fsel.spec.dataset import Dataset, matrix
from fsel.spec.options.elision import EXTRAS, FULL, SHORT, ElisionOptions
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built
from fsel.store import datasets
from fsel.store.catalog import Catalog, check_name

MAX_CELLS = 600_000_000
MAX_POSSIBLE = 200_000_000  # columns that could occur


class ElisionRecipe(Recipe):
    positions: int
    span: int
    extras: list[str]
    phonology: dict[str, dict[str, list[str]]]  # the fields of `Phonology`


def build(store: Catalog, options: ElisionOptions) -> Built:
    name = options.name or ("elision-short" if options.short else "elision")
    check_name(store.manifest(), name, "dataset")
    positions = options.positions or (SHORT if options.short else FULL)
    recipe = ElisionRecipe(
        task="elision",
        positions=positions,
        span=min(options.span, positions),
        extras=list(EXTRAS if "all" in options.extras else options.extras),
        phonology=asdict(phonology.load(options.graphemes, options.phonemes, list(options.use))),
        both_protocols=True,
    )
    stems = store.source_with(["stems"], options.stems, "--stems", "fsel ingest stems PATH")
    entry = store.entry(stems)
    listing = datasets.read_table(store, stems, entry, "stems").rename({"stem": "name"})
    dataset = dataset_of(listing.with_columns(split=pl.lit("train")), recipe)
    known = dataset.instances["known"]
    if not known.any():
        raise FselError(f"No stem of {stems!r} is in these tables' alphabet. See --graphemes.")
    dataset = dataset.rows(known.to_numpy())
    dataset.instances.drop_in_place("known")
    lost = {} if known.all() else {"with a sign that the tables lack": int((~known).sum())}
    return replace(datasets.save(store, name, dataset, {stems: entry}), lost=lost)


def featurise(model: Model[ElisionRecipe], new: NewInput) -> Dataset:
    stems = read_items(new.inputs, new.encoding, "stem", new.layout)
    return dataset_of(pl.DataFrame({"name": stems}), model.recipe)


def read_labelled(model: Model[ElisionRecipe], new: NewInput) -> Labelled:
    truth = read_stems(expand(new.inputs, new.encoding), LineCounts(), new.layout)
    return Labelled(truth["stem"], truth)


def dataset_of(instances: pl.DataFrame, recipe: ElisionRecipe) -> Dataset:
    """Spans and their features are taken in name order, so the columns need no sorting."""
    tables, reach = Phonology(**recipe.phonology), recipe.positions
    sounds = [tables.pronounce(stem) or [] for stem in instances["name"]]
    values = pl.Series(sorted({f"[{f}]" for each in tables.phonemes.values() for f in each}))
    ids = {value[1:-1]: n for n, value in enumerate(values)}
    sets = [[], *(sorted({ids[f] for f in each}) for each in tables.phonemes.values())]
    table, sizes = _padded(sets, max(map(len, sets))), np.array(list(map(len, sets)))
    numbers = {phoneme: n for n, phoneme in enumerate(tables.phonemes, 1)}
    ends = _padded([[numbers[s] for s in each[: -reach - 1 : -1]] for each in sounds], reach)

    heads = {
        f"pos {far}{f'-{near}' * (near < far)}: ": (far, near)
        for far in range(1, reach + 1)
        for near in range(max(1, far - recipe.span + 1), far + 1)
    }
    spans = np.array([heads[head] for head in sorted(heads)])
    rooms = [len(values) ** int(far - near + 1) for far, near in spans]
    lengths = sum(sizes[ends[:, near - 1 : far]].prod(axis=1, dtype=float) for far, near in spans)
    _announce(float(np.sum(lengths)), sum(rooms))
    extra = _extras(instances, sounds, recipe)
    indptr = np.append(0, np.cumsum(lengths)).astype(np.int64) + extra.x.indptr
    starts = np.append(0, np.cumsum(rooms))
    indices, seen = np.empty(indptr[-1], np.int32), np.zeros(starts[-1] + extra.x.shape[1], bool)
    _products(
        ends,
        table,
        sizes,
        spans,
        starts,
        len(values),
        extra.x.indptr,
        extra.x.indices,
        indices,
        seen,
    )
    _renumber(indices, np.cumsum(seen, dtype=np.int32))

    names = []
    for head, start, room, (far, near) in zip(sorted(heads), starts, rooms, spans, strict=False):
        members = np.unravel_index(
            np.flatnonzero(seen[start : start + room]), [len(values)] * (far - near + 1)
        )
        names.append((head + grams.joined([values] * len(members), members, "")).alias("name"))
    features = pl.concat([*names, extra.names]).to_frame()
    instances = instances.with_columns(known=np.array(list(map(bool, sounds))))
    return Dataset(matrix(indptr, indices, len(features)), instances, features, recipe)


def _announce(cells: float, possible: int) -> None:
    size = f"{cells:,.0f} cells ({4 * cells / 1e6:,.0f} MB) in at most {min(possible, cells):,.0f} columns"
    if cells > MAX_CELLS or possible > MAX_POSSIBLE:
        raise FselError(
            f"That would be {size}, of {possible:,} possible ones. The limits are {MAX_CELLS:,} cells "
            f"and {MAX_POSSIBLE:,} possible columns. Lower --span or --positions, or --use fewer features."
        )
    if cells > 1e6:
        log.info("Building %s.", size)


def _padded(rows: list[list[int]], width: int) -> np.ndarray:
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int32).reshape(
        len(rows), width
    )


def _extras(instances: pl.DataFrame, sounds: list[list[str]], recipe: ElisionRecipe) -> Dataset:
    """Features beyond the thesis's. Their names all sort after `pos`."""
    graphemes = recipe.phonology["graphemes"]
    vowels = {sound for g, said in graphemes.items() if set(g) <= VOWELS for sound in said}
    cells = []
    for row, (stem, said) in enumerate(
        zip(instances["name"], sounds, strict=True) if recipe.extras else ()
    ):
        shape = "#" + "".join("V" if sound in vowels else "C" for sound in said)
        letters, syllables = "#" + re.sub(r"\W", "", lower(stem)), shape.count("V")
        found = {
            "suffix": {f"suffix: {letters[-n:]}" for n in range(1, 8)},
            "shape": {f"shape: {shape[-n:]}" for n in range(3, 9)},
            "size": {
                f"size: {min(syllables, 6)} syllables",
                f"size: {min(len(said), 12)} phonemes",
            },
        }
        cells += [(row, name) for extra in recipe.extras for name in found[extra] if said]
    return from_cells(
        instances, pl.DataFrame(cells, {"row": int, "feature": str}, orient="row"), recipe
    )


@kernel
def _products(
    ends: np.ndarray,
    table: np.ndarray,
    sizes: np.ndarray,
    spans: np.ndarray,
    starts: np.ndarray,
    base: int,
    extra_indptr: np.ndarray,
    extra_indices: np.ndarray,
    out: np.ndarray,
    seen: np.ndarray,
) -> None:
    """Write each stem's combinations as numbers in `base`, after their span's start."""
    at = 0
    for stem in range(len(ends)):
        for s in range(len(spans)):
            far, near = spans[s]
            count = 1
            for position in range(near - 1, far):
                count *= sizes[ends[stem, position]]
            if count == 0:
                continue
            # From the last digit to the first: each feature repeats the block so far.
            out[at], count, unit = starts[s], 1, 1
            for position in range(near - 1, far):
                phoneme = ends[stem, position]
                for f in range(sizes[phoneme] - 1, -1, -1):
                    step = table[phoneme, f] * unit
                    for i in range(count):
                        out[np.uint64(at + f * count + i)] = out[np.uint64(at + i)] + step
                count *= sizes[phoneme]
                unit *= base
            at += count
        for cell in range(extra_indptr[stem], extra_indptr[stem + 1]):
            out[at] = starts[-1] + extra_indices[cell]
            at += 1
    for code in out:
        seen[np.uint32(code)] = True


@kernel
def _renumber(codes: np.ndarray, seen_so_far: np.ndarray) -> None:
    for cell in range(len(codes)):
        codes[cell] = seen_so_far[np.uint32(codes[cell])] - 1


TASK = TaskCode(ElisionRecipe, featurise, build, read_labelled, names_label=False)
