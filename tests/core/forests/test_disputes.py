import numpy as np

from phylo_core import ROOT, Reconstruction
from phylo_core.forests.disputes import find_disputes


def test_a_dispute_says_who_chose_what_with_the_fusion_first():
    parents = {"aok": ROOT, "aob": 1, "eaob": 1, "fusion": 1}
    forests = {name: np.array([ROOT, 0, parent]) for name, parent in parents.items()}
    agreement = np.array([[0, 1, 0.1], [0, 0, 0.6], [0, 0, 0], [1, 0, 0.3]])
    (dispute,) = find_disputes(Reconstruction(forests, agreement))
    assert dispute.child == 2
    assert dispute.explain(["a", "b", "c"]) == [
        "AOB, E-AOB and Fusion chose b (60% of the votes).",
        "AOK made it a root (30% of the votes).",
    ]
