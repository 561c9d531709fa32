from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from phylo_core import Answer, CancelledError, Hit, PhyloError, Query, Searcher, Work, index
from phylo_core.search import searcher as searching
from phylo_core.work import LARGE_SHARE
from planted import photo


def names(hits):
    return {hit.path.stem for hit in hits}


def query(image, **options):
    return Query.of_pixels(np.asarray(image), **options)


def bounds(outline):
    return [*outline.min(axis=0), *outline.max(axis=0)]


@pytest.fixture
def search_among(tmp_path):
    def search(image, **pictures):
        (folder := tmp_path / "pictures").mkdir()
        for name, picture in pictures.items():
            picture.save(folder / f"{name}.jpg", quality=85)
        index(folder, tmp_path / "library")
        with Searcher(tmp_path / "library") as opened:
            return opened.search(query(image))

    return search


@pytest.fixture(scope="module")
def answer(searcher, collection):
    return searcher.search_files(collection / "query.jpg").answers[0]


def test_every_copy_is_found_and_nothing_else(answer, collection):
    assert {hit.path for hit in answer.hits} == set((collection / "pictures/copies").iterdir())
    assert not answer.related
    assert [hit.score for hit in answer.hits] == sorted(
        (h.score for h in answer.hits), reverse=True
    )


def test_a_hit_says_what_changed_and_where_it_matches(answer):
    hits = {hit.path.stem: hit for hit in answer.hits}
    assert hits["mirrored"].match.changes.summary == "Mirrored left to right, JPEG 92 → 80"
    assert bounds(hits["cropped"].match.query_region) == pytest.approx([100, 20, 280, 200], abs=2)
    assert bounds(hits["pasted"].match.region) == pytest.approx([250, 60, 450, 260], abs=2)
    assert hits["cropped"].size == (180, 180)
    assert hits["same"].change < hits["mirrored"].change


def test_each_copy_finds_the_whole_picture(searcher, collection):
    answers = searcher.search_files(collection / "pictures/copies").answers
    assert [a.query.picture.name for a in answers if "same" not in names(a.hits)] == []


def test_the_same_file_is_called_so(searcher, collection):
    (hit,) = searcher.search_files(collection / "pictures/cat.png").answers[0].hits
    assert (hit.score, hit.match.changes.summary) == (1, "The same file")


def test_a_box_is_searched_for_and_outlined_in_the_whole_query(searcher):
    page = photo("rocket", 900)
    page.paste(photo("cat", 150), (500, 300))
    (hit,) = searcher.search(query(page, box=(495, 295, 160, 110))).hits
    assert hit.path.stem == "cat"
    assert bounds(hit.match.query_region) == pytest.approx([500, 300, 650, 400], abs=2)


@pytest.mark.parametrize("box", [(0, 0, 0, 9), (-1, 0, 50, 50), (300, 0, 50, 50)])
def test_a_box_outside_the_picture_is_refused(box):
    with pytest.raises(PhyloError, match="must lie within"):
        query(photo(), box=box)


def test_pixels_of_another_shape_are_refused():
    with pytest.raises(PhyloError, match="8-bit RGB"):
        query(photo().convert("L"))


@pytest.mark.parametrize("image", [Image.new("RGB", (99, 99), "red"), photo(side=3)])
def test_a_plain_query_says_so(searcher, image):
    answer = searcher.search(query(image))
    assert (answer.plain, answer.hits) == (True, ())


def test_plain_and_thin_pictures_are_indexed_and_never_hits(search_among):
    odd = {
        "flat": Image.new("RGB", (99, 99)),
        "dot": photo(side=1),
        "line": photo().resize((900, 2)),
    }
    answer = search_among(photo(), **odd)
    assert answer.hits == answer.related == ()


def test_the_hash_answer_comes_first_and_then_each_hit(searcher, answer):
    heard = []
    with ThreadPoolExecutor(2) as pool:
        again = searcher.search(answer.query, Work(pool, heard.append))
    first, *hits = (progress.result for progress in heard if progress.result)
    assert isinstance(first, Answer)
    assert {"same", "mirrored", "turned"} <= names(first.hits)
    assert set(hits) == set(again.hits)
    assert [(h.path, h.score) for h in again.hits] == [(h.path, h.score) for h in answer.hits]
    assert heard[-1].fraction == 1


def test_a_search_can_be_cancelled_at_its_first_hit(searcher):
    work = Work(progress=lambda progress: isinstance(progress.result, Hit) and work.cancel.set())
    with pytest.raises(CancelledError):
        searcher.search(query(photo()), work)


