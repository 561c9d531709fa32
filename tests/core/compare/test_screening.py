import numpy as np

from phylo_core.compare.learned.evidence import Evidence
from phylo_core.compare.learned.screening import Screening


def screening(size, likely, *, kin=9.0, outside=0.0):
    """Every edge is unlikely, but for those given with their log odds."""
    parents, children = np.nonzero(1 - np.eye(size))
    scores = np.array([likely.get(edge, -12.0) for edge in zip(parents, children, strict=True)])
    features = np.full((len(parents), 1), outside)
    evidence = Evidence(size, parents, children, np.zeros((len(parents), 3, 3)), features)
    return Screening(evidence, scores, np.full(len(parents), kin))


def edges(found, marks):
    return set(zip(found.evidence.parents[marks], found.evidence.children[marks], strict=True))


def test_a_clear_tree_needs_no_thorough_look():
    assert not screening(3, {(0, 1): 9, (1, 2): 9}).examined.any()


def test_two_rival_parents_are_examined_both_ways():
    found = screening(3, {(0, 1): 9, (0, 2): 8, (1, 2): 9})
    assert edges(found, found.judged) == {(0, 2), (1, 2)}
    assert edges(found, found.examined) == {(0, 2), (1, 2), (2, 0), (2, 1)}


def test_a_settled_child_is_not_examined_as_a_parent():
    found = screening(4, {(0, 1): 9, (0, 2): 8, (1, 2): 9, (2, 3): 9})
    assert (3, 2) in edges(found, found.shortlist) - edges(found, found.examined)


def test_a_family_with_two_roots_is_doubted_whole_but_two_shots_are_not():
    trees = {(0, 1): 9, (2, 3): 9}
    assert screening(4, trees).doubtful.all()
    assert not screening(4, trees, kin=-9.0).doubtful.any()


def test_frames_that_each_reach_beyond_the_other_are_doubted():
    assert screening(2, {(0, 1): 9}, outside=0.3).doubtful.tolist() == [False, True]


def test_the_child_of_a_root_is_doubted_sooner_than_one_further_down():
    found = screening(3, {(0, 1): 4.5, (1, 2): 4.5})
    assert found.doubtful.tolist() == [False, True, False]


def test_witnesses_are_relatives_that_were_not_made_from_the_child():
    found = screening(5, {(0, 1): 2, (0, 2): 9, (2, 3): 9, (1, 4): 9, (4, 1): -5})
    assert edges(found, found.witnesses) == {(2, 1), (3, 1)}
