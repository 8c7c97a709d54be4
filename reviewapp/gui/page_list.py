"""The pages, in the order of the navigation bar. Each is imported when first visited, to keep the start quick."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.workflow.workspace import Workspace


def _whole_project(workspace: Workspace) -> bool:
    return not workspace.is_packet


def _any_project(workspace: Workspace) -> bool:
    return True


def _one_file(workspace: Workspace) -> bool:
    return workspace.one_file and not workspace.is_packet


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
    PageEntry("Data", "data", "data.page:DataPage", "clerk-guide.md#data", needs_scores=False),
    PageEntry("Review", "review", "review.page:ReviewPage", "clerk-guide.md#review", _any_project),
    PageEntry("Groups", "clusters", "clusters:ClustersPage", "clerk-guide.md#groups", _one_file),
    PageEntry("History", "history", "history:HistoryPage", "clerk-guide.md#history", _any_project),
    PageEntry("Thresholds", "thresholds", "thresholds:ThresholdsPage", "clerk-guide.md#thresholds"),
    PageEntry("Model", "model", "model:ModelPage", "clerk-guide.md#model"),
    PageEntry("Refresh", "refresh", "refresh.page:RefreshPage", "refresh.md", needs_scores=False),
    PageEntry("Export", "export", "export:ExportPage", "clerk-guide.md#export"),
    PageEntry("Team", "team", "team:TeamPage", "team.md"),
    PageEntry("Audit", "audit", "audit:AuditPage", "audit.md"),
    PageEntry("Report", "report", "report:ReportPage", "audit.md#the-linkage-report"),
    PageEntry("Exchange", "exchange", "exchange:ExchangePage", "exchange.md", needs_scores=False),
)
