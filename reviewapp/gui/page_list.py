"""The pages, in the order of the navigation bar. Each is imported when first visited, to keep the start quick."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.workspace import Workspace


def _whole_project(workspace: Workspace) -> bool:
    return not workspace.is_packet


def _any_project(workspace: Workspace) -> bool:
    return True


def _one_file(workspace: Workspace) -> bool:
    return workspace.one_file and not workspace.is_packet


def _tables(workspace: Workspace) -> bool:
    return not workspace.is_packet and not has_documents(workspace)


def _pairs_of_records(workspace: Workspace) -> bool:
    return not has_documents(workspace)


def _documents_and_table(workspace: Workspace) -> bool:
    return has_documents(workspace) and not workspace.one_file


def _has_a_table(workspace: Workspace) -> bool:
    return _tables(workspace) or _documents_and_table(workspace)


@dataclass(frozen=True)
class PageEntry:
    title: str
    icon: str  # in resources/icons
    location: str  # module:class, under reviewapp.gui.pages
    topic: str  # what F1 opens: a page of the manual, and perhaps #heading
    applies: Callable[[Workspace], bool] = _whole_project
    needs_scores: bool = True

    def build(self, desk: Desk) -> Page:
        return resolve_name(f"reviewapp.gui.pages.{self.location}")(desk)


PAGES = (
    PageEntry("Data", "data", "data.page:DataPage", "clerk-guide.md#data", _tables, needs_scores=False),
    PageEntry("Review", "review", "review.page:ReviewPage", "clerk-guide.md#review", _pairs_of_records),
    PageEntry("Documents", "documents", "documents.page:DocumentsPage", "documents.md", has_documents, False),
    PageEntry("Review", "review", "documents.review:MentionReviewPage", "documents.md#reviewing", has_documents),
    PageEntry("New names", "clusters", "documents.new_entities:NewEntitiesPage", "documents.md", _documents_and_table),
    PageEntry("Groups", "clusters", "clusters:ClustersPage", "clerk-guide.md#groups", _one_file),
    PageEntry("History", "history", "history:HistoryPage", "clerk-guide.md#history", _any_project),
    PageEntry("Thresholds", "thresholds", "thresholds:ThresholdsPage", "clerk-guide.md#thresholds"),
    PageEntry("Model", "model", "model:ModelPage", "clerk-guide.md#model"),
    PageEntry("Refresh", "refresh", "refresh.page:RefreshPage", "refresh.md", _has_a_table, needs_scores=False),
    PageEntry("Export", "export", "export:ExportPage", "clerk-guide.md#export"),
    PageEntry("Team", "team", "team:TeamPage", "team.md"),
    PageEntry("Audit", "audit", "audit:AuditPage", "audit.md"),
    PageEntry("Report", "report", "report:ReportPage", "audit.md#the-linkage-report"),
    PageEntry("Exchange", "exchange", "exchange:ExchangePage", "exchange.md", _tables, needs_scores=False),
)
