import json

import pytest
from distributed import LocalCluster

from phylo_core import Work, analyze, cli, make_sample, to_json
from phylo_core.cluster import ClusterExecutor


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    make_sample(folder := tmp_path_factory.mktemp("sample"))
    return folder, to_json(analyze(folder))


@pytest.fixture(scope="module")
def cluster(sample):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


def assert_same(found, expected):
    assert (found["forests"], found["families"]) == (expected["forests"], expected["families"])
    assert found["confidence"] == pytest.approx(expected["confidence"], abs=1e-3)
    for name, change in expected["changes"].items():
        assert found["changes"][name]["summary"] == change["summary"]


def phylo(*words):
    return cli.run(list(map(str, words)), open_window=None)


def test_analyze_gives_the_same_result_on_a_cluster(sample, cluster, tmp_path):
    folder, expected = sample
    out, address = tmp_path / "out.json", cluster.scheduler_address
    options = "--case", tmp_path / "case", "--json", out, "--pdf", tmp_path / "out.pdf"
    assert phylo("analyze", folder, *options, "--scheduler", address) == 0
    assert_same(json.loads(out.read_text()), expected)


def test_index_gives_the_same_hits_on_a_cluster(sample, cluster, tmp_path):
    folder, hits = sample[0], []
    for name, options in (("here", ()), ("there", ("--scheduler", cluster.scheduler_address))):
        library, out = tmp_path / name, tmp_path / f"{name}.json"
        assert phylo("index", folder, "--library", library, *options) == 0
        assert phylo("search", folder / "cat.jpg", "--library", library, "--json", out) == 0
        hits.append(json.loads(out.read_text())["results"][0]["hits"])
    assert len(hits[0]) == 3
    assert hits[0] == hits[1]


def test_losing_a_worker_loses_no_work(sample, cluster):
    folder, expected = sample
    doomed = [next(iter(cluster.workers.values())).process.process]

    def progress(update):
        if doomed and update.stage.name == "Finding keypoints" and update.done == 3:
            doomed.pop().kill()

    with ClusterExecutor(cluster.scheduler_address) as executor:
        found = to_json(analyze(folder, work=Work(executor, progress)))
    assert not doomed
    assert_same(found, expected)


def test_a_bad_address_is_named(sample, capsys):
    assert phylo("analyze", sample[0], "--scheduler", "nonsense://") == 1
    assert "Cannot reach a Dask scheduler at nonsense://" in capsys.readouterr().err
