"""Loaded settings wait until the data are there and every question about them has its answer."""

from dataclasses import replace

from metrics import InputError
from predcheck.dashboard.bench import Bench
from predcheck.dashboard.workspace import Workspace
from predcheck.fitting.draft import Draft, upload_for
from predcheck.fitting.procedure import fit_data
from predcheck.fitting.result import Fit
from predcheck.options.settings import Settings
from predcheck.options.settings_file import Files, Saved
from predcheck.samples.sources import Data, Source
from predcheck.saved import refitting
from predcheck.saved.answering import answer_sentence, answered
from predcheck.saved.gaps import find_gaps
from predcheck.saved.waiting import Waiting
from predcheck.sections.blocks import Text
from predcheck.text.messages import Message


def load(workspace: Workspace, source: Source) -> None:
    assert isinstance(source.content, bytes)
    saved = Saved.read(source.content)
    workspace.waiting = Waiting(source.name, saved, saved)
    resume(workspace)
    if workspace.waiting:
        workspace.notes["go to"] = "Data"


def discard(workspace: Workspace) -> None:
    workspace.waiting = None


def start_again(workspace: Workspace) -> None:
    if waiting := workspace.waiting:
        workspace.waiting = Waiting(waiting.name, waiting.loaded, waiting.loaded)
        resume(workspace)


def take_answers(workspace: Workspace) -> None:
    if waiting := workspace.waiting:
        for gap, answer in waiting.answers.items():
            waiting.saved = answered(waiting.saved, gap, answer)
            waiting.told.append(answer_sentence(gap, answer))
        resume(workspace)


def resume(workspace: Workspace) -> None:
    """Applies waiting settings if they now fit, and else notes what stands in the way."""
    if not (workspace.waiting and workspace.data):
        return
    waiting = workspace.waiting
    if waiting.first is not workspace.data.first:
        waiting = workspace.waiting = Waiting(waiting.name, waiting.loaded, waiting.loaded, workspace.data.first)
    waiting.gaps, waiting.answers, waiting.refusal, waiting.is_fit_refused = [], {}, None, False
    try:
        data = _data_for(workspace, waiting)
        if refitting.needs_fitting(waiting.saved, data):
            _fit(workspace, waiting, data)
        else:
            _apply(workspace, waiting, data)
    except InputError as refusal:
        waiting.refusal = InputError(refusal.message)


def _data_for(workspace: Workspace, waiting: Waiting) -> Data:
    """While the pages show a fit's predictions, a file of settings is for the table that the user brought."""
    assert workspace.data
    fitted = workspace.data.first.fitted
    if waiting.is_fitted or not fitted:
        return workspace.data
    return Data(*fitted.data.sources, *workspace.data.others, only=fitted.data.only or workspace.data.only)


def _joined_as_now(workspace: Workspace, data: Data, settings: Settings, files: Files, digest: str) -> Settings:
    """Settings for one file say nothing of how to match two, and row by row would be a guess."""
    if data.second is None or files.tables > 1 or data.digest(settings) == digest:
        return settings
    fitted = workspace.data and workspace.data.first.fitted
    return replace(settings, on=workspace.settings.on or (fitted.plan.settings.on if fitted else ()))


def _apply(workspace: Workspace, waiting: Waiting, data: Data) -> None:
    saved = waiting.saved
    settings = _joined_as_now(workspace, data, saved.settings, saved.files, saved.digest)
    waiting.gaps = find_gaps(data, settings, saved.files, draft=saved.draft)
    if waiting.gaps:
        return
    told = [f"The settings in {waiting.name} are applied.", *waiting.told]
    if saved.fit:
        told.append(refitting.NOT_REFITTED)
    elif not waiting.is_fitted and data.digest(settings) != saved.digest:
        told.append(refitting.OTHER_DATA)
    workspace.load(data, settings, workspace.credit)
    workspace.waiting = None
    if not waiting.is_fitted:
        workspace.notes.pop("fit", None)
    if saved.draft:
        workspace.notes["fit"] = Bench(Draft.of(saved.draft, settings))
        told.append("The tab “Fit a model” has the saved choices.")
    workspace.messages.append(Text(Message(*[part for each in told for part in (" ", each)][1:]), "done"))


def _fit(workspace: Workspace, waiting: Waiting, data: Data) -> None:
    saved = waiting.saved
    assert saved.fit
    files, plan = refitting.files_to_fit(saved, data), saved.fit.plan
    plan = replace(plan, settings=_joined_as_now(workspace, files, plan.settings, saved.fit.files, saved.fit.digest))
    waiting.gaps = find_gaps(files, plan.settings, saved.fit.files, plan.recipe, saved.draft)
    if waiting.gaps:
        return
    waiting.saved = replace(saved, fit=replace(saved.fit, plan=plan))
    waiting.is_fit_refused = True
    fit = fit_data(files, plan)
    waiting.told.append(refitting.REFITTED)
    if files.digest(plan.settings) != saved.fit.digest:
        waiting.told.append(refitting.OTHER_DATA)
    upload = upload_for(plan)
    bench = Bench(Draft.of(saved.draft or plan, upload), fit.source, (files, upload, workspace.credit))
    workspace.notes["fit"] = bench
    continue_with(workspace, waiting, data, fit)


def continue_with(workspace: Workspace, waiting: Waiting, data: Data, fit: Fit) -> None:
    """The rest of the settings are for the predictions of this fit."""
    waiting.saved, predictions = refitting.after_fitting(waiting.saved, data, fit)
    waiting.first, waiting.is_fitted = fit.source, True
    workspace.load(predictions, fit.settings, workspace.credit)
    workspace.waiting = waiting
    resume(workspace)


def mend_in_fit_tab(workspace: Workspace) -> None:
    if not ((waiting := workspace.waiting) and waiting.saved.fit):
        return
    plan, data = waiting.saved.fit.plan, refitting.files_to_fit(waiting.saved, _data_for(workspace, waiting))
    workspace.load(data, upload_for(plan), workspace.credit)
    workspace.notes["fit"] = Bench(Draft.of(plan, workspace.settings), saved=waiting.saved)
    workspace.waiting = None
