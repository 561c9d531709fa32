import math

import pytest

from phylo_core import PhyloError, Settings


def test_the_published_method_has_the_published_values():
    settings = Settings(method="paper")
    assert (settings.gamma_used, settings.noise_used, settings.rounds) == (2, 0.015, 100)
    assert settings.voters == {"aok": 1, "aob": 1, "eaob": 1}


def test_given_values_replace_them_even_when_zero():
    settings = Settings(method="paper", gamma=0, noise=0, fused=("eaob", "aok"))
    assert (settings.gamma_used, settings.noise_used) == (0, 0)
    assert settings.voters == {"aok": 1, "eaob": 1}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"method": "best"}, "not 'best'"),
        ({"gamma": -1}, "Gamma must be"),
        ({"gamma": math.nan}, "Gamma must be"),
        ({"noise": math.inf}, "The noise must be"),
        ({"rounds": 0}, "from 1 to 10,000"),
        ({"rounds": 10_001}, "from 1 to 10,000"),
        ({"trees": 0}, "trees must be 1 or more"),
        ({"fused": ()}, "not none"),
        ({"method": "paper", "fused": ("likeliest",)}, "aok, aob, eaob, not likeliest"),
    ],
)
def test_a_bad_value_is_refused_with_the_cause(values, cause):
    with pytest.raises(PhyloError, match=cause):
        Settings(**values)
