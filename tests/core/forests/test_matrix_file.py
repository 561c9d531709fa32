import numpy as np
import pytest

from phylo_core import PhyloError, read_matrix

COSTS = [[0, 1.5, 2], [3, 0, 4], [5, 6, 0]]


@pytest.fixture
def read(tmp_path):
    def save_and_read(text):
        (tmp_path / "m.csv").write_bytes(text.encode())
        costs, names = read_matrix(tmp_path / "m.csv")
        return costs.tolist(), names

    return save_and_read


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,1.5,2\n3,0,4\n5,6,0\n", "012"),
        ("\ufeff0,1.5,2\r\n3,0,4\r\n5,6,0\r\n,,\r\n", "012"),
        ("0;1,5;2\n3;0;4\n5;6;0", "012"),
        ("0\t1.5\t2\n3\t0\t4\n5\t6\t0", "012"),
        ("# costs\n0e0  1.5e0 2\n 3 0 4\n5 6 0", "012"),
        ("Costs,,\n\n0,1.5,2,\n3,0,4,\n5,6,0,", "012"),
        ("a,b,c\n0,1.5,2\n3,0,4\n5,6,0", "abc"),
        ("a,0,1.5,2\nb,3,0,4\nc,5,6,0", "abc"),
        (",a,b,c\na,0,1.5,2\nb,3,0,4\nc,5,6,0", "abc"),
        ("parent,c,a,b\na,2,0,1.5\nb,4,3,0\nc,0,5,6", "abc"),
        ('"a" "b" "c"\n"a" 0 1.5 2\n"b" 3 0 4\n"c" 5 6 0', "abc"),
        ("0,1,2\n0,1.5,2\n3,0,4\n5,6,0", "012"),
        ("1,0,1.5,2\n2,3,0,4\n3,5,6,0", "123"),
        (",1,2,3\n1,0,1.5,2\n2,3,0,4\n3,5,6,0", "123"),
        (",7,3,9\n7,0,1.5,2\n3,3,0,4\n9,5,6,0", "739"),
    ],
)
def test_the_ways_a_matrix_is_saved(read, text, names):
    assert read(text) == (COSTS, list(names))


@pytest.mark.parametrize("own", ["0", "", "-"])
def test_the_first_row_of_a_symmetric_matrix_is_not_taken_for_names(read, own):
    costs, names = read(f"{own},7,3\n7,{own},4\n3,4,{own}")
    assert (costs[0][1:], names) == ([7, 3], ["0", "1", "2"])


@pytest.mark.parametrize("mark", ["", "-", "NA", "#N/A", "inf", "NaN"])
def test_a_pair_may_be_missing(read, mark):
    costs, _ = read(f"0,{mark},2\n3,0,4\n5,6,0")
    assert np.isfinite(costs).ravel().tolist() == [True, False] + [True] * 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("a,b,c", "0 × 3"),
        ("0,1.5,2\n3,0,4", "2 × 3"),
        ("0,1.5\n3,0\n5,6", "3 × 2"),
        (",a,b\na,0,1\nb,3,0\ntotal,3,1", "3 × 2"),
        ("0,1,2\n3,0\n5,6,0", "line 2 has 2 values, not 3"),
        ("0,1,2\n3,0,x\n5,6,0", "'x' on line 2 is not a number"),
        ("0;1,500\n2,250;0", "may mark decimals or thousands"),
        ("a,a\n0,1\n2,0", "a name of its own"),
        (",a,B\na,0,1\nb,3,0", "a row named 'b', but no such column"),
    ],
)
def test_what_is_not_a_matrix_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(PhyloError, match=cause):
        read(text)


def test_an_array_saved_by_numpy(tmp_path):
    np.save(tmp_path / "m.npy", COSTS)
    costs, names = read_matrix(str(tmp_path / "m.npy"))
    assert (costs.tolist(), names) == (COSTS, ["0", "1", "2"])


def test_a_file_that_cannot_be_read_as_text(tmp_path):
    with pytest.raises(PhyloError, match="No such file"):
        read_matrix(tmp_path / "m.csv")
    (tmp_path / "m.csv").write_text("0,1\n2,0", "utf-16")
    with pytest.raises(PhyloError, match="not UTF-8"):
        read_matrix(tmp_path / "m.csv")
