"""The user's changes to a project's files. Each says which plans no longer hold, for settling to make them again."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from asrscore.plan import Decision, Plan
from asrscore.project.history import without_erased
from asrscore.project.state import Input, Reviewed, State


def _unsettled(state: State, around: Input) -> State:
    """Make an input wait to be planned again, with those whose plans rest on its own.

    They are the files that came with it and were skipped and, if it holds references, the rest of its set.
    """

    def depends(other: Input) -> bool:
        was_skipped = other.addition == around.addition and other.plan and other.plan.value("role") == "ignored"
        return bool(was_skipped) or (around.holds_references and other.set_name == around.set_name)

    dependants = (other for other in state.having("used") if other.id == around.id or depends(other))
    return state.with_inputs(replace(other, plan=None, status="waiting") for other in dependants)


def corrected(state: State, each: Input, chosen: Plan) -> State:
    """With `chosen` in place of all that the user chose for that input before."""
    state = _unsettled(state, each)
    changed = replace(each, chosen=chosen, plan=None, status="waiting")
    becomes_references = chosen.value("role") == "references" or chosen.ref_column
    if becomes_references and not each.holds_references and each.plan and not chosen.test_set:
        # It takes the role from its set's references, and not a set of its own.
        for other in state.references_of(each.set_name):
            demoted = replace(other, chosen=replace(other.chosen, role=None), is_first=False)
            state = _unsettled(state, other).with_inputs([replace(demoted, plan=None, status="waiting")])
    if each.holds_references and chosen.value("role") not in ("", "references"):
        changed = replace(changed, is_first=False)
    if each.holds_references and chosen.value("test_set") != each.chosen.value("test_set"):
        followers = (other for other in state.inputs if other.chosen.value("test_set") == each.set_name)
        state = state.with_inputs(
            replace(other, chosen=replace(other.chosen, test_set=chosen.test_set)) for other in followers
        )
    return state.with_inputs([changed])


def removed(state: State, each: Input) -> State:
    return _unsettled(state, each).with_inputs([replace(each, status="removed", plan=None)])


def restored(state: State, each: Input) -> State:
    """A file that was replaced takes its place back, so the one that stands there now is removed."""
    if each.status != "removed":
        return state
    by_id, successor = {other.id: other for other in state.inputs}, each
    while successor.status == "removed" and successor.replaced_by in by_id:
        successor = by_id.pop(successor.replaced_by)
    if successor.status != "removed":
        state = _handed_over(state, successor, each)
    return state.with_inputs([replace(each, status="waiting", replaced_by="")])


def _handed_over(state: State, old: Input, new: Input) -> State:
    """With `old` removed, and with its reviews, those in the steps to undo, and its audio passed on to `new`."""

    def passed_on(reviews: Iterable[Reviewed]) -> tuple[Reviewed, ...]:
        return tuple(replace(each, references=new.id) if each.references == old.id else each for each in reviews)

    state = _unsettled(state, old).with_inputs([replace(old, status="removed", plan=None, replaced_by=new.id)])
    history = tuple(replace(step, before=passed_on(step.before)) for step in state.history)
    state = replace(state, reviews=passed_on(state.reviews), history=history)
    return state.with_audio(replace(batch, references=new.id) for batch in state.audio if batch.references == old.id)


def replaced(state: State, old: Input, new: Input) -> State:
    """The new file has the old one's place, role, arms and audio. The old one is removed, and can be restored."""
    kept = Plan(role=old.chosen.role, arm=old.chosen.arm, test_set=old.chosen.test_set, columns=old.chosen.columns)
    if old.holds_references:
        why = "it replaces the earlier references"
        kept = replace(kept, role=Decision("references", why, "user"), test_set=Decision(old.set_name, why, "user"))
    new = replace(
        new,
        addition=old.addition,
        stem=old.stem,
        chosen=kept.overruled_by(new.chosen),
        arm_ids=old.arm_ids,
        is_first=old.is_first,
        is_optional=old.is_optional and not old.arm_ids and not old.holds_references,
    )
    state = _handed_over(state, old, new)
    at = [each.id for each in state.inputs].index(old.id)
    return replace(state, inputs=(*state.inputs[:at], new, *state.inputs[at:]))


def erased(state: State, ids: Collection[str]) -> State:
    """Without those of these inputs and batches of audio that are not in use.

    Audio and reviews go with their references.
    """
    inputs = [each for each in state.inputs if each.status == "used" or each.id not in ids]
    kept, in_use = {"", *(each.id for each in inputs)}, state.audio_in_use()
    audio = [batch for batch in state.audio if batch.references in kept and (batch in in_use or batch.id not in ids)]
    held = {arm for each in inputs for arm in each.arm_ids.values()}
    arms = tuple(arm for arm in state.arms if arm.id in held)
    return without_erased(replace(state, inputs=tuple(inputs), audio=tuple(audio), arms=arms))
