"""Steps of reviewing in a project's state, and undoing them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from asrscore.corpus.review import Review
from asrscore.errors import InputError
from asrscore.project.state import Reviewed, ReviewStep, State

_STEPS_KEPT = 50
_LISTS = ("terms", "equivalents")


def _with_reviews(state: State, changed: Sequence[Reviewed]) -> State:
    both = (*state.reviews, *changed)
    latest = {(name, each.id): each for each, name in zip(both, state.sets_of(both), strict=True)}
    return replace(state, reviews=tuple(each for each in latest.values() if each.review))


def _with_step_recorded(state: State, step: ReviewStep) -> State:
    return replace(state, history=(*state.history, step)[-_STEPS_KEPT:])


def with_step(state: State, label: str, by_set: Mapping[str, Mapping[str, Review]]) -> State:
    """Apply reviews, given by set and utterance id, as one step to undo. If they change nothing, no step is added."""
    before, after = [], []
    for name, reviews in by_set.items():
        owner = state.references_of(name)[0].id
        known = state.reviews_of(name)
        for utterance, review in reviews.items():
            if (earlier := known.get(utterance, Review())) != (review or Review()):
                before.append(Reviewed(owner, name, utterance, earlier))
                after.append(Reviewed(owner, name, utterance, review))
    if not after:
        return state
    if len(state.sets) > 1 and len(sets := {each.set for each in after}) == 1:
        label += f", in the set {sets.pop()}"
    return _with_step_recorded(_with_reviews(state, after), ReviewStep(label, tuple(before)))


def with_entries(state: State, step: ReviewStep) -> State:
    """With the step's key terms and equivalents added to the settings."""
    saved = state.saved_settings
    if any(entry in getattr(saved, name) for name in _LISTS for entry in getattr(step, name)):
        return state
    lists = {name: (*getattr(saved, name), *getattr(step, name)) for name in _LISTS}
    return _with_step_recorded(state.with_settings(lists), step)


def undone(state: State, key: str) -> State:
    """Without its latest step, which must be the one with this key: another tab may have added one since."""
    if not state.history:
        raise InputError("there is nothing to undo")
    *earlier, step = state.history
    if step.key != key:
        raise InputError(f"the latest step is now another one ({step.label})")
    saved = state.saved_settings
    lists = {name: [each for each in getattr(saved, name) if each not in getattr(step, name)] for name in _LISTS}
    return replace(_with_reviews(state, step.before).with_settings(lists), history=tuple(earlier))


def without_erased(state: State) -> State:
    """Without the reviews of sets whose references have been erased, and without the steps that hold any."""
    inputs, sets = {each.id for each in state.inputs}, state.sets

    def remains(each: Reviewed) -> bool:
        return each.references in inputs or each.set in sets

    history = tuple(step for step in state.history if all(map(remains, step.before)))
    return replace(state, reviews=tuple(filter(remains, state.reviews)), history=history)
