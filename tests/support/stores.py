"""Ways to look into a store."""


def rows(store, query):
    return store.sql(query).rows()


def snapshot(store):
    """Every file of the store with its content, locks aside."""
    files = (p for p in store.path.rglob("*") if p.is_file() and not p.name.endswith("lock"))
    return {path: path.read_bytes() for path in files}
