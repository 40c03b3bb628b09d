from fsel.linguistics import compounds


def test_groups_by_compound_head():
    stems = ["bokor", "csipkebokor", "vadcsipkebokor", "iker", "siker", "ház", "kutya", "kutyaház"]
    expected = ["bokor", "bokor", "bokor", "iker", "siker", "ház", "kutya", "ház"]
    assert compounds.groups(stems) == expected
