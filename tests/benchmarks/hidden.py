"""Whether a case that is hidden in a pile of unrelated files comes out as it does alone.

    python tests/benchmarks/hidden.py PILE CASE...

Each is a folder of images. Make the pile with piles.py, from photos that no case has.
"""

from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from phylo_core import Work, analyze
from phylo_core.work import cores


def answers(analysis):
    """By each image's hash: its parent in every forest, its family, and the confidence."""
    hashes = [*(image.sha256 for image in analysis.images), None]
    return {
        hashes[node]: (
            [hashes[forest[node]] for forest in analysis.forests.values()],
            {hashes[member] for member in family},
            analysis.confidence(node) or 0,
        )
        for family in analysis.families
        for node in family
    }


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pile", type=Path)
    parser.add_argument("cases", type=Path, nargs="+")
    args = parser.parse_args()
    with ThreadPoolExecutor(cores()) as pool:
        alone = answers(analyze(args.cases, work=Work(pool)))
        hidden = answers(analyze([args.pile, *args.cases], work=Work(pool)))
    pairs = [(answer, hidden[sha256]) for sha256, answer in alone.items()]
    parents, families = (sum(a[part] == b[part] for a, b in pairs) for part in (0, 1))
    print(f"Of {len(alone):,} images hidden among {len(hidden) - len(alone):,} others:")
    print(f"  {parents:,} have the same parent in every forest, and {families:,} the same family")
    print(f"  the confidence moved by at most {max(abs(a[2] - b[2]) for a, b in pairs):.3f}")
    raise SystemExit(min(parents, families) < len(alone))


if __name__ == "__main__":
    main()
