import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from phylo_core import (
    CancelledError,
    Case,
    Details,
    Note,
    PhyloError,
    Settings,
    Work,
    analyze,
    to_json,
)
from phylo_core.case import memo
from phylo_core.case.packing import pack_arrays, unpack_arrays
from phylo_core.case.results import pack_result, unpack_result
from phylo_core.compare.donors import Donor
from phylo_core.images.metadata import jpeg_rows, metadata_rows
from phylo_core.stages import reading
from phylo_core.table import Table
from planted import photo

EXAMPLES = Path(__file__).parent / "examples"
QUICK = Settings(rounds=5)


def plain(value):
    """Every field of a result, so that one that the format forgets is noticed."""
    if isinstance(value, Table):
        return value.default, {edge: value[edge] for edge in value}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(plain, value))
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value


def sql(path, query):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query).fetchall()


@pytest.fixture
def measured(monkeypatch):
    """The key of each measurement that is made, and the name of each file that is decoded."""
    keys, recall, read = [], memo.CaseMemo.recall, reading.read
    monkeypatch.setattr(
        memo.CaseMemo,
        "recall",
        lambda self, key, measure: recall(self, key, lambda: keys.append(key) or measure()),
    )
    monkeypatch.setattr(
        reading, "read", lambda file, **how: keys.append(file.name) or read(file, **how)
    )
    return keys


def test_a_case_gives_what_a_plain_analysis_gives(case, evidence):
    assert to_json(case.result) == to_json(analyze(evidence, QUICK))


def test_a_case_reopens_equal_with_the_evidence_gone_and_the_model_changed(
    case, evidence, monkeypatch
):
    case.override("root", 0, reason="The master")
    case.set_note(case.result.images[1].sha256, note := Note(text="'); DROP TABLE notes; 記"))
    case.set_details(details := Details(title="Viral", examiner="A. B."))
    shutil.rmtree(evidence)
    monkeypatch.setitem(memo.provenance(), "Model", "another")
    with Case(case.path) as again:
        assert plain(again.result) == plain(case.result)
        assert (list(again.notes.values()), again.details) == ([note], details)
        assert (again.outdated, again.unfinished) == (["Model"], False)
        assert [entry.action for entry in again.log][1:] == [
            "Run started",
            "Run finished",
            "Override 1: root",
        ]
        assert again.log[0].time.tzinfo == UTC


def test_donors_dates_and_the_published_method_are_saved(paper_analysis):
    saved = replace(
        paper_analysis,
        donors=[Donor(0, 1, (1, 2, 3, 4), (5, 6, 7, 8))],
        dates={2: [datetime(2020, 1, 2, 3, 4, 5)]},
    )
    loaded = unpack_result(pack_result(saved), [[image] for image in saved.images], [])
    assert plain(loaded) == plain(saved)


def test_arrays_keep_their_type_and_shape():
    arrays = [np.array(1.5), np.zeros((0, 4), int), np.eye(3, dtype="f4")[:, ::2].T, np.ones(2) > 0]
    loaded = unpack_arrays(pack_arrays(arrays))
    assert plain(loaded) == plain(arrays)
    assert [array.dtype for array in loaded] == [array.dtype for array in arrays]


def test_other_forest_settings_only_build_the_forests_again(case, evidence, monkeypatch):
    monkeypatch.delattr("phylo_core.case.case.analyze")
    found = to_json(case.run(settings=(settings := Settings(rounds=6, trees=3))))
    assert found["forests"] == to_json(analyze(evidence, settings))["forests"]


def test_repeating_a_run_measures_nothing(case, measured):
    before = to_json(case.result)
    assert to_json(case.run()) == before
    assert case.run(settings=Settings(rounds=6)).settings.rounds == 6
    assert measured == []


def test_adding_an_image_measures_only_it_and_keeps_the_notes(case, evidence, measured):
    case.set_note(sha256 := case.result.images[0].sha256, Note(url="https://example.org"))
    with Image.open(evidence / "coffee.jpg") as image:
        image.resize((240, 160)).save(evidence / "new.jpg", quality=70)
    with ThreadPoolExecutor(3) as pool:
        result = to_json(case.run(work=Work(pool)))
    assert result["forests"]["fusion"]["new.jpg"].startswith("coffee")
    old = {result["sha256"][name] for name in ("astronaut.jpg", "cropped.jpg", "smaller.jpg")}
    assert not [key for key in measured if key.split()[1:] and set(key.split()[1:]) <= old]
    assert {key for key in measured if key.endswith(".jpg")} == {"empty.jpg", "new.jpg"}
    assert case.notes[sha256].url == "https://example.org"
    first, second = (entry.detail for entry in case.log if entry.action == "Run finished")
    assert "reused" not in first and "Earlier measurements reused" in second


