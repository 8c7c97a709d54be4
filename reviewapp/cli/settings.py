"""`reviewapp settings`: see and override what the matcher would choose."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from reviewapp.cli.terminal import ProjectPath, say
from reviewapp.errors import SettingsError
from reviewapp.matching.settings import BlockingPass, Columns, Field, LinkType, Rule, Settings
from reviewapp.matching.settings_json import Setup, to_json
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.workflow import scoring, settings
from reviewapp.workflow.workspace import Workspace

app = typer.Typer(help="See and override what the matcher would choose.", no_args_is_help=True)

JsonFile = Annotated[Path, typer.Argument(metavar="FILE", help="A JSON file.")]


@app.command()
def show(project: ProjectPath) -> None:
    """Print the settings and the column pairing, as JSON that can be edited and loaded."""
    with Workspace.open(project) as workspace:
        say(to_json(Setup(replace(workspace.settings, fields=settings.current_fields(workspace) or None)), indent=2))


@app.command("set")
def set_settings(
    project: ProjectPath,
    link_type: Annotated[LinkType | None, typer.Option()] = None,
    false_links: Annotated[float | None, typer.Option(help="Tolerated share of the links, such as 0.005.")] = None,
    missed_links: Annotated[float | None, typer.Option(help="Tolerated share of the true matches.")] = None,
    upper: Annotated[float | None, typer.Option(help="Pairs of this weight or more are links.")] = None,
    lower: Annotated[float | None, typer.Option(help="Pairs under this weight are non-links.")] = None,
    automatic_links: Annotated[bool | None, typer.Option(help="Without them, a person confirms every link.")] = None,
    combination: Annotated[Literal["svm", "average", "single-string"] | None, typer.Option()] = None,
    learned_distance: Annotated[bool | None, typer.Option()] = None,
    automatic_blocking: Annotated[bool | None, typer.Option()] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="For dates whose values do not settle it.")] = None,
) -> None:
    """Change the thresholds, the link type or the method."""
    with Workspace.open(project) as workspace:
        # A rate that is given takes over from a line that was fixed earlier.
        freed: dict[str, Any] = {
            line: None for line, rate in (("upper", false_links), ("lower", missed_links)) if rate is not None
        }
        rates = _given(false_links=false_links, missed_links=missed_links, automatic_links=automatic_links)
        tolerance = replace(workspace.settings.tolerance, **(freed | rates | _given(upper=upper, lower=lower)))
        method = _given(
            combination=combination, learned_distance=learned_distance, automatic_blocking=automatic_blocking
        )
        if date_order:
            settings.set_date_order(workspace, date_order)
        _change(workspace, tolerance=tolerance, **method, **_given(link_type=link_type))


@app.command()
def field(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A field, or the name for a new one.")],
    left: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Repeat it to join columns.")] = None,
    right: Annotated[list[str] | None, typer.Option(metavar="COLUMN")] = None,
    kind: Annotated[Kind | None, typer.Option()] = None,
    metric: Annotated[str | None, typer.Option(help="A string metric, in place of the kind's comparison.")] = None,
    placeholder: Annotated[list[str] | None, typer.Option(help="A value that means missing; '' for none.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Stop comparing this field.")] = False,
) -> None:
    """Add, change or remove a pairing of columns."""
    with Workspace.open(project) as workspace:
        fields = {each.name: each for each in settings.current_fields(workspace)}
        if name not in fields and (remove or not kind):
            raise SettingsError(f"No field is called “{name}”: there are {', '.join(fields)}. A new one needs --kind.")
        if remove:
            del fields[name]
        else:
            right = left if workspace.one_file else right
            columns = _given(left=left and Columns(tuple(left)), right=right and Columns(tuple(right)))
            old = fields.get(name, Field(name, Kind.TEXT, Columns((name,)), Columns((name,))))
            changes = _given(kind=kind, metric=metric, placeholders=placeholder and tuple(placeholder))
            fields[name] = replace(old, **columns, **changes)
        _change(workspace, fields=tuple(fields.values()))


@app.command()
def block(
    project: ProjectPath,
    method: Annotated[Literal["exact", "token", "4-gram", "sorted-neighbourhood", "canopy"], typer.Argument()],
    fields: Annotated[list[str], typer.Argument(metavar="FIELD...")],
) -> None:
    """Add a way to propose pairs."""
    with Workspace.open(project) as workspace:
        passes = (*workspace.settings.blocking, BlockingPass(method, tuple(fields)))
        _change(workspace, blocking=passes, fields=settings.current_fields(workspace))


@app.command()
def rule(
    project: ProjectPath,
    action: Annotated[Literal["never-link", "always-review"], typer.Argument()],
    left_column: Annotated[str, typer.Argument(metavar="LEFT_COLUMN")],
    relation: Annotated[Literal["differs", "equals", "before", "after"], typer.Argument()],
    right_column: Annotated[str, typer.Argument(metavar="RIGHT_COLUMN")],
) -> None:
    """Add a rule, such as: never-link died before diagnosed."""
    with Workspace.open(project) as workspace:
        _change(workspace, rules=(*workspace.settings.rules, Rule(action, left_column, relation, right_column)))


@app.command()
def save(project: ProjectPath, file: JsonFile) -> None:
    """Write the settings and the model, to reuse on other files."""
    with Workspace.open(project) as workspace:
        settings.save_setup(workspace, file)
    say(f"Saved {file}.")


@app.command()
def load(project: ProjectPath, file: JsonFile) -> None:
    """Take on saved or edited settings."""
    with Workspace.open(project) as workspace:
        settings.use_setup(workspace, settings.read_setup(file))
        _report(workspace)


@app.command()
def reset(project: ProjectPath) -> None:
    """Leave every choice to the matcher again."""
    with Workspace.open(project) as workspace:
        settings.use_setup(workspace, Setup(Settings()))
        _report(workspace)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _change(workspace: Workspace, **changes: Any) -> None:
    settings.change_settings(workspace, replace(workspace.settings, **changes))
    _report(workspace)


def _report(workspace: Workspace) -> None:
    say("Saved. Run `reviewapp retrain` to score with these settings." if scoring.needs_match(workspace) else "Saved.")
