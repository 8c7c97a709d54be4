import io
import sys

from reviewapp.tables.reading import read_table
from reviewapp.tables.writing import write_table


def test_export_says_what_it_wrote_and_what_is_left(run, matched_path, tmp_path):
    printed = run("export", matched_path, "out.xlsx", "--rows", "left")
    assert "Wrote out.xlsx: 300 rows" in printed and "left to review" in printed
    assert read_table(tmp_path / "out.xlsx").data.num_rows == 300


def test_export_takes_merge_rules(run, matched_path, tmp_path):
    def surnames(*rules):
        run("export", matched_path, "out.csv", "--kind", "merged", *rules)
        return read_table(tmp_path / "out.csv").data["last_name"]

    assert surnames("--rule", "right") == surnames("--rule", "last_name=right") != surnames("--rule", "left")
    assert "not one of" in run("export", matched_path, "out.csv", "--rule", "last_name=best", status=1)


def test_refresh_previews_and_needs_yes_for_a_suspect_file(run, matched_path, sample, tmp_path):
    write_table(sample.left[:200], tmp_path / "cut.csv")
    command = "refresh", matched_path, "cut.csv", "--side", "left"
    before = matched_path.read_bytes()
    assert "200 unchanged, 0 changed, 0 added, 100 removed" in run(*command, "--preview")
    assert "add --yes" in run(*command, status=1)
    assert matched_path.read_bytes() == before
    assert "Refreshed. Links:" in run(*command, "--yes")
    run("export", matched_path, "changes.csv", "--kind", "changes")
    assert "record removed" in read_table(tmp_path / "changes.csv").data["cause"].to_pylist()
    assert "100 added, 0 removed" in run("refresh", matched_path, sample.write(tmp_path)[0], "--side", "left", "--add")


def test_erase_asks_first(run, matched_path, sample, monkeypatch):
    record_id = sample.left["id"][0].as_py()
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\ny\n"))
    run("erase", matched_path, record_id, "--side", "left", status=1)
    assert "Erased 1 source row" in run("erase", matched_path, record_id, "--side", "left")
    assert "no record" in run("erase", matched_path, record_id, "--side", "left", "--yes", status=1)


def test_refresh_offers_to_merge_repeated_ids_and_remembers_it(run, matched_path, sample, tmp_path):
    write_table(sample.left.take([0, *range(300)]), tmp_path / "june.csv")
    command = "refresh", matched_path, "june.csv", "--side", "left"
    assert "aliases. For that, add --merge-repeated-ids" in " ".join(run(*command, status=1).split())
    assert "0 added, 0 removed" in run(*command, "--merge-repeated-ids")
    assert "300 unchanged" in run(*command, "--preview")


def test_a_guessed_encoding_is_shown_and_overruled_without_losing_the_other_options(run, tmp_path):
    rows = "".join(f"{number}:Ann Smith:Leeds\n" for number in range(3_000))
    (tmp_path / "people.csv").write_bytes(f"id:name:town\n{rows}x:Wiśniewski:York\n".encode("cp1250"))
    linking = "link", "people.csv", "--project", "p.review", "--id", "id", "--separator", ":", "--no-match"
    assert "“Wiœniewski”" in run(*linking) and "“Wiœniewski”" in run("status", "p.review")
    assert "3,000 unchanged, 1 changed" in run("refresh", "p.review", "people.csv", "--encoding", "cp1250")
    assert "guess" not in run("status", "p.review")
