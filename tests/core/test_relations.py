"""What a forest cannot say, as met by a fact-checker, an integrity officer and an expert."""

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps

from phylo_core import ROOT, analyze
from planted import photo

FONT = ImageFont.load_default(22)


class Named:
    """An analysis, asked by file name."""

    def __init__(self, folder):
        self.analysis = analyze(folder)
        self.names = [image.name for image in self.analysis.images]
        groups = enumerate(zip(self.analysis.images, self.analysis.copies, strict=True))
        self.node = {file.name: node for node, (first, rest) in groups for file in (first, *rest)}

    def parent(self, name):
        parent = self.analysis.forests["fusion"][self.node[name]]
        return None if parent == ROOT else self.names[parent]

    def family(self, name):
        (nodes,) = (family for family in self.analysis.families if self.node[name] in family)
        return {self.names[node] for node in nodes}

    def changes(self, name):
        return self.analysis.changes[self.node[self.parent(name)], self.node[name]]


def dated(year):
    (exif := Image.Exif())[ExifTags.Base.DateTime] = f"{year}:06:01 12:00:00"
    return exif


def in_an_app(image):
    page = Image.new("RGB", (420, 640), "white")
    page.paste(ImageOps.fit(image, (400, 300)), (10, 150))
    for top, words in ((20, "Home   Explore"), (90, "Daily Pictures @daily"), (480, "310 likes")):
        ImageDraw.Draw(page).text((20, top), words, "black", FONT)
    return page


def lettered(image, words, place=(30, 30)):
    ImageDraw.Draw(image := image.convert("RGB")).text(
        place, words, "white", FONT, stroke_width=2, stroke_fill=0
    )
    return image


def covers(box, x, y):
    return box[0] <= x <= box[0] + box[2] and box[1] <= y <= box[1] + box[3]


def noisy(image, seed, shift):
    pixels = np.asarray(image.rotate(0.1 * seed, Image.Resampling.BICUBIC, translate=shift))[
        8:-8, 8:-8
    ]
    noise = np.random.default_rng(seed).normal(0, 4, (*pixels.shape[:2], 1))
    return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))


@pytest.fixture(scope="module")
def viral(tmp_path_factory):
    folder, original = tmp_path_factory.mktemp("viral"), photo("coffee", 600)

    def derive(name, parent, edit, **options):
        edit(Image.open(folder / parent)).save(folder / name, **options)

    original.crop((0, 21, 501, 400)).save(folder / "left.jpg", quality=82, exif=dated(2020))
    original.crop((93, 0, 600, 370)).save(folder / "right.jpg", quality=78)
    derive("repost.jpg", "left.jpg", lambda image: ImageOps.scale(image, 0.8), quality=72)
    derive("meme.jpg", "right.jpg", lambda image: lettered(image, "NOBODY SAW THIS"), quality=70)
    derive("screenshot.png", "right.jpg", in_an_app)
    derive(
        "upscale.jpg", "repost.jpg", lambda i: ImageOps.scale(i, 2), quality=96, exif=dated(2009)
    )
    photo("astronaut", 512).save(folder / "donor.jpg", quality=90)
    composite = Image.open(folder / "left.jpg")
    composite.paste(
        Image.open(folder / "donor.jpg").crop((120, 30, 340, 250)).resize((160, 160)), (320, 200)
    )
    composite.save(folder / "composite.jpg", quality=85)
    for name in ("cat", "rocket"):
        in_an_app(photo(name, 600)).save(folder / f"{name}.png")
    return Named(folder)


def test_copies_of_an_absent_original_are_one_family_with_no_invented_edge(viral):
    copies = {"left.jpg", "right.jpg", "repost.jpg", "meme.jpg", "screenshot.png", "upscale.jpg"}
    assert viral.family("left.jpg") == copies | {"composite.jpg"}
    assert {name for name in copies if viral.parent(name) is None} == {"left.jpg", "right.jpg"}


def test_reposts_of_an_absent_original_do_not_hang_from_the_best_of_them(tmp_path):
    original = photo("astronaut", 512)
    for scale, quality in ((1, 85), (0.9, 80), (0.8, 84), (0.7, 75)):
        ImageOps.scale(original, scale).save(tmp_path / f"{scale}.jpg", quality=quality)
    found = Named(tmp_path)
    assert found.family("1.jpg") == set(found.names)
    assert list(map(found.parent, found.names)) == [None] * 4


def test_a_forged_date_is_flagged_and_not_used(viral):
    assert viral.parent("upscale.jpg") == "repost.jpg"
    (flag,) = viral.analysis.anachronisms
    assert (viral.names[flag.node], viral.names[flag.ancestor]) == ("upscale.jpg", "left.jpg")


def test_a_composite_has_its_host_as_parent_and_a_link_to_its_donor(viral):
    assert viral.parent("composite.jpg") == "left.jpg"
    (donor,) = viral.analysis.donors
    assert (viral.names[donor.source], viral.names[donor.target]) == ("donor.jpg", "composite.jpg")
    assert donor.target_box == pytest.approx((320, 200, 160, 160), abs=16)
    assert donor.source_box == pytest.approx((120, 30, 220, 220), abs=20)
    assert viral.family("donor.jpg") == {"donor.jpg"}


