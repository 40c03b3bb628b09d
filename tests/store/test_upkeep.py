from tests.support.stores import part_file, rows


def test_status_tells_what_is_stale(pos, cli, write):
    assert not pos.status()["datasets"][0]["stale"]
    pos.ingest_ldv(write("other", "w1 n\n"), replace=True)
    assert "STALE" in cli("status")


def test_remove_and_clean_delete_only_what_fsel_wrote(pos, cli):
    run = pos.select("pos")["run"]
    folder = part_file(pos, "pos").parent
    mine = [pos.path / "notes.txt", pos.path / "parts" / "mine.parquet", folder / "mine.parquet"]
    for file in mine:
        file.write_text("mine")
    cli("remove", "pos")
    cli("remove", run)
    assert rows(pos, "select (select count(*) from instances), (select count(*) from runs)") == [
        (0, 0)
    ]
    assert cli.json("clean")["bytes"] > 0
    assert list(folder.iterdir()) == [mine[2]]
    assert all(file.exists() for file in mine)
    assert rows(pos, "select count(*) from lexicon") == [(120,)]
    assert "It has: ngrams, ldv" in cli.error("remove", "pos")
