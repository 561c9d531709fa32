import pytest

from phylo_core import CancelledError, PhyloError
from phylo_core.images.files import find_files, printable


@pytest.fixture
def folder(tmp_path):
    for name in ["b.jpg", "a.txt", "sub/c.png", "sub/deep/d", "other/e.jpg"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def names(paths):
    return [file.name for file in find_files(paths)]


def test_a_folder_gives_all_its_files_by_relative_name(folder):
    assert names(str(folder)) == ["a.txt", "b.jpg", "other/e.jpg", "sub/c.png", "sub/deep/d"]
    assert all(file.path == folder / file.name for file in find_files(folder))


def test_names_start_at_the_folder_that_holds_all_that_was_given(folder, monkeypatch):
    monkeypatch.chdir(folder / "sub")
    assert names("c.png") == ["c.png"]
    assert names(["deep", "../other"]) == ["other/e.jpg", "sub/deep/d"]


def test_a_file_reached_twice_is_found_once_by_its_own_name(folder):
    expected = names(folder)
    (folder / "sub/loop").symlink_to(folder)
    (folder / "0.jpg").symlink_to(folder / "sub/c.png")
    assert names([folder, folder / "sub", folder / "b.jpg", folder]) == expected


def test_a_missing_path_among_others_is_kept_so_that_it_can_be_reported(folder):
    assert names([folder / "b.jpg", folder / "gone.jpg"]) == ["b.jpg", "gone.jpg"]


def test_only_missing_paths_are_an_error(tmp_path):
    with pytest.raises(PhyloError, match=r"No such file or folder: .*gone"):
        find_files(tmp_path / "gone")


def test_nothing_is_found_in_nothing(tmp_path):
    assert find_files([]) == find_files(tmp_path) == []


@pytest.mark.parametrize("name", ["猫 😀.jpg", "10.11.12\u202fAM.png", "می\u200cشود.jpg"])
def test_an_ordinary_name_is_shown_as_it_is(name):
    assert printable(name) == name


def test_what_would_hide_or_reorder_a_name_is_shown_as_an_escape():
    assert printable("caf\udce9\n\x1b\u202egpj.exe") == r"caf\xe9\n\x1b\u202egpj.exe"


def test_finding_files_can_be_stopped_within_one_folder(tmp_path):
    for number in range(20):
        (tmp_path / str(number)).touch()
    calls = iter(range(5))

    def check():
        if next(calls, None) is None:
            raise CancelledError

    with pytest.raises(CancelledError):
        find_files(tmp_path, check)


def test_paths_that_share_only_the_root_stay_absolute(folder):
    paths = [folder / "b.jpg", folder.parents[-1] / "no such folder" / "c.jpg"]
    assert set(names(paths)) == {path.as_posix() for path in paths}