def test_a_whole_donor_on_a_plain_host_leaves_the_two_strangers(tmp_path):
    photo("rocket", 640).save(tmp_path / "host.jpg", quality=85)
    photo("astronaut", 512).save(tmp_path / "donor.jpg", quality=90)
    both = Image.open(tmp_path / "host.jpg")
    both.paste(Image.open(tmp_path / "donor.jpg").resize((270, 270)), (20, 20))
    both.save(tmp_path / "both.jpg", quality=80)
    found = Named(tmp_path)
    host, donor = found.node["host.jpg"], found.node["donor.jpg"]
    assert found.analysis.comparison.map(host, donor) is not None
    assert found.analysis.costs[host, donor] == found.analysis.costs[donor, host] == np.inf
    assert found.parent("both.jpg") == "host.jpg"
    assert [(d.source, d.target) for d in found.analysis.donors] == [
        (donor, found.node["both.jpg"])
    ]


def test_one_app_frame_links_nothing(viral):
    assert viral.family("cat.png") == {"cat.png"}
    assert viral.family("rocket.png") == {"rocket.png"}


def test_photos_in_one_frame_stay_apart(tmp_path):
    for name in ("cat", "rocket", "astronaut", "coffee"):
        in_an_app(photo(name, 600)).save(tmp_path / f"{name}.jpg", quality=85)
        noise = np.random.default_rng(list(name.encode())).integers(0, 256, (12, 16, 3), np.uint8)
        in_an_app(Image.fromarray(noise)).save(tmp_path / f"not {name}.png")
    analysis = analyze(tmp_path)
    assert len(analysis.families) == len(analysis.images)


def test_tripod_shots_are_separate_families_that_look_alike(tmp_path):
    for seed, shift in enumerate([(0.4, 1.3), (-2.2, 0.6), (1.7, -1.5)]):
        noisy(photo("astronaut", 512), seed, shift).save(tmp_path / f"{seed}.jpg", quality=90)
    analysis = analyze(tmp_path)
    assert len(analysis.families) == 3
    assert analysis.look_alikes == [[0, 1, 2]]


def test_flat_and_tiny_pictures_are_too_plain_and_never_linked(tmp_path):
    for level in (128, 129):
        Image.new("L", (300, 200), level).save(tmp_path / f"{level}.jpg")
    Image.linear_gradient("L").save(tmp_path / "gradient.png")
    lettered(Image.new("L", (1200, 1600), 255), "Page 1", (90, 90)).save(tmp_path / "page.png")
    photo(side=12).save(tmp_path / "tiny.png")
    photo().save(tmp_path / "photo.jpg")
    found = Named(tmp_path)
    assert {found.names[node] for node in found.analysis.plain} == set(found.names) - {"photo.jpg"}
    assert len(found.analysis.families) == 6


def test_panels_that_overlap_share_a_region_and_lettering_links_nothing(tmp_path):
    def panel(name, image):
        ImageDraw.Draw(image := lettered(image, "Control  20 um")).rectangle(
            (30, 270, 130, 278), "white"
        )
        Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257).save(tmp_path / name)

    whole = photo("coffee", 600)
    panel("a.tif", whole.crop((0, 0, 400, 300)))
    panel("b.tif", whole.crop((170, 70, 570, 370)).rotate(180))
    for name in ("cat", "rocket", "astronaut"):
        panel(f"{name}.tif", ImageOps.fit(photo(name, 600), (400, 300)))
    found = Named(tmp_path)
    assert all(found.parent(name) is None for name in found.names)
    (overlap,) = found.analysis.overlaps
    boxes = {
        found.names[overlap.one]: overlap.one_box,
        found.names[overlap.other]: overlap.other_box,
    }
    assert boxes == {name: pytest.approx((170, 70, 230, 230), abs=2) for name in ("a.tif", "b.tif")}
    assert len(found.analysis.families) == 4
    assert not found.analysis.donors


@pytest.fixture(scope="module")
def contested(tmp_path_factory):
    folder, blank = tmp_path_factory.mktemp("contested"), photo("coffee", 600)
    lettered(blank, "Total 1308", (400, 340)).save(folder / "a.jpg", quality=90, exif=dated(2020))
    a = Image.open(folder / "a.jpg")
    a.save(folder / "a.png")
    ImageOps.mirror(a).save(folder / "mirror.png")
    a.save(folder / "60.jpg", quality=60)
    Image.open(folder / "60.jpg").save(folder / "98.jpg", quality=98)
    forged, digit = a.copy(), (468, 338, 484, 368)
    forged.paste(lettered(blank, "Total 1808", (400, 340)).crop(digit), digit)
    forged.save(folder / "digit.jpg", quality=90)
    for name in ("cat", "rocket", "astronaut"):
        photo(name).save(folder / f"{name}.jpg")
    return Named(folder)


def test_the_same_pixels_are_one_node(contested):
    assert contested.node["a.jpg"] == contested.node["a.png"]


def test_no_direction_is_claimed_for_a_lossless_mirror(contested):
    a, mirror = contested.node["a.jpg"], contested.node["mirror.png"]
    forest = contested.analysis.forests["fusion"]
    assert forest[a] == mirror or forest[mirror] == a
    assert contested.analysis.undirected(a, mirror)
    assert not contested.analysis.undirected(a, contested.node["60.jpg"])


def test_a_higher_quality_can_come_after_a_lower(contested):
    assert contested.node[contested.parent("60.jpg")] == contested.node["a.jpg"]
    assert contested.parent("98.jpg") == "60.jpg"


def test_one_changed_digit_is_outlined(contested):
    edges = contested.analysis.changes.items()
    ends = {contested.node["a.jpg"], contested.node["digit.jpg"]}
    (box,) = next(changes.regions for edge, changes in edges if set(edge) == ends)
    assert covers(box, 476, 353)
    assert max(box[2:]) < 50
    assert not contested.changes("60.jpg").regions
