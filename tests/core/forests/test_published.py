"""The worked examples of two papers, with a row for each parent.

dias2013.csv is figure 3 of Dias et al. 2013. oikawa2016.csv and its forests are figures 8 and 9
of Oikawa et al. 2016, "Distances in multimedia phylogeny".
"""

from pathlib import Path

import pytest

from phylo_core import ROOT, read_matrix, reconstruct

MATRICES = Path(__file__).parent / "matrices"


@pytest.mark.parametrize(
    ("paper", "algorithm", "published"),
    [
        ("dias2013", "aok", [6, ROOT, 6, 7, ROOT, 4, ROOT, 1, 4, 0]),
        ("oikawa2016", "aok", [ROOT, ROOT, ROOT, 9, 0, 1, ROOT, 5, 1, 4, 14, 4, 2, 2, 12]),
        ("oikawa2016", "aob", [ROOT, 8, ROOT, 9, 0, 1, 1, 5, ROOT, 4, 14, 4, 2, 2, 12]),
        ("oikawa2016", "eaob", [ROOT, ROOT, ROOT, 9, 0, 1, 1, 5, 1, 4, 14, 4, 2, 2, 12]),
    ],
)
def test_the_published_forest_is_found(paper, algorithm, published):
    costs, _ = read_matrix(MATRICES / f"{paper}.csv")
    assert reconstruct(costs).forests[algorithm].tolist() == published
