"""Time a work packet, an audit's draw and the report on a project of any size, and print a Markdown table.

    python -m tests.benchmarks.team_speed DATA_DIR [--project FILE]

DATA_DIR holds `left.csv` and, unless it is deduplicated, `right.csv`, with the id column `id`. `--project` names a
matched project made earlier. Each step opens its file afresh, as a command would.
"""

from reviewapp.workflow import audit_running, deciding
from reviewapp.workflow.pair_detail import pair_detail
from reviewapp.workflow.report import write_report
from reviewapp.workflow.review import Review
from reviewapp.workflow.team_merging import merge_packets
from reviewapp.workflow.team_packets import PacketPlan, make_packets
from reviewapp.workflow.workspace import Workspace
from tests.benchmarks.review_speed import main, report

PACKET_PAIRS = 5000


def timed(name, path, action, *arguments):
    def open_and_act():
        with Workspace.open(path) as workspace:
            return action(workspace, *arguments)

    return report(name, open_and_act)


def answer_all(packet):
    """Each answer is a batch of its own, as at the keyboard."""
    with Workspace.open(packet) as workspace, workspace.database.transaction():
        scores = workspace.scores
        for left, right, weight in zip(scores.left.tolist(), scores.right.tolist(), scores.weight, strict=True):
            deciding.decide(
                workspace, [deciding.Entry((left, right), "match" if weight > 0 else "nonmatch", seconds=5)]
            )
        return len(scores)


def run(path):
    print("| Step | Wall, ms | Processor, ms |\n|---|--:|--:|")
    plan = PacketPlan(["reviewer"], PACKET_PAIRS)
    [packet] = timed(f"Make a packet of up to {PACKET_PAIRS:,} pairs", path, make_packets, path.parent, plan)
    timed("Open it, to the first pair", packet, lambda workspace: pair_detail(workspace, Review(workspace).current))
    timed(f"Merge its {answer_all(packet):,} answers", path, merge_packets, [packet])
    timed("Draw an audit", path, audit_running.draw_sample)
    for suffix in (".html", ".pdf"):
        timed(f"Write the report as {suffix[1:].upper()}", path, write_report, path.with_suffix(suffix))


if __name__ == "__main__":
    main(run, __doc__)
