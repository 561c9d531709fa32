"""Do what a `phylo` command line asks, as a script would. everything.py times this."""

import sys
from concurrent.futures import ThreadPoolExecutor

import phylo_core
from phylo_core.cli.arguments import parse
from phylo_core.work import cores


def analyze(args, work):
    case = args.case and phylo_core.Case(args.case, create=True)
    analysis = (
        case.run(args.paths, work=work) if case else phylo_core.analyze(args.paths, work=work)
    )
    if args.pdf:
        phylo_core.export_pdf(analysis, args.pdf, work)
    if case:
        case.close()


def reconstruct(args, work):
    costs, _ = phylo_core.read_matrix(args.matrix)
    phylo_core.reconstruct(costs, phylo_core.Settings(method="paper"), work)


def index(args, work):
    phylo_core.index(args.paths, args.library, work)


def search(args, work):
    with phylo_core.Searcher(args.library, work) as searcher:
        searcher.search_files(args.paths, work)


if __name__ == "__main__":
    asked = parse(sys.argv[1:])
    with ThreadPoolExecutor(cores()) as pool:
        globals()[asked.command](asked, phylo_core.Work(pool))