@pytest.mark.parametrize("what", ["Model", "Measuring code", "OpenCV"])
def test_stale_measurements_are_not_reused(case, measured, monkeypatch, what):
    monkeypatch.setitem(memo.provenance(), what, "another")
    case.run()
    assert "astronaut.jpg" in measured
    assert any(key.startswith("view") for key in measured)
    assert sql(case.path, "SELECT count(DISTINCT tag) FROM measurements") == [(1,)]


@pytest.mark.parametrize("released", [False, True])
def test_an_added_file_with_the_pixels_of_a_stored_one_is_identical(case, evidence, released):
    stored = case.result.images[0]
    if released:
        facts = "json_set(facts, '$.pixel_digest', sha256)"
        sql(case.path, f"UPDATE pictures SET tag = 'earlier', facts = {facts}")
    Image.fromarray(stored.load()).save(evidence / "same.png")
    identical = to_json(case.run())["identical"]
    assert any({stored.name, "same.png"} <= set(names) for names in identical)


def test_a_damaged_preview_is_noticed_on_opening(case):
    sql(case.path, "UPDATE pictures SET preview = substr(preview, 1, 99)")
    with Case(case.path) as again, pytest.raises(PhyloError, match="its result is damaged"):
        again.finished()


def test_a_file_changed_with_the_same_size_and_date_is_noticed(case, evidence):
    path = evidence / "turned.jpg"
    status, data = path.stat(), bytearray(path.read_bytes())
    data[-20] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert [file.name for file in case.verify().changed] == ["turned.jpg"]
    case.run()
    assert "Changed or gone since the last run: turned.jpg" in case.log[-1].detail


def test_a_cancelled_run_resumes(tmp_path, evidence, measured):
    work = Work(progress=lambda progress: progress.fraction > 0.6 and work.cancel.set())
    with Case(tmp_path / "c", create=True) as case:
        with pytest.raises(CancelledError):
            case.run(evidence, QUICK, work)
        assert (case.result, case.unfinished, case.log[-1].action) == (None, True, "Run cancelled")
        first = set(measured)
        measured.clear()
        result = case.run()
    assert first and not first & set(measured)
    assert to_json(result) == to_json(analyze(evidence, QUICK))


def test_a_killed_run_is_offered_back_and_resumes(tmp_path, evidence, measured):
    program = """
import os, pathlib, signal, sys
from phylo_core import Case, Settings, Work
from phylo_core.case import memo
memo.SAVE_SECONDS = 0
work = Work(progress=lambda it: it.fraction > 0.6 and os.kill(os.getpid(), signal.SIGKILL))
Case.new_scratch(pathlib.Path(sys.argv[1])).run(sys.argv[2], Settings(rounds=5), work)
"""
    killed = subprocess.run([sys.executable, "-c", program, tmp_path / "scratch", evidence])
    assert killed.returncode == -signal.SIGKILL
    (path,) = Case.abandoned(tmp_path / "scratch")
    with Case(path, scratch=True) as case:
        assert Case.abandoned(tmp_path / "scratch") == []
        assert case.log[-1].action == "Run started, not finished"
        result = case.run()
        actions = [entry.action for entry in case.log[1:]]
        assert actions == ["Run started, not finished", "Run started", "Run finished"]
        case.save_as(tmp_path / "kept.phylo")
        case.set_details(Details(title="After saving"))
    assert not [key for key in measured if key.startswith("view") or key.endswith(".jpg")]
    # Kernels that were just compiled and kernels from the cache may differ in their last bits.
    resumed, fresh = to_json(result), to_json(analyze(evidence, QUICK))
    assert resumed.pop("confidence") == pytest.approx(fresh.pop("confidence"), abs=1e-5)
    for name, change in fresh["changes"].items():
        matrix = np.array(change.pop("matrix"))
        assert np.array(resumed["changes"][name].pop("matrix")) == pytest.approx(matrix, abs=1e-4)
    assert resumed == fresh
    assert list((tmp_path / "scratch").iterdir()) == []
    with Case(tmp_path / "kept.phylo") as case:
        assert (to_json(case.result), case.details.title) == (to_json(result), "After saving")


