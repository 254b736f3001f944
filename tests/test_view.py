from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import scored

from asrscore import InputError, Settings
from asrscore.analysis.select import ORDERS, SHOW, Focus
from asrscore.present.view import PAGES, View

text = st.text(max_size=6)
texts = st.lists(text, max_size=3, unique=True).map(tuple)
views = st.builds(
    View,
    page=st.sampled_from(PAGES),
    **dict.fromkeys(("project", "x", "y", "tab", "search", "field", "utt", "file"), text),
    arms=texts,
    values=texts,
    show=st.sampled_from(SHOW),
    order=st.sampled_from(ORDERS),
    focus=st.builds(Focus, said=st.none() | text, term=st.none() | text),
    p=st.integers(1, 99),
    at=st.integers(0, 99),
    target=st.none() | st.floats(0, 100),
    ref=st.none() | text,
)
settings = st.builds(
    Settings,
    normalizer=st.sampled_from(["auto", "raw"]),
    seed=st.integers(0, 9),
    margin=st.floats(0, 1),
    merge_compounds=st.booleans(),
)


def parsed(address):
    parts = urlsplit(address)
    return View.of(parts.path, parse_qsl(parts.query, keep_blank_values=True))


@given(views, settings, settings)
def test_an_address_gives_back_its_view_and_settings_whatever_was_saved_since(view, chosen, saved):
    view = view.with_settings(chosen)
    assert parsed(view.address()) == view
    assert parsed(view.address()).applied_to(saved) == chosen


def test_lists_come_from_the_project_and_stay_out_of_the_address():
    saved = Settings(terms=["secret"], normalizer="raw")
    view = View().with_settings(saved)
    assert (view.address(), view.applied_to(saved)) == ("./?normalizer=raw", saved)


def test_nonsense_in_an_address_has_its_default_but_a_bad_setting_is_named():
    assert parsed("utterances?p=-1&at=1e99&target=nan&show=x&order=&other=1") == View("utterances")
    with pytest.raises(InputError, match="seed cannot be 'x'"):
        parsed("?seed=x").applied_to(Settings())


@pytest.mark.parametrize(
    ("x", "y", "pair"), [("", "", "ab"), ("c", "", "ca"), ("", "a", "ba"), ("b", "b", "ba"), ("gone", "c", "ac")]
)
def test_a_pair_is_always_two_arms(x, y, pair):
    scores = scored(["red fox"], a=["red fox"], b=["red"], c=[""])
    assert replace(View(), x=x, y=y).pair(scores) == tuple(pair)
