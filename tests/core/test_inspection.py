import numpy as np
import pytest

from phylo_core.images.resize import rescaling, shrink
from phylo_core.inspection import Aligned, Levels
from planted import photo

PIXELS = np.asarray(photo())
SIZE = (320, 320)


def shift(x, y):
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def test_enlarged_pixels_are_not_smoothed():
    view = Levels.of(PIXELS).render(rescaling((1, 1), (8, 8)) @ shift(-100, -50), (80, 40))
    assert np.array_equal(view, PIXELS[50:55, 100:110].repeat(8, axis=0).repeat(8, axis=1))


def test_a_reduced_view_averages_fine_detail():
    stripes = np.zeros((1024, 1024, 3), np.uint8)
    stripes[:, ::2] = 254
    view = Levels.of(stripes).render(rescaling((1024, 1024), (100, 100)), (100, 100))
    assert np.ptp(view) == 0 and view[0, 0, 0] == 127


def test_only_the_altered_region_of_a_mirrored_crop_differs():
    child = PIXELS[20:, 40:][:, ::-1].copy()
    child[100:110, :10] ^= 32
    affine = np.array([[-1, 0, 319], [0, 1, -20], [0, 0, 1.0]])
    pair = Aligned.of(Levels.of(PIXELS), Levels.of(child), affine)
    expected = np.zeros_like(PIXELS)
    expected[120:130, 310:] = 128
    assert np.array_equal(pair.difference(np.eye(3), SIZE, 4)[20:, 40:], expected[20:, 40:])


@pytest.mark.parametrize("order", [1, -1])
def test_scaling_alone_leaves_no_difference(order):
    first, second = [Levels.of(PIXELS), Levels.of(shrink(PIXELS, 160))][::order]
    pair = Aligned.of(first, second, rescaling(first.size, second.size))
    assert pair.difference(rescaling(first.size, (640, 640)), (640, 640)).max() <= 1


def test_without_a_map_the_second_is_centred_in_the_first():
    pair = Aligned.of(Levels.of(PIXELS), Levels.of(PIXELS[80:240]), None)
    first, second = pair.views(np.eye(3), SIZE)
    assert np.array_equal(first[80:240], second[80:240])


def test_a_panorama_wider_than_opencv_warps_and_a_view_beyond_it():
    strip = np.zeros((20, 40_000, 3), np.uint8)
    strip[:, 39_000:] = 255
    levels = Levels.of(strip)
    assert levels.render(shift(-38_950, 0), (100, 20)).mean() == 127.5
    for away in (-90_000, 90_000):
        assert levels.render(shift(away, away), (100, 20)).shape == (20, 100, 3)
