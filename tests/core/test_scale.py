"""What only large or long runs meet, at a small size."""

import shutil

import numpy as np
import pytest

from phylo_core import Analysis, Case, PhyloError, Settings, Work, analyze, reading, to_json
from phylo_core import settings as limits
from phylo_core.images.files import File
from phylo_core.images.reader import read
from phylo_core.survey import VIEWING
from planted import FAMILY, photo, write_family


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "evidence").mkdir()
    photo("coffee", 280).save(folder / "less coffee.jpg", quality=60)
    return write_family(folder, FAMILY)


def answers(analysis):
    result = to_json(analysis)
    return [result.get(key) for key in ("forests", "confidence", "changes", "families", "identical")]


@pytest.mark.parametrize("name", ["small.jpg", "small.png"])
@pytest.mark.parametrize("side", [200, 500, 900])
def test_a_packed_preview_is_exact_and_outlasts_its_file(tmp_path, name, side):
    photo(side=side).save(path := tmp_path / name)
    plain, packed = (read(File(path, name), packed=packed)[0] for packed in (False, True))
    path.unlink()
    assert len(vars(packed)["preview"]) < 0.6 * plain.preview.nbytes
    assert np.array_equal(packed.preview, plain.preview)


def test_packing_changes_no_answer(folder, monkeypatch):
    expected = answers(analyze(folder))
    monkeypatch.setattr(reading, "UNPACKED_UP_TO", 1)
    packed = analyze(folder)
    assert all(isinstance(vars(image)["preview"], bytes) for image in packed.images)
    assert answers(packed) == expected


@pytest.mark.parametrize(
    ("limit", "settings"),
    [
        ("MAX_FILES", Settings()),
        ("MAX_IN_ONE_MATRIX", Settings(trees=2)),
        ("MAX_IN_PAIRS", Settings(method="paper")),
    ],
)
def test_too_many_files_are_refused_before_any_is_read(folder, monkeypatch, limit, settings):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(PhyloError, match="at most 5 files"):
        analyze(folder, settings, Work(progress=pytest.fail))


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_files_that_change_or_go_during_a_run_are_skipped(folder, method):
    shutil.copy(folder / "coffee.jpg", folder / "same coffee.jpg")

    def spoil(progress):
        if progress.stage == reading.READING and progress.done == progress.total:
            (folder / "coffee.jpg").unlink()
            (folder / "cropped.jpg").write_bytes(b"other")

    found = analyze(folder, Settings(method=method), Work(progress=spoil))
    assert {file.name: file.reason for file in found.skipped} == {
        "coffee.jpg": "The file went missing during the run",
        "cropped.jpg": "The file changed during the run",
    }
    assert answers(found) == answers(analyze(folder, Settings(method=method)))


def test_losing_a_file_does_not_repeat_finished_groups(folder, monkeypatch):
    monkeypatch.setattr("phylo_core.images.store.BUDGET", 0)
    monkeypatch.setattr("phylo_core.images.store.LEAST_BUDGET", 0)
    finished = []

    def spoil(progress):
        if isinstance(part := progress.result, Analysis):
            finished.append({image.name for image in part.images})
            other = "less coffee.jpg" if "astronaut.jpg" in finished[0] else "turned.jpg"
            (folder / other).unlink(missing_ok=True)

    found = analyze(folder, work=Work(progress=spoil))
    assert len(found.skipped) == 1
    assert finished.count(finished[0]) == 1
    assert answers(found) == answers(analyze(folder))


def test_a_drive_that_goes_during_a_run_does_not_empty_a_case(folder, tmp_path):
    def unplug(progress):
        if progress.stage == VIEWING and folder.exists():
            folder.rename(tmp_path / "away")

    with Case(tmp_path / "case.phylo", create=True) as case:
        before = case.run(folder)
        photo("coffee", 200).save(folder / "new.jpg")
        with pytest.raises(PhyloError, match="Connect its drive"):
            case.run(work=Work(progress=unplug))
        assert case.result is before