def test_a_discarded_scratch_case_leaves_nothing(tmp_path):
    Case.new_scratch(tmp_path).discard()
    assert list(tmp_path.iterdir()) == []


def test_save_as_replaces_a_case_but_nothing_else(case, tmp_path, evidence):
    Case(tmp_path / "other", create=True).close()
    with pytest.raises(PhyloError, match="is not a Phylo case"):
        case.save_as(evidence / "coffee.jpg")
    case.save_as(tmp_path / "other")
    assert case.verify().ok
    assert len(sql(tmp_path / "other", "SELECT * FROM files")) == 7


def test_a_full_disk_loses_nothing(case, evidence):
    before = to_json(case.result)
    photo("cat").save(evidence / "cat.jpg")
    case._database.rows("PRAGMA max_page_count = 1")  # SQLite's own way to run out of room
    with pytest.raises(PhyloError, match="the disk is full"):
        case.run()
    with Case(case.path) as again:
        assert (to_json(again.result), again.unfinished) == (before, True)
        assert "cat.jpg" in to_json(again.run())["sha256"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("a,b\n"), "is not a Phylo case"),
        (lambda path: path.write_bytes(b""), "is not a Phylo case"),
        (lambda path: sql(path, "PRAGMA application_id = 0"), "is not a Phylo case"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "made by a newer Phylo"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged or cut off"),
        (lambda path: sql(path, "UPDATE results SET result = x'00'"), "its result is damaged"),
    ],
)
def test_what_is_not_a_sound_case_is_refused_and_left_as_it_is(tmp_path, spoil, cause):
    spoil(path := Path(shutil.copy(EXAMPLES / "format-1.phylo", tmp_path)))
    before = path.read_bytes()
    with pytest.raises(PhyloError, match=cause), Case(path, create=True) as case:
        case.finished()
    assert path.read_bytes() == before


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.phylo")), ids=lambda path: path.stem)
def test_a_case_of_each_released_format_opens(tmp_path, example):
    expected = json.loads(example.with_suffix(".json").read_text())
    with Case(shutil.copy(example, tmp_path)) as case:
        found = json.loads(json.dumps(to_json(case.result)))
        assert {key: found[key] for key in expected} == expected
        assert case.details.title == "Example"
        assert [note.account for note in case.notes.values()] == ["@someone"]
        assert all(image.preview.std() > 10 for image in case.result.images)


def test_offline_evidence_does_not_empty_the_result_and_is_found_by_hash(case, evidence, tmp_path):
    before = to_json(case.result)
    moved = evidence.rename(tmp_path / "moved")
    with pytest.raises(PhyloError, match="is part of the case but is not there"):
        case.run()
    assert len(case.verify().missing) == 6
    assert case.relocate(tmp_path) == 6
    assert (case.sources, case.verify().ok) == ([moved], True)
    assert to_json(case.run()) == before


def test_a_renamed_file_is_found_by_hash(case, evidence, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    moved = (evidence / "turned.jpg").rename(tmp_path / "elsewhere" / "caf\udce9")
    assert case.relocate(moved.parent) == 1
    assert case.verify(recompute=True).differing == []
    assert len(case.run().files) == 6


def test_a_case_among_its_evidence_is_not_listed(evidence):
    with Case(evidence / "case.phylo", create=True) as case:
        assert case.run(evidence, QUICK).skipped == []


def test_a_result_saved_by_another_program_is_taken_up(case, evidence):
    (evidence / "turned.jpg").unlink()
    with Case(case.path) as other:
        other.run()
    assert len(case.override("root", 0, reason="Known").images) == 4


def test_recomputing_names_the_images_whose_parent_differs(case):
    case.result.machine.forests["aok"][:] = -1
    assert {file.name for file in case.verify(recompute=True).differing} >= {"turned.jpg"}


def test_metadata_and_jpeg_tables_are_plain_rows(tmp_path):
    exif = Image.Exif()
    exif[271], exif.get_ifd(0x8825)[1] = "<b>Maker\x07", "N"
    photo().save(tmp_path / "a.jpg", quality=50, exif=exif, comment=b"Hello")
    (picture,) = analyze(tmp_path, QUICK).images
    rows = dict(metadata_rows(picture) + jpeg_rows(picture))
    assert (rows["Make"], rows["GPSLatitudeRef"], rows["Comment"]) == (
        r"<b>Maker\x07",
        "N",
        "Hello",
    )
    assert rows["Table for Y"].splitlines()[0] == " 16  11  10  16  24  40  51  61"
    assert rows["Chroma subsampling"] == "4:2:0"
