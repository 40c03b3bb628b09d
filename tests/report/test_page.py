"""The report's page, in a real browser."""

import shutil

import numpy as np
import polars as pl
import pytest

import fsel

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
ODD = ["</script>", '"', "<img src=x onerror=alert(1)>"]
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("pages"), np.random.default_rng(0)
    store = fsel.Store(folder / "store")
    x = rng.random((200, 60)) < np.linspace(0.02, 0.3, 60)
    store.features_matrix(x, x[:, 0], feature_names=[*ODD, *(f"f{n}" for n in range(57))])
    store.report(folder / "features.html", runs=store.select("matrix", method="chi2", k=60).run)
    texts = [f"{'a dull' if n % 2 else 'a fine'} film </script> no{n}" for n in range(40)]
    labels = ["good" if n % 2 == 0 or n == 7 else "bad" for n in range(40)]
    store.ingest_documents(pl.DataFrame({"text": texts, "label": labels}))
    store.features_text(words=1)
    store.report(folder / "texts.html", runs=store.evaluate("text", folds=4).run)
    return folder


@pytest.fixture(params=[1280, 360], ids=["wide", "narrow"])
def opened(browser, pages, request):
    """It fails on any request but the page's own, any error, and a page wider than the window."""
    page, seen = browser.new_page(viewport={"width": request.param, "height": 800}), []
    page.on("request", lambda each: each.url.startswith("data:") or seen.append(each.url))
    page.on("pageerror", seen.append)
    page.on("dialog", seen.append)
    page.on("console", lambda message: seen.append(message.text))

    def opened(name):
        page.goto((pages / name).as_uri())
        assert seen.pop(0).endswith(name)
        return page

    yield opened
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
    assert seen == []
    page.close()


def column(page, heading):
    place = page.locator("th").all_text_contents().index(heading)
    return page.locator(f"td:nth-child({place + 1})").all_text_contents()


def test_sorting_takes_in_the_rows_that_are_not_shown_yet(opened):
    page = opened("features.html")
    assert len(column(page, "rows")) == 25
    page.get_by_role("button", name="Show more").click()
    counts = sorted(map(int, column(page, "rows")))
    assert len(counts) == 60
    page = opened("features.html")
    for expected in (counts, counts[::-1]):
        page.get_by_role("button", name="rows").click()
        assert list(map(int, column(page, "rows"))) == expected[:25]


@pytest.mark.parametrize("name", ODD)
def test_search_finds_a_feature_and_a_click_shows_rows_that_have_it(opened, name):
    page = opened("features.html")
    page.get_by_role("searchbox").fill(name.upper())
    assert column(page, "feature") == [name]
    assert page.get_by_role("status").text_content() == "1 of 1"
    page.locator("td button").click()
    assert page.locator("dialog h3").text_content() == name
    assert set(page.locator("dialog mark").all_text_contents()) == {name}
    page.keyboard.press("Escape")
    assert not page.locator("dialog").is_visible()


def test_a_word_shows_in_its_text_and_a_cell_of_the_confusion_matrix_shows_its_rows(opened):
    page = opened("texts.html")
    assert page.locator("h2 + p").text_content().startswith("logistic on all 45 features scores")
    page.get_by_role("button", name="dull", exact=True).click()
    assert page.locator("dialog mark").all_text_contents() == ["dull"] * 3
    assert "a dull film </script> no" in page.locator("dialog li").first.text_content()
    page.get_by_role("button", name="Close").click()
    page.locator("figure", has_text="Confusion").get_by_role("button", name="1", exact=True).click()
    assert page.locator("dialog h3").text_content() == "good, given bad"
    [example] = page.locator("dialog li").all_text_contents()
    assert example.endswith("(good)a dull film </script> no7")
