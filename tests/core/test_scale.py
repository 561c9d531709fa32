"""What only large or long runs meet, at a small size."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from phylo_core import Analysis, Case, PhyloError, Settings, Work, analyze, to_json
from phylo_core import settings as limits
from phylo_core.images.files import File
from phylo_core.images.reader import read
from phylo_core.matching import grouping
from phylo_core.matching.alignment import align
from phylo_core.matching.links import Link
from phylo_core.stages import reading
from phylo_core.stages.survey import VIEWING
from planted import FAMILY, photo, write_family


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "evidence").mkdir()
    photo("coffee", 280).save(folder / "less coffee.jpg", quality=60)
    return write_family(folder, FAMILY)


def answers(analysis):
    result = to_json(analysis)
    return [
        result.get(key) for key in ("forests", "confidence", "changes", "families", "identical")
    ]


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


COPY = Link(np.eye(3), 0.02)
PIECE = Link(np.diag([0.4, 0.4, 1]), 0.02)


def grouped(size, links):
    pictures = [SimpleNamespace(name=f"{node}.jpg", size=(400, 300)) for node in range(size)]
    return [group.nodes.tolist() for group in align(pictures, links)]


def collages(count):
    """Families of three, each of which shares a piece with some others."""
    pieces = 3 * np.sort(np.random.default_rng(0).choice(count, (3 * count, 2)))
    links = {(one, other): PIECE for one, other in pieces.tolist() if one != other}
    return links | {(n - n % 3, n): COPY for n in range(3 * count) if n % 3}


def test_collages_do_not_chain_a_large_set_into_one_group():
    groups = grouped(9000, collages(3000))
    assert max(map(len, groups)) < grouping.MAX_GROUP / 4
    group = {node: number for number, nodes in enumerate(groups) for node in nodes}
    assert all(group[node] == group[node - node % 3] for node in range(9000))


def test_a_small_set_of_collages_stays_together():
    assert grouped(60, collages(20)) == [list(range(60))]


def test_a_large_family_keeps_its_small_crops_and_their_copies():
    links = {(0, node): COPY for node in range(1, 400)}
    links |= {(node, 400 + node): PIECE for node in range(100)}
    links |= {(400, node): COPY for node in range(500, 900)}
    assert grouped(900, links) == [list(range(900))]


def test_a_family_beyond_the_limit_is_refused():
    size = grouping.MAX_GROUP + 1
    with pytest.raises(PhyloError, match=r"2,001 different images are copies of 0\.jpg"):
        grouped(size, {(0, node): COPY for node in range(1, size)})