def test_there_is_no_cap_on_the_number_of_hits(searcher, answer, monkeypatch):
    monkeypatch.setattr(searching, "BY_VOTES", 3)
    monkeypatch.setattr(searching, "BY_CODE", 1)
    assert names(searcher.search(answer.query).hits) == names(answer.hits)


def test_another_view_in_other_light_is_a_look_alike(search_among):
    scene = photo(side=400)
    down, across = np.mgrid[:400, :400] / 45
    relit = np.asarray(scene) * (0.85 + 0.15 * np.sin(down) * np.cos(across))[..., None]
    shot = Image.fromarray(relit.astype(np.uint8)).crop((80, 0, 400, 400))
    answer = search_among(
        scene.crop((0, 0, 320, 400)), shot=shot, crop=scene.crop((80, 0, 400, 400))
    )
    assert (names(answer.hits), names(answer.related)) == ({"crop"}, {"shot"})
    assert answer.related[0].match.changes.summary == "Not verified as a copy"


def in_an_app(image):
    page = ImageOps.expand(image.resize((300, 180)), (10, 90, 10, 130), "white")
    for y in (10, 45, 290, 325, 360):
        ImageDraw.Draw(page).text((10, y), f"Home Search {y} Share Like", "black", font_size=24)
    return page


def watermarked(image):
    ImageDraw.Draw(image := image.resize((320, 240))).text(
        (10, 90), "STOCK PHOTO", "white", font_size=44, stroke_width=3, stroke_fill="black"
    )
    return image


@pytest.mark.parametrize("dress", [in_an_app, watermarked])
def test_a_shared_frame_or_watermark_makes_no_copy(search_among, dress):
    pictures = {name: dress(photo(name)) for name in ("astronaut", "cat", "coffee", "rocket")}
    assert names(search_among(pictures["rocket"], **pictures).hits) == {"rocket"}


@pytest.mark.parametrize(("method", "bits"), [("paper", 40), ("hash", 256)])
def test_a_code_alone_is_scored_by_hamming_distance(collection, method, bits):
    with Searcher(collection / "library", method=method, radius=bits) as opened:
        everything = opened.search(query(photo("cat"))).hits
        assert opened.picture(everything[0]).size == photo("cat").size
    assert (len(everything), everything[0].path.stem, everything[0].score) == (13, "cat", 1)
    assert all(hit.score * bits == pytest.approx(round(hit.score * bits)) for hit in everything)
    with Searcher(collection / "library", method=method) as opened:
        assert names(opened.search(query(photo("cat"))).hits) == {"cat"}


def test_the_uncropped_original_shows_more(search_among):
    (hit,) = search_among(photo().crop((80, 0, 320, 320)), whole=photo()).hits
    assert hit.match.changes.summary.startswith("Shows more (33% left")


def test_a_summary_says_only_what_a_thumbnail_shows(search_among):
    image = photo(side=640)
    answer = search_among(
        image,
        same=image,
        tiny=image.resize((80, 80)),
        paler=ImageEnhance.Color(image).enhance(0.88),
        pale=ImageEnhance.Color(image).enhance(0.5),
        soft=image.filter(ImageFilter.GaussianBlur(3)),
        crisp=image.filter(ImageFilter.UnsharpMask(3, 200, 0)),
    )
    kinds = {hit.path.stem: [c.words for c in hit.match.changes.items[:-1]] for hit in answer.hits}
    assert kinds["same"] == kinds["paler"] == ["no edit shows at thumbnail size"]
    assert [words.split()[0] for words in kinds["tiny"] + kinds["pale"]] == ["scaled", "saturation"]
    assert "blurred" in kinds["soft"] and "sharpened" in kinds["crisp"]


def test_a_copy_of_the_same_quality_is_not_said_to_be_only_saved_again(searcher, collection):
    hits = searcher.search_files(collection / "pictures/copies/same.jpg").answers[0].hits
    summaries = [hit.match.changes.summary for hit in hits]
    assert "Mirrored left to right, both JPEG 80" in summaries


def test_many_queries_side_by_side_get_their_own_answers_in_order(searcher, collection):
    folder = collection / "pictures/copies"
    with ThreadPoolExecutor(3) as pool:
        answers = searcher.search_files(folder, Work(pool)).answers
    paths = [answer.query.picture.path for answer in answers]
    assert paths == sorted(folder.iterdir())
    assert len(paths) >= LARGE_SHARE
    for path, answer in zip(paths, answers, strict=True):
        assert answer.hits[0].score == 1
        assert path in {hit.path for hit in answer.hits if hit.score == 1}
