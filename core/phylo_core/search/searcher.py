"""Searching a library: by one of its codes alone, or by hashed keypoints and verification."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from phylo_core.arrays import Array, Box
from phylo_core.errors import PhyloError
from phylo_core.images.files import File, Paths, Skipped, find_files
from phylo_core.images.reader import PREVIEW_SIDE, Picture, read
from phylo_core.search.hashing import hamming
from phylo_core.search.library import Library
from phylo_core.search.postings import SHELF, Postings, columns
from phylo_core.search.query import Query
from phylo_core.search.results import Answer, Hit, Results
from phylo_core.search.verify import verify
from phylo_core.storage.files import Closing
from phylo_core.work import Progress, Stage, Work, single_threaded_libraries

METHODS = ("verified", "hash", "paper")
LOADING = Stage("Opening the library", 0.0, 0.0)
SEARCHING = Stage("Searching")
HASHING = Stage("Comparing hashes", 0.0, 0.05)
VERIFYING = Stage("Verifying", 0.05, 1.0)
# The default Hamming radius, as a share of the code's length.
RADII = {"paper": 5 / 40, "hash": 72 / 256}
CHOICES = 3
# How many candidates in a row may fail before a ranking is given up.
BY_VOTES = 48
BY_CODE = 12


class Searcher(Closing):
    """A library with its hashes in memory. It sees the files that were there when it was opened.

    `method` is one of `METHODS`, and by default the best that the library allows. `radius` is
    how many bits of a code may differ.
    """

    def __init__(
        self,
        library: str | os.PathLike[str],
        work: Work | None = None,
        *,
        method: str | None = None,
        radius: int | None = None,
    ) -> None:
        self.library = Library(library)
        try:
            self._choose(method or self.library.method, radius)
            self._load(work or Work())
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.library.close()

    def search_files(
        self, paths: Paths, work: Work | None = None, box: Box | None = None
    ) -> Results:
        """Search for each picture at or under some paths, or for the same box of each."""
        work = work or Work()
        files = find_files(paths, work.check)

        def ask(file: File, own: Work) -> Answer | Skipped:
            if isinstance(result := read(file, PREVIEW_SIDE), Skipped):
                return result
            return self.search(Query.of(result[0], box), own)

        with single_threaded_libraries():
            found = work.share(SEARCHING, ask, files, [1] * len(files))
        answers = [it for it in found if isinstance(it, Answer)]
        return self.results(answers, [it for it in found if isinstance(it, Skipped)])

    def search(self, query: Query, work: Work | None = None) -> Answer:
        """`work` hears of the unverified `Answer` by hash, then of each `Hit` as it is verified."""
        if query.plain:
            return Answer(query, plain=True)
        work, model = work or Work(), self.library.model
        encode = model.paper_code if self.method == "paper" else model.long_code
        distances = hamming(self._codes, encode(query.preview))
        first = Answer(query, self._within_radius(query, distances))
        work.progress(Progress(HASHING, 1, 1, first))
        if self.method != "verified":
            return first
        with single_threaded_libraries():
            found = self._verified(query, distances, work)
        found.sort(key=lambda hit: (-hit.score, hit.path))
        copies = tuple(hit for hit in found if hit.match and hit.match.copy)
        return Answer(query, copies, tuple(hit for hit in found if hit not in copies))

    def results(self, answers: Iterable[Answer], skipped: Iterable[Skipped] = ()) -> Results:
        """Some answers, with the facts that an export states about the search."""
        radius = None if self.method == "verified" else self.radius
        searched = self.library.path, len(self._numbers), self.library.model_sha256
        return Results(tuple(answers), tuple(skipped), self.method, radius, *searched)

    def picture(self, hit: Hit) -> Picture:
        """Any hit's facts and thumbnail, even while its drive is unplugged."""
        if hit.match:
            return hit.match.picture
        if record := self.library.record(hit.number):
            return record.picture(hit.path)
        raise PhyloError(f"{hit.path} was indexed again or forgotten after the search")

    def _choose(self, method: str, radius: int | None) -> None:
        if method not in METHODS:
            raise PhyloError(f"The method must be one of {', '.join(METHODS)}, not {method!r}")
        if self.library.method == "paper" != method:
            raise PhyloError(f"{self.library.path} holds only the codes of the paper method")
        model, code = self.library.model, "paper" if method == "paper" else "hash"
        self.method, self.bits = method, (model.paper if code == "paper" else model.long).bits
        self.radius = round(RADII[code] * self.bits) if radius is None else radius
        if not 0 <= self.radius <= self.bits:
            raise PhyloError(f"The radius must be from 0 to {self.bits} bits, not {radius}")

    def _load(self, work: Work) -> None:
        known, verified = len(self.library.model.vocabulary.centres), self.method == "verified"
        numbers, codes = [np.zeros(0, int)], [np.zeros((-(-self.bits // 64), 0), np.uint64)]
        self._shelves: list[Postings] = []
        work.progress(Progress(LOADING, 0, 1))
        for rows in self.library.hashes(SHELF, keypoints=verified):
            work.check()
            ids, paper, long, words, signatures = zip(*rows, strict=True)
            numbers.append(np.array(ids))
            codes.append(columns(paper if self.method == "paper" else long))
            self._shelves.append(Postings.of(words, signatures, known))
        self._numbers, self._codes = np.concatenate(numbers), np.hstack(codes)
        uses = sum((np.diff(shelf.starts) for shelf in self._shelves), np.ones(known))
        self._rarity = np.log1p(len(self._numbers) / uses).astype(np.float32)

    def _within_radius(self, query: Query, distances: Array) -> tuple[Hit, ...]:
        near = np.flatnonzero(distances <= self.radius)
        scores = dict(
            zip(self._numbers[near].tolist(), 1 - distances[near] / self.bits, strict=True)
        )
        entries = self.library.numbered(list(scores))
        hits = (Hit(query, n, entry, float(scores[n])) for n, entry in entries.items())
        return tuple(sorted(hits, key=lambda hit: -hit.score))

    def _verified(self, query: Query, distances: Array, work: Work) -> list[Hit]:
        """Each ranking is followed for as long as it yields, so there is no cap on the hits."""
        if not self._shelves:
            return []
        outcomes: dict[int, Hit | None] = {}

        def report(progress: Progress) -> None:
            done = len(outcomes) + progress.done
            total = max(len(outcomes) + progress.total, BY_VOTES + BY_CODE)
            work.progress(Progress(VERIFYING, done, total, progress.result))

        def check(number: int) -> Hit | None:
            plain, mirrored = votes[:, self._numbers.searchsorted(number)]
            return self._check(query, number, mirrored=mirrored > plain)

        votes, counting = self._votes(query, work), replace(work, progress=report)
        for costs, patience in ((-votes.max(axis=0), BY_VOTES), (distances, BY_CODE)):
            depth, wanted = 0, patience
            while depth < wanted:
                ranked, depth = self._numbers[_least(costs, wanted)].tolist(), wanted
                new = [number for number in ranked if number not in outcomes]
                outcomes.update(zip(new, counting.map(VERIFYING, check, new), strict=True))
                ranks = (rank for rank, number in enumerate(ranked, 1) if outcomes[number])
                wanted = max(ranks, default=0) + patience
        work.progress(Progress(VERIFYING, len(outcomes), len(outcomes)))
        return list(filter(None, outcomes.values()))

    def _votes(self, query: Query, work: Work) -> Array:
        """A row for each of the query's ways, and a column for each picture."""
        encode = partial(self.library.model.vocabulary.encode, choices=CHOICES)
        ways = [encode(way.descriptors) for way in query.ways]

        def votes(shelf: Postings) -> Array:
            return np.array([shelf.votes(*way, self._rarity) for way in ways])

        quiet = replace(work, progress=lambda _: None)
        return np.hstack(quiet.map(HASHING, votes, self._shelves))

    def _check(self, query: Query, number: int, *, mirrored: bool) -> Hit | None:
        entry, record = self.library.numbered([number]).get(number), self.library.record(number)
        if not entry or not record:
            return None
        found = verify(query, record, entry.path, self.library.model, mirrored=mirrored)
        return Hit(query, number, entry, *found) if found else None


def _least(costs: Array, count: int) -> Array:
    """The places of the least costs, in order. Ties go to the first."""
    last = min(count, len(costs)) - 1
    places = np.flatnonzero(costs <= np.partition(costs, last)[last])
    return places[costs[places].argsort(kind="stable")[:count]]
