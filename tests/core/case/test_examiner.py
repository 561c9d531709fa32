from core.case.examiner import walk_through


def test_a_case_survives_an_examiners_day(evidence, tmp_path):
    (evidence / "empty.jpg").touch()
    *_, last = walk_through(evidence, tmp_path)
    assert last.endswith("the same edges")
