"""`python -m phylo_core.training`: train the networks of the learned method."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from phylo_core.cli.progress import terminal_work
from phylo_core.errors import PhyloError
from phylo_core.images.files import printable
from phylo_core.report import output
from phylo_core.training.phylogeny_model import train_model
from phylo_core.training.shots import Sources
from phylo_core.work import single_threaded_libraries


def main() -> None:
    parser = ArgumentParser(
        "python -m phylo_core.training", description="Train the learned method."
    )
    add = parser.add_argument
    add("photos", type=Path, help="a folder of unrelated photos")
    add(
        "--scenes", metavar="DIR", type=Path, help="a folder of folders, each of shots of one scene"
    )
    add("--cache", metavar="DIR", type=Path, required=True, help="holds the simulated cases")
    add("--out", metavar="FILE", type=Path, required=True)
    add("--cases", metavar="N", type=int, default=5100, help="default: 5100")
    add("--seed", type=int, default=1, help="default: 1")
    args = parser.parse_args()
    if args.cases < 1 or args.seed < 0:
        parser.error("the cases must be 1 or more, and the seed 0 or more")
    try:
        sources = Sources.find(args.photos, args.scenes)
        output.check_target(args.out, [file.path for file in sources.photos])
        with single_threaded_libraries(), terminal_work(None) as work:
            model = train_model(sources, args.cache, args.cases, args.seed, work)
        output.write(args.out, model.to_bytes())
    except PhyloError as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
