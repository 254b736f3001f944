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
    """With as many additions in use as can be scored together. The rest wait, and `problem` says why."""

    def attempt(inputs: Sequence[Input]) -> State | InputError:
        try:
            return _using(state, inputs, reader, check)
        except ProjectError:
            raise
        except InputError as error:
            return error

    outcome = attempt(state.having("used", "waiting"))
    if isinstance(outcome, State):
        return outcome
    used = attempt(state.having("used"))
    state = used if isinstance(used, State) else _using(state, [], reader, check)
    problem = ""
    for addition in dict.fromkeys(each.addition for each in state.having("waiting")):
        tried = attempt(state.having("used") + [each for each in state.having("waiting") if each.addition == addition])
        if isinstance(tried, State):
            state = tried
        else:
            problem = problem or tried.problem
    if not state.having("waiting"):
        return state
    return replace(state, problem=problem if state.having("used") else outcome.problem)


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
    kept = {name: each.arm_ids[name] for name in planned.arm_names() if name in each.arm_ids}
    return replace(each, status="used", plan=planned.plan, arm_ids=kept)


def _with_arms_of(state: State, each: Input, names: Sequence[str]) -> State:
    """Files given together share an arm of one name. A later run of that name is a new arm."""
    together = {
        name: arm for other in state.inputs if other.addition == each.addition for name, arm in other.arm_ids.items()
    }
    arms, by_name = {arm.id: arm for arm in state.arms}, {arm.name: arm.id for arm in state.live_arms}
    arm_ids = {}
    for name in names:
        arm_ids[name] = arm = each.arm_ids.get(name) or together.get(name) or unused_name(name, arms)
        if arm not in arms:
            arms[arm] = Arm(arm, name, namesake=by_name.get(name), merge="undecided" if name in by_name else "apart")
    return replace(state.with_inputs([replace(each, arm_ids=arm_ids)]), arms=tuple(arms.values()))


def _with_distinct_names(state: State, live_before: set[str]) -> State:
    """An arm that was already on show keeps its name."""
    taken: set[str] = set()
    renamed = []
    for arm in sorted(state.live_arms, key=lambda arm: arm.id not in live_before):
        renamed.append(replace(arm, name=unused_name(arm.name, taken)))
        taken.add(renamed[-1].name)
    return state.with_arms(renamed)
