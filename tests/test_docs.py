"""The manual's commands, queries and Python, run as written on invented files."""

import re
import shlex
from pathlib import Path

import pytest

import fsel
from tests import manual
from tests.support.chunks import invent
from tests.support.commands import Cli
from tests.support.corpora import SZEGED, conllu
from tests.support.documents import reviews
from tests.support.tables import DAYS, weather

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    assert found, f"{page} has no {language} block"
    return found


def typed(page):
    lines = (line[2:] for block in blocks(page, "console") for line in block.splitlines())
    return [command for line in lines for command in re.split(r"; (?=fsel)", line)]


@pytest.mark.parametrize("page", manual.PAGES)
def test_generated_pages_are_current(page):
    assert (manual.DOCS / page).read_text("utf-8") == manual.PAGES[page](), "run tests/manual.py"


def test_links_lead_somewhere():
    targets = [
        page.parent / target
        for page in [ROOT / "README.md", *manual.DOCS.glob("*.md")]
        for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)", page.read_text("utf-8"))
    ]
    assert manual.DOCS / "tutorial.md" in targets
    assert [target for target in targets if not target.exists()] == []


@pytest.fixture
def run(write, tmp_path, monkeypatch, capfd):
    """Type a line in a folder that has the files which the manual names."""
    stems = [f"{a}{b}{end}" for a in "bkstv" for b in ("ak", "em", "ut") for end in ("or", "ár")]
    files = {
        "reviews.csv": "label,text\n" + "".join("{label},{text}\n".format(**r) for r in reviews()),
        "weather.csv": weather(DAYS.split()),
        "stems.tsv": "".join(f"{stem}\t{int(stem.endswith('or'))}\n" for stem in stems),
        "train.txt": invent(40, 0),
        "test.txt": invent(10, 1),
        "words.csv": "word,pos\nrun,verb\n",
        "novel.txt": "It was late.",
        "data.svm": "1 1:1\n",
        "szeged.xml": SZEGED["a.xml"],
    }
    for name, content in files.items():
        write(name, content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FSEL_STORE", raising=False)
    cli = Cli(fsel.Store(), capfd)

    def run(line):
        command, _, target = line.partition(" > ")
        arguments = shlex.split(command)[1:]
        out = cli(*arguments, *["-c", "from sources"] * (arguments == ["shell"]))
        assert out.strip(), line
        if target:
            Path(target).write_text(out)

    return run


@pytest.mark.slow
def test_the_manual(run, write):
    for line in typed("docs/tutorial.md"):
        run(line)
    store = fsel.Store()
    for query in blocks("docs/cookbook.md", "sql"):
        assert len(store.sql(query)), query
    exec("\n".join(blocks("docs/python.md", "python")), {})
    [config] = blocks("docs/tutorial.md", "toml")
    assert store.features_chunk(config=write("chunk.toml", config))["features"] > 0
    for line in [*typed("docs/selection.md"), *typed("README.md")]:
        run(line)


def test_the_page_on_deploying(run, monkeypatch, tmp_path):
    for line in typed("docs/deploying.md"):
        run(line)
    monkeypatch.syspath_prepend(tmp_path)
    exec("\n".join(blocks("docs/deploying.md", "python")), {})


@pytest.mark.slow
def test_the_page_on_word_classes(run, write):
    sentence = conllu("1 A a DET _ _ 2 det _ _", "2 kutya kutya NOUN _ _ 0 root _ _")
    write("hu_szeged-ud-train.conllu.gz", sentence)
    for line in typed("docs/word-classes.md"):
        run(line.replace("ud-*", "ud-train"))  # as a shell would
        if "explain feature" in line:  # the last on the sample, which the queries are about
            for query in blocks("docs/word-classes.md", "sql"):
                assert len(fsel.Store().sql(query)), query


@pytest.mark.slow
def test_the_page_on_sequences(run, write):
    for seed, name in enumerate(("train", "testa", "testb")):
        odd_one = "the DT O\nbig JJ B-ORG\n" if seed else ""  # for `chunk_errors` to show
        write(f"esp.{name}", invent(20, seed).replace("-NP", "-PER") + odd_one)
    for line in typed("docs/sequences.md"):
        run(line)
    [query] = blocks("docs/sequences.md", "sql")
    assert len(fsel.Store().sql(query))


@pytest.mark.slow
def test_the_examples_in_the_help(run, world, write, tmp_path):
    import lzma
    import zipfile

    for file in world.files:  # with the words that the examples ask about
        text = re.sub(r"\bw1\b", "they", re.sub(r"\bw2\b", "happily", file.read_text()))
        write(f"{file.name}.xz", lzma.compress(text.encode()))
    write("words.csv", world.word_list.read_bytes())
    write("tagged.txt", "a B-NP B-NP\n")
    with zipfile.ZipFile(tmp_path / "treebank.zip", "w") as archive:
        archive.writestr("a.mrg", "(NP (NN Rain))")
    examples = {name: each.example for name, each in manual.commands().items()}
    examples.pop("fsel reproduce")  # the tutorial runs a shorter one
    examples.pop("fsel demo")  # has a test of its own
    for name in [name for name in examples if name.startswith("fsel ingest")]:
        run(examples.pop(name))
    run("fsel features pos")
    run("fsel train pos --out pos.model")
    for name in sorted(examples, key=lambda name: ("explain" not in name, "features" not in name)):
        run(examples[name])
