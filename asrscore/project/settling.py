"""Bringing waiting inputs into use: planning them, and giving their runs arms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from asrscore.errors import InputError, unused_name
from asrscore.plan import PlannedTable
from asrscore.plan.folders import references_first
from asrscore.project.file import ProjectError
from asrscore.project.reader import Reader
from asrscore.project.state import Arm, Input, State
from asrscore.read.table import Table

# Takes a state whose inputs in use can be joined, and returns it as it can be scored, or raises `InputError`.
Check = Callable[[State], State]


def using_all(state: State, reader: Reader, check: Check) -> State:
    """With every waiting input in use, or else an `InputError`."""
    return _using(state, state.having("used", "waiting"), reader, check)


def using_what_fits(state: State, reader: Reader, check: Check) -> State:
    """With as many inputs in use as can be scored together. The rest wait, and `problem` says why."""
    outcome = _attempt(state, state.having("used", "waiting"), reader, check)
    if isinstance(outcome, State):
        return outcome
    used = _attempt(state, state.having("used"), reader, check)
    state = used if isinstance(used, State) else _using(state, [], reader, check)
    problems: list[str] = []
    for addition in dict.fromkeys(each.addition for each in state.having("waiting")):
        state = _using_addition(state, addition, reader, check, problems)
    if not state.having("waiting"):
        return state
    return replace(state, problem=problems[0] if state.having("used") and problems else outcome.problem)


def _attempt(state: State, inputs: Sequence[Input], reader: Reader, check: Check) -> State | InputError:
    try:
        return _using(state, inputs, reader, check)
    except ProjectError:
        raise
    except InputError as error:
        return error


def _using_addition(state: State, addition: int, reader: Reader, check: Check, problems: list[str]) -> State:
    """With an addition's waiting inputs in use, less those that an error names."""
    used, set_aside = state.having("used"), list[Input]()
    candidates = [each for each in state.having("waiting") if each.addition == addition]
    while candidates:
        outcome = _attempt(state, used + candidates, reader, check)
        if isinstance(outcome, State):
            # When one of those fits at last, it is a later run and not a part of these.
            later = max(each.addition for each in state.inputs) + 1
            return outcome.with_inputs(replace(each, addition=later) for each in set_aside)
        problems.append(outcome.problem)
        # Without its first file, a project would take the next one for its references.
        spare = candidates if used else candidates[1:]
        named = [each for each in spare if outcome.file == each.name or outcome.file.startswith(f"{each.name}/")]
        if not named:
            break
        set_aside += named
        candidates = [each for each in candidates if each not in named]
    return state


def _using(state: State, inputs: Sequence[Input], reader: Reader, check: Check) -> State:
    """With these inputs in use, and any other that is not removed waiting."""
    live_before = {arm.id for arm in state.live_arms}
    state = replace(state.with_inputs(replace(each, status="waiting") for each in state.having("used")), problem="")
    if not inputs:
        return state
    state = _in_order(state, inputs, reader)
    wanted = {each.id for each in inputs}
    inputs = [each for each in state.inputs if each.id in wanted]
    planned = reader.planned(inputs)
    state = state.with_inputs(map(_settled, inputs, planned, map(reader.table, inputs)))
    for each, own in zip(state.having("used"), planned, strict=True):
        state = _with_arms_of(state, each, own.arm_names())
    return check(_with_distinct_names(state, live_before))


def _in_order(state: State, inputs: Sequence[Input], reader: Reader) -> State:
    """References may come after the outputs that wait for them."""
    if any(each.plan for each in inputs) or len({each.addition for each in inputs}) == 1:
        return state
    by_table = {reader.table(each): each for each in state.having("waiting")}
    ordered = [by_table[table] for table in references_first(by_table)]
    return replace(state, inputs=(*ordered, *state.having("removed")))


def _settled(each: Input, planned: PlannedTable, table: Table) -> Input:
    # The files beside it can show that a text file is one transcript, and not a line per utterance.
    if planned.table.shape != table.shape:
        each = replace(each, read_as="transcript", notices=planned.table.notices)
    return replace(each, status="used", plan=planned.plan)


def _with_arms_of(state: State, each: Input, names: Sequence[str]) -> State:
    """Files given together share an arm of one name. A later run of that name is a new arm."""
    others = [other for other in state.inputs if other.addition == each.addition and other.id != each.id]
    known = {name: arm for other in others for name, arm in other.arm_ids.items()} | each.arm_ids
    arms = {arm.id: arm for arm in state.arms}
    by_name = {arm.name: arm.id for arm in state.live_arms if arm.id not in each.arm_ids.values()}
    # A file's only arm stays the same arm when a correction names it otherwise.
    own = [arm for arm in each.arm_ids.values() if all(arm not in other.arm_ids.values() for other in others)]
    renamed = arms.get(own[0]) if len(names) == len(each.arm_ids) == len(own) == 1 else None
    for name in names:
        if name not in known:
            arm = renamed or Arm(unused_name(name, arms), name)
            if name in by_name:
                arm = replace(arm, namesake=by_name[name], merge="undecided")
            arms[arm.id], known[name] = replace(arm, name=name), arm.id
    arm_ids = {name: known[name] for name in names}
    return replace(state.with_inputs([replace(each, arm_ids=arm_ids)]), arms=tuple(arms.values()))


def _with_distinct_names(state: State, live_before: set[str]) -> State:
    """An arm that was already on show keeps its name."""
    taken: set[str] = set()
    renamed = []
    for arm in sorted(state.live_arms, key=lambda arm: arm.id not in live_before):
        renamed.append(replace(arm, name=unused_name(arm.name, taken)))
        taken.add(renamed[-1].name)
    return state.with_arms(renamed)
