import numpy as np


def test_l1_keeps_one_of_equal_columns_and_names_the_others(store):
    column = np.arange(40) % 2
    x = np.column_stack([column, np.arange(40) % 3 == 0, column, column])
    store.features_matrix(x, column, name="m", feature_names=list("abcd"))
    [feature] = store.select("m", method="l1", C=1)["features"]
    assert (feature["name"], feature["copies"]) == ("a", ["c", "d"])
    assert [f["name"] for f in store.select("m", method="l1", k=4)["features"]] == list("abcd")
