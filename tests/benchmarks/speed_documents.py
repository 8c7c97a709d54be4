"""Every feature of a documents project in turn, through Python and through the command line."""

from reviewapp import Project
from reviewapp.workflow.report import write_report
from tests.benchmarks.speed_features import Stopwatch
from tests.benchmarks.speed_process import REVIEWAPP, run

ANSWERS = 20
EXPORTS = {"mentions": "xlsx", "references": "csv", "new-entries": "csv"}


def through_python(data, path):
    """Seconds for each step, and the longest silence of any job."""
    watch, files = Stopwatch(), (data / "articles.csv", data / "table.csv")
    with watch.time_job("Create", Project.from_documents, path, *files, id_column=("id", "id")) as project:
        watch.time_job("Match", project.match)
        for pair in watch.time("Next pairs", project.next_pairs, ANSWERS).itertuples():
            project.label(pair.left_id, pair.right_id, "match" if pair.weight > 0 else "nonmatch")
        watch.time_job("Retrain", project.retrain)
        correct(watch, project.documents, data)
        for kind, suffix in EXPORTS.items():
            watch.time_job(f"Export {kind} as {suffix}", project.export, path.with_name(f"{kind}.{suffix}"), kind)
        watch.time("Draw an audit", project.audit.draw)
        watch.time_job("Report", write_report, project.workspace, path.with_name("report.html"))
        watch.time("Erase a record", project.erase, "A1", "left")
    with Project.from_documents(path.with_name("alone.review"), files[0], id_column="id") as project:
        watch.time_job("Group names without a table", project.match)
    return watch.seconds, watch.longest_silence()


def correct(watch, documents, data):
    first = watch.time("List mentions", documents.mentions).iloc[0]
    watch.time("Confirm a new name", lambda: documents.confirm_new(documents.new_entities().mention_ids[0]))
    watch.time_job("Delete a mention", documents.delete, f"{first.document}:{first.start}:{first.end}")
    watch.time_job("Add a mention", documents.add, first.document, first.start, first.end, "PER")
    watch.time_job("Find the names again", documents.retag)
    watch.time_job("Add documents", documents.add_documents, data / "later.csv", id_column="id")


def through_commands(data, path):
    """Seconds for each whole process."""
    path = path.with_name("commands.review")
    options = "--id", "id", "--document-id", "id", "--project", path, "--out", path.with_suffix(".csv")
    commands = {
        "documents link": (data / "articles.csv", data / "table.csv", *options),
        "documents new": (path,),
        "documents add": (path, "A2", "0", "3"),
        "documents retag": (path,),
        "documents add-documents": (path, data / "later.csv", "--document-id", "id"),
        "status": (path,),
        "next": (path,),
        "retrain": (path,),
    }
    return {name: run(*REVIEWAPP, *name.split(), *rest).seconds for name, rest in commands.items()}
