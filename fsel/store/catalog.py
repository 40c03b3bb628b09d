"""Opening a store: what it holds, SQL over it, and the one way to change its manifest."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from duckdb import DuckDBPyConnection
lazy from filelock import FileLock

from fsel import sql
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, check_writable, fingerprint, write_text
from fsel.store import manifest as manifests
from fsel.store import views
from fsel.store.listings import LISTINGS
from fsel.store.manifest import Entry, Manifest
lazy from fsel.store.damage import damaged

NOT_UTF8 = re.compile(r"[\udc80-\udcff]")  # how Python holds such bytes of a path


def default_path() -> Path:
    return Path(os.environ.get("FSEL_STORE") or "fsel-store").expanduser().absolute()


class ReadOnlyError(FselError):
    """The store cannot be written to."""


class Catalog:
    """A store's folder. Each call sees the last finished write."""

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = Path(path).expanduser().absolute() if path else default_path()
        _check_path(self.path)
        manifest = self.manifest()
        if (self.path / manifests.MANIFEST).exists() and self._views_lag(manifest):
            with suppress(ReadOnlyError, OSError), self.locked() as latest:
                self._write_views(latest)

    def __repr__(self) -> str:
        return f"Catalog({str(self.path)!r})"

    def manifest(self) -> Manifest:
        return manifests.load(self.path)

    def entry(self, name: str, role: str | None = None) -> Entry:
        """The source, dataset or saved table called `name`, or an error that lists what there is."""
        entries = self.manifest().entries
        if not isinstance(name, str):
            raise FselError(f"Give a name, as `status` lists them, not a {type(name).__name__}.")
        if name in entries and role in (None, entries[name].role):
            return entries[name]
        known = ", ".join(n for n, entry in entries.items() if role in (None, entry.role))
        verb = "features" if role == "dataset" else "ingest"
        hint = f"It has: {known}." if known else f"It has none yet: see `fsel {verb} --help`."
        raise FselError(f"{self.path} has no {role or 'source, dataset or table'} {name!r}. {hint}")

    def source_with(self, tables: Collection[str], name: str | None, flag: str, remedy: str) -> str:
        """`name` if that source has one of `tables`; without a name, the only source that has."""
        entries = self.manifest().entries
        for table in tables:  # in order of preference
            having = [n for n, entry in entries.items() if entry.parts(table)]
            if name in having:
                return str(name)
            if name is None and len(having) > 1:
                raise FselError(f"Several sources fit: {', '.join(having)}. Pick one with {flag}.")
            if name is None and having:
                return having[0]
        if name is not None:
            self.entry(name, "source")
        where = f"The source {name!r}" if name else f"The store {self.path}"
        raise FselError(f"{where} has no {' or '.join(tables)}. Run `{remedy}` first.")

    def files(self, name: str, entry: Entry, table: str | None = None) -> list[Path]:
        """Where the parts of `entry` are, having checked that they are whole."""
        self.check(Manifest({name: entry}), None if table is None else [table])
        return [self.path / part.path for part in entry.parts(table)]

    def check_output(self, out: PathLike, but: Collection[str] = ()) -> None:
        """Refuse to write over the store, or over a file ingested for any entry `but` these."""
        path, root = check_writable(out), self.path.resolve()
        own = {root / name for name in (manifests.MANIFEST, "views.sql", "parts")}
        if not own.isdisjoint([path, *path.parents]):
            raise FselError(f"{out} is one of the store's own files. Give another name.")
        ingested = fingerprint(path) if path.exists() else None
        for name, entry in self.manifest().entries.items():
            if name not in but and ingested in entry.fingerprints():
                raise FselError(f"{out} is what {name!r} was ingested from. Give another name.")

    def check(self, manifest: Manifest, tables: Collection[str] | None = None) -> None:
        """Read the parts of `manifest`, and raise an error that names the first damaged one."""
        owners = {
            part: (name, entry.role)
            for name, entry in (*manifest.entries.items(), *manifest.runs.items())
            for part in entry.parts()
            if tables is None or part.table in tables
        }
        if broken := damaged(self.path, list(owners)):
            name, role = owners[broken[0]]
            raise FselError(
                f"{self.path / broken[0].path} is missing or damaged. Restore it, or run "
                f"`fsel remove {name}` and make that {role} again."
            )

    def connect(
        self,
        entries: dict[str, Entry] | Manifest | None = None,
        tables: Collection[str] | None = None,
    ) -> DuckDBPyConnection:
        """An in-memory DuckDB with the store's views; only `entries` and `tables`, if given.

        Every part behind those views is checked first, so ask for no more than will be read.
        """
        manifest = Manifest(entries) if isinstance(entries, dict) else entries or self.manifest()
        self.check(manifest, tables)
        names = None if tables is None else {*tables, *LISTINGS, *sql.MACROS}
        return self.connect_unchecked(manifest, names)

    def connect_for(self, manifest: Manifest, query: str) -> DuckDBPyConnection:
        """As `connect`, with only what the names in `query` rest on. Each definition takes time."""
        self.check(manifest, names := views.needed(query, manifest))
        return self.connect_unchecked(manifest, names)

    def connect_unchecked(
        self, manifest: Manifest, names: Collection[str] | None
    ) -> DuckDBPyConnection:
        """With what `views.script` makes of `names`, for a caller that has checked the parts."""
        return sql.connect(macros=()).execute(self.root_statement() + views.script(manifest, names))

    def root_statement(self) -> str:
        """The SQL that tells the views where the store is."""
        return f"set variable fsel_root = {sql.unglobbed(self.path)};\n"

    @contextmanager
    def locked(self) -> Iterator[Manifest]:
        """Hold the store's lock, making the store if there is none, and yield its manifest."""
        self.manifest()  # a folder that is not ours is refused before anything is put in it
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except PermissionError as error:
            raise ReadOnlyError(f"{self.path} cannot be made. Give another --store.") from error
        if not os.access(self.path, os.W_OK):
            raise ReadOnlyError(f"{self.path} is read-only. Copy it, or give another --store.")
        with FileLock(self.path / ".fsel-lock"):
            manifest = self.manifest()
            if not (self.path / manifests.MANIFEST).exists():
                self._publish(manifest)
            yield manifest

    @contextmanager
    def editing(self) -> Iterator[Manifest]:
        """Yield the manifest under the lock, and publish it if the block succeeds."""
        with self.locked() as manifest:
            yield manifest
            self._publish(manifest)

    def new_run_number(self) -> int:
        """A number that no other run has had, or will get."""
        with self.locked() as manifest:
            manifest.last_run += 1
            manifests.save(self.path, manifest)  # the views are as they were
        return manifest.last_run

    def _publish(self, manifest: Manifest) -> None:
        manifests.save(self.path, manifest)
        with suppress(OSError):  # the change has happened; the next open repairs views.sql
            self._write_views(manifest)

    def _write_views(self, manifest: Manifest) -> None:
        write_text(self.path / "views.sql", views.script(manifest))

    def _views_lag(self, manifest: Manifest) -> bool:
        path = self.path / "views.sql"
        return not path.exists() or path.read_bytes() != views.script(manifest).encode()


def _check_path(path: Path) -> None:
    """Refuse the paths that DuckDB cannot be told. In a pattern, it parts folders at `\\`."""
    text = path.as_posix()
    if NOT_UTF8.search(text):
        problem = "is not valid UTF-8"
    elif "\\" in text and re.search(r"[*?\[]", text):
        problem = "has both a backslash and one of * ? ["
    else:
        return
    raise FselError(f"The path {path} {problem}. Rename the folder, or give another --store.")


def check_name(manifest: Manifest, name: str, role: str) -> None:
    """Refuse a name that is unusable, or that something of the other role already has."""
    if not re.fullmatch(r"(?!\d+$)[^\s\-\x00-\x1f][^\x00-\x1f]{0,99}", name):
        raise FselError(
            f"{name!r} cannot be a name. Use up to 100 characters on one line, not starting "
            "with a space or '-', and not digits alone, which stand for runs."
        )
    if name in manifest.entries and manifest.entries[name].role != role:
        raise FselError(
            f"{name!r} is already the name of a {manifest.entries[name].role}. Give the new "
            f"{role} another with --name, or run `fsel remove {name}`."
        )
