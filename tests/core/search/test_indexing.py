import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from phylo_core import CancelledError, PhyloError, Work
from phylo_core.search.indexing import forget, index
from phylo_core.search.query import Query
from phylo_core.search.searcher import Searcher
from planted import photo

KILLED_WHILE_WRITING = """
import os, sqlite3, sys
library = sqlite3.connect(sys.argv[1])
library.execute("PRAGMA cache_size = 1")
library.execute("DELETE FROM details")
library.execute("UPDATE about SET model = x''")
os._exit(9)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "drive").mkdir()
    for name in ("astronaut", "cat", "coffee"):
        photo(name, 160).save(tmp_path / "drive" / f"{name}.bmp")
    return tmp_path / "drive"


@pytest.fixture
def library(folder, tmp_path):
    index(folder, tmp_path / "library")
    return tmp_path / "library"


def found(library, name, **options):
    with Searcher(library, **options) as searcher:
        hits = searcher.search(Query.of_pixels(np.asarray(photo(name)))).hits
    return {hit.path.name: hit.entry.state for hit in hits}


def counts(indexed):
    return indexed.read, indexed.unchanged, len(indexed.skipped), indexed.forgotten


def test_a_second_run_reads_only_what_is_new_or_changed(folder, library):
    assert counts(index(folder, library)) == (0, 3, 0, 0)
    (folder / "cat.bmp").rename(folder / "kitten.bmp")
    photo("rocket", 160).save(folder / "coffee.bmp")
    assert found(library, "cat") == {"cat.bmp": "missing"}
    assert counts(index(folder, library)) == (2, 1, 0, 1)
    assert found(library, "cat") == {"kitten.bmp": "present"}
    assert (found(library, "coffee"), found(library, "rocket")) == ({}, {"coffee.bmp": "present"})


def test_a_change_that_keeps_the_size_and_date_is_seen(folder, library):
    before = (cat := folder / "cat.bmp").stat()
    photo("rocket").resize(photo("cat", 160).size).save(cat)
    os.utime(cat, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (cat.stat().st_size, found(library, "cat")) == (before.st_size, {"cat.bmp": "changed"})
    assert counts(index(folder, library)) == (1, 2, 0, 0)


def test_other_folders_are_left_alone(folder, library):
    (sibling := folder.with_name("drive2")).mkdir()
    photo("rocket", 160).save(sibling / "rocket.png")
    index(sibling, library)
    assert [part.pictures for part in index(folder, library).folders] == [3, 1]


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_is_kept_until_it_is_forgotten(folder, library, mount_point_stays):
    away = folder.rename(folder.with_name("away"))
    if mount_point_stays:
        folder.mkdir()
    (offline,) = index(folder, library).folders
    assert (offline.pictures, offline.online) == (3, False)
    assert found(library, "cat") == {"cat.bmp": "offline"}
    away.replace(folder)
    assert counts(index(folder, library)) == (0, 3, 0, 0)
    assert (forget(folder, library), found(library, "cat")) == (3, {})


def test_files_that_are_not_pictures_are_listed_every_time(folder, library):
    (folder / "empty.jpg").touch()
    (folder / "link.jpg").symlink_to("nowhere")
    first, second = index(folder, library), index(folder, library)
    assert first.skipped == second.skipped
    assert [file.name for file in second.skipped] == ["empty.jpg", "link.jpg"]


def test_an_undecodable_name_is_kept(folder, library):
    (folder / "cat.bmp").rename(folder / (name := os.fsdecode(b"\xff'%.bmp")))
    index(folder, library)
    assert found(library, "cat") == {name: "present"}


def test_a_library_does_not_index_itself(folder):
    assert counts(index(folder, folder / "library")) == (3, 0, 0, 0)


def test_a_cancelled_run_resumes(folder, tmp_path):
    work = Work(progress=lambda progress: progress.done == 2 and work.cancel.set())
    with pytest.raises(CancelledError):
        index(folder, tmp_path / "library", work)
    assert counts(index(folder, tmp_path / "library")) == (1, 2, 0, 0)


def test_a_kill_in_the_middle_of_a_write_does_no_harm(library):
    before = library.read_bytes()
    subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, library], check=False)
    assert library.read_bytes() != before
    assert found(library, "cat") == {"cat.bmp": "present"}


def test_no_other_file_is_ever_taken_for_a_library(folder, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE files (name)")
    for path in (folder / "cat.bmp", tmp_path / "other.db"):
        before = path.read_bytes()
        with pytest.raises(PhyloError, match="is not a Phylo library"):
            index(folder, path)
        assert path.read_bytes() == before


def test_a_newer_library_is_refused(library):
    with closing(sqlite3.connect(library)) as newer:
        newer.execute("PRAGMA user_version = 2")
    with pytest.raises(PhyloError, match="newer Phylo"):
        Searcher(library)


def test_a_cut_off_library_is_reported(library):
    os.truncate(library, 50_000)
    with pytest.raises(PhyloError, match="Cannot use the library"):
        Searcher(library)


def test_a_damaged_model_is_reported(library):
    with closing(sqlite3.connect(library)) as damaged, damaged:
        damaged.execute("UPDATE about SET model = substr(model, 1, 5000)")
    with pytest.raises(PhyloError, match="its model is damaged"):
        Searcher(library)


def test_a_paper_library_stays_one(folder, tmp_path):
    index(folder, library := tmp_path / "library", method="paper")
    assert found(library, "cat") == {"cat.bmp": "present"}
    with pytest.raises(PhyloError, match="only the codes of the paper method"):
        Searcher(library, method="verified")
    with pytest.raises(PhyloError, match="made by the paper method"):
        index(folder, library, method="verified")


@pytest.mark.parametrize("method", ["verified", "hash", "paper"])
def test_a_library_of_format_1_still_opens(tmp_path, method):
    """It holds the cat and the coffee, from a drive that is absent, and a small model."""
    library = shutil.copy(Path(__file__).with_name("format-1.phylolib"), tmp_path)
    assert found(library, "cat", method=method) == {"cat.jpg": "offline"}
