"""Bringing waiting inputs into use: planning them, and giving their runs arms and their audio a set."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.corpus import Corpus
from asrscore.errors import InputError, root_causes, unused_name
from asrscore.plan import PlannedTable, plan_tables
from asrscore.plan.set_names import without_set
from asrscore.project.file import ProjectError
from asrscore.project.reader import Reader
from asrscore.project.state import Arm, AudioBatch, Input, State
from asrscore.scoring import Scorer
from asrscore.scoring.blocks import blocks_of

# Takes a state whose inputs in use can be joined, and returns it as it can be scored, or raises `InputError`.
Check = Callable[[State], State]


def settled(state: State, reader: Reader, check: Check) -> tuple[State, dict[str, InputError]]:
    """Plan the inputs, and bring into use as many as can be scored together.

    When `check` refuses a state, the inputs to blame are left waiting and the others are planned again.
    Returns the new state, and the problem of each waiting input by its id.
    """
    inputs = state.having("used", "waiting")
    # What only joining or scoring the files showed.
    failures: dict[str, InputError] = {}
    while True:
        tables = plan_tables([replace(reader.table(each), problem=failures.get(each.id)) for each in inputs]).tables
        problems = {each.id: own.problem for each, own in zip(inputs, tables, strict=True) if own.problem}
        result = replace(_with_plans(state, inputs, tables), problem=_summary(problems))
        if not result.sets:
            return result, problems
        try:
            return check(result), problems
        except ProjectError:
            raise
        except InputError as error:
            failures |= dict.fromkeys((each.id for each in _to_blame(error, state, result)), error)


def with_known_fields(state: State, corpora: Sequence[Corpus], scorer: Scorer, asked: Container[str] = ()) -> State:
    """Reset `block` and `set_by` to "auto" if they name a field that a set lacks, as after a file or a tag has gone.

    `asked` names the settings that the user is changing right now. Those are not reset, so that a mistake is reported.
    """
    if "block" not in asked and state.saved_settings.block != "auto":
        try:
            for corpus in corpora:
                blocks_of(corpus, state.saved_settings.block)
        except InputError:
            state = state.with_settings({"block": "auto"})
    try:
        scorer.sets(corpora, state.saved_settings)
    except InputError:
        if "set_by" in asked:
            raise
        state = state.with_settings({"set_by": "auto"})
    return state


def _to_blame(error: InputError, before: State, after: State) -> list[Input]:
    """The inputs to leave waiting: the one that the error names, or else the latest to come into use, or else all."""
    used = after.having("used")
    if named := [each for each in used if error.file == each.name or error.file.startswith(f"{each.name}/")]:
        return named
    waited = {each.id for each in before.having("waiting")}
    if new := [each for each in used if each.id in waited]:
        latest = max(each.addition for each in new)
        return [each for each in new if each.addition == latest]
    return used


def _summary(problems: Mapping[str, InputError]) -> str:
    """A line for each cause."""
    return InputError.of_all(root_causes(problems.values())).problem if problems else ""


def _with_plans(state: State, inputs: Sequence[Input], tables: Sequence[PlannedTable]) -> State:
    live_before = {arm.id for arm in state.live_arms}
    state = state.with_inputs(map(_settled, inputs, tables, strict=True))
    for each, planned in zip(state.having("used", "waiting"), tables, strict=True):
        if each.status == "used" and not planned.is_settled:
            state = _with_arms_of(state, each, planned.arm_names())
    return _with_distinct_names(state, live_before)


def _settled(each: Input, planned: PlannedTable) -> Input:
    if planned.problem:
        return replace(each, status="waiting", plan=None)
    # If its set is planned again, the references stay the references, whatever files have come since.
    leads_its_set = bool(planned.plan.ref_column) and not planned.plan.match
    return replace(each, status="used", plan=planned.plan, is_first=each.is_first or leads_its_set)


def _named_after_its_set(inputs: Sequence[Input], name: str) -> str:
    """The id of an earlier arm that is this one with its set's name added, as `de-tiny` is `tiny`; or else "".

    While a project has one set, an arm is named by its file's whole stem.
    """
    for each in inputs:
        rest = without_set(each.stem, name)
        if rest and each.stem in each.arm_ids and (rest == each.set_name or without_set(each.set_name, rest)):
            return each.arm_ids[each.stem]
    return ""


def _arms_to_share(state: State, each: Input, others: Sequence[Input], in_set: Container[str]) -> dict[str, str]:
    """The existing arms that this input's runs may belong to: their ids, by the name that a file gives them.

    An arm has one run in a set, so those `in_set` are shared only by files that were given together, such as shards.
    """
    own_ids = each.arm_ids.values()
    shared = {arm.name: arm.id for arm in state.live_arms if arm.id not in own_ids and arm.id not in in_set}
    earlier = (other for other in others if other.set_name == each.set_name and other.addition != each.addition)
    has_earlier_run = {arm for other in earlier for arm in other.arm_ids.values()}
    for other in others:
        if other.addition == each.addition:
            shared |= {name: arm for name, arm in other.arm_ids.items() if arm not in has_earlier_run}
        elif other.set_name != each.set_name:
            shared |= {name: arm for name, arm in other.arm_ids.items() if arm not in in_set and name not in shared}
    return shared | each.arm_ids


def _with_arms_of(state: State, each: Input, names: Sequence[str]) -> State:
    """Give an arm to each of the arm names in an input.

    Files given together share an arm of one name, and so do sets. A later run of that name in the same set is a new
    arm, whose `namesake` is the earlier one.
    """
    others = [other for other in state.having("used", "waiting") if other.id != each.id]
    in_set = {arm for other in others if other.set_name == each.set_name for arm in other.arm_ids.values()}
    by_name = {arm.name: arm.id for arm in state.live_arms if arm.id not in each.arm_ids.values()}
    known = _arms_to_share(state, each, others, in_set)
    arms = {arm.id: arm for arm in state.arms}
    for name in names:
        if name in known or name in by_name:
            continue
        if (arm_id := _named_after_its_set(others, name)) and arm_id not in in_set:
            known[name] = arm_id
            if arms[arm_id].name == arm_id:
                arms[arm_id] = replace(arms[arm_id], name=name)
    # A file's only arm stays the same arm when a correction names it otherwise.
    own = [arm for arm in each.arm_ids.values() if all(arm not in other.arm_ids.values() for other in others)]
    renamed = arms.get(own[0]) if len(names) == len(each.arm_ids) == len(own) == 1 else None
    for name in names:
        if name not in known:
            arm = renamed or Arm(unused_name(name, arms), name)
            if name in by_name:
                arm = replace(arm, namesake=by_name[name], merge="undecided")
            arms[arm.id] = replace(arm, name=name)
            known[name] = arm.id
    arm_ids = {name: known[name] for name in names}
    return replace(state.with_inputs([replace(each, arm_ids=arm_ids)]), arms=tuple(arms.values()))


def _with_distinct_names(state: State, live_before: set[str]) -> State:
    """An arm that was already on show keeps its name. A later one is called after its folder, or else numbered."""
    folders: dict[str, str] = {}
    renamed = []
    for arm in sorted(state.live_arms, key=lambda arm: arm.id not in live_before):
        name, file = arm.name, PurePosixPath(state.file_of(arm))
        if name in folders and name == file.stem and file.parent.name not in ("", folders[name]):
            name = f"{file.parent.name}/{name}"
        renamed.append(replace(arm, name=unused_name(name, folders)))
        folders[renamed[-1].name] = file.parent.name
    return state.with_arms(renamed)


def with_audio_in_sets(state: State, reader: Reader, preferred: str = "") -> State:
    """Audio that is in no set yet goes to the one that it came with, or to the preferred one, or else where it fits."""
    first_references = {each.set_name: each for each in reversed(state.having("used")) if each.holds_references}

    def placed(batch: AudioBatch) -> AudioBatch:
        def fit(name: str) -> tuple[bool, int]:
            references = first_references[name]
            matched = reader.audio(replace(reader.corpus(state, name), audio_roots=()), [batch]).clips
            came_with_it = references.addition == batch.addition and references.name.startswith(batch.name)
            return bool(matched) and (came_with_it or name == preferred), len(matched)

        best = max(state.sets, key=fit)
        return replace(batch, references=first_references[best].id) if fit(best)[1] else batch

    unplaced = [batch for batch in state.audio if not batch.references and not batch.is_removed and state.sets]
    return state.with_audio(map(placed, unplaced))
