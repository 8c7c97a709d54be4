from reviewapp import Project


def test_from_packets_to_adjudication(run, matched_path, tmp_path):
    run("team", "mask", matched_path, "last_name")
    packets = run(
        "team", "split", matched_path, tmp_path / "out", "bo", "cy", "--pairs", 1, "--double-review", 1
    ).splitlines()
    pair = run("next", packets[0]).splitlines()[1].split("\t")[:2]
    for packet, verdict in zip(packets, ("match", "nonmatch"), strict=True):
        run("label", packet, *pair, verdict)
    run("team", "reveal", packets[0], *pair, "last_name")

    assert "Disputed pairs: 1" in run("team", "merge", matched_path, *packets)
    assert "bo: match; cy: nonmatch" in run("team", "disputes", matched_path)
    assert "bo\tlast_name" in run("team", "reveals", matched_path)
    assert "Disputes left: 0" in run("team", "adjudicate", matched_path, *pair, "match")
    assert "Agreement: 0.0%" in run("team", "status", matched_path)
    assert "Recalled" in run("team", "recall", matched_path, 1)
    assert run("team", "mask", matched_path, "--clear") == "Masked: nothing.\n"


def test_from_an_audit_to_the_report(run, matched_path, tmp_path):
    assert "50" in run("audit", "draw", matched_path, "--size", 50, "--seed", 1)
    pair = run("audit", "next", matched_path).splitlines()[1].split("\t")[:2]
    assert "49" in run("audit", "label", matched_path, *pair, "match")
    assert "59" in run("audit", "extend", matched_path, 10)

    result = run("audit", "result", matched_path, "--margin", 0.05)
    assert all(text in result for text in ("Only 1 of the 60", "never candidates", "±5% on recall"))
    assert "Errors corrected" in run("audit", "correct", matched_path)
    run("report", matched_path, tmp_path / "report.pdf", "--subgroup", "town")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_exchange(run, matched_path, sample, tmp_path):
    left, right = min(sample.truth)
    (tmp_path / "pairs.csv").write_text(f"rank,mine,theirs,similarity,same\n1,{left},{right},70,yes\n")
    ids = matched_path, tmp_path / "pairs.csv", "--left-id", "mine", "--right-id", "theirs"

    assert "imported: 1" in run("exchange", "import-scores", *ids, "--score", "similarity", "--scale", "percent")
    assert "imported: 1" in run("exchange", "import-labels", *ids, "--verdict", "same")
    run("exchange", "export-labels", matched_path, tmp_path / "out.csv", "--form", "splink", "--datasets", "a", "b")
    run("exchange", "forget-scores", matched_path)

    assert f"{left},{right},a,b,1" in (tmp_path / "out.csv").read_text().replace('"', "")
    with Project.open(matched_path) as project:
        assert len(project.pairs()) > 1
