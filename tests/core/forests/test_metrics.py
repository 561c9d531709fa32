import pytest

from phylo_core import PhyloError, error_change, evaluate

TRUTH = {"a": None, "b": "a", "c": "b", "d": "a", "e": None}


@pytest.mark.parametrize("forest", [TRUTH, {"a": None}, {}])
def test_the_truth_scores_one(forest):
    assert evaluate(forest, forest) == {"roots": 1, "edges": 1, "leaves": 1, "ancestry": 1}


@pytest.mark.parametrize(
    ("mistake", "scores"),
    [
        ({"c": "a"}, [1, 2 / 4, 2 / 3, 3 / 4]),
        ({"a": "b", "b": None}, [1 / 3, 2 / 4, 1, 2 / 6]),
        ({"d": None}, [2 / 3, 2 / 3, 1 / 2, 3 / 4]),
    ],
    ids=["grandparent", "reversed edge", "a lone node is no leaf"],
)
def test_scores_are_intersection_over_union(mistake, scores):
    assert list(evaluate(TRUTH | mistake, TRUTH).values()) == pytest.approx(scores)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"f": None}, "f is only in the result"),
        ({"e": "x"}, "x is named as a parent"),
        ({"a": "c"}, "cycle"),
        ({"e": "e"}, "cycle"),
    ],
)
def test_what_is_not_a_forest_of_the_same_images_is_refused(mistake, cause):
    with pytest.raises(PhyloError, match=cause):
        evaluate(TRUTH | mistake, TRUTH)


def test_the_change_in_error_is_relative_to_the_reference():
    assert error_change(0.94, 0.9) == pytest.approx(-0.4)
    assert error_change(0.8, 0.9) == pytest.approx(1)
    assert error_change(0.9, 1.0) is None
