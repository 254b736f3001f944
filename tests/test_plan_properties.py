"""No score depends on the order of rows, columns or files, or on an index or an unrelated column."""

import random

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import sentences, uploaded

import asrscore

ARMS = ("tiny", "large", "tuned")
UNRELATED = {
    "room": lambda rng: rng.choice(["north", "south"]),
    "batch": lambda rng: rng.randrange(3),
    "duration": lambda rng: round(rng.uniform(1, 9), 2),
    "size_bytes": lambda rng: rng.randrange(10**6),
    "request": lambda rng: f"req-{rng.randrange(10**9):x}",
    "remark": lambda rng: rng.choice(["checked by hand", "quiet", "", "background music all through"]),
}


def layouts(key, reference):
    return {
        "wide": lambda rows: {"results.csv": rows[[key, "ref", *ARMS]].rename(columns={"ref": reference})},
        "long": lambda rows: {"results.csv": _long(rows, [key, "ref"]).rename(columns={"ref": reference})},
        "long with no ids": lambda rows: {"results.csv": _long(rows, ["ref"]).rename(columns={"ref": reference})},
        "references and a long table": lambda rows: {
            "truth.csv": _texts(rows, key, "ref"),
            "runs.csv": _long(rows, [key]),
        },
        "a file an arm": lambda rows: {f"{name}.csv": _texts(rows, key, name) for name in ("ref", *ARMS)},
        "each with its references": lambda rows: {
            f"{arm}.csv": rows[[key, "ref", arm]].rename(columns={"ref": reference, arm: "hyp"}) for arm in ARMS
        },
    }


def _long(rows, kept):
    return rows.melt(kept, ARMS, "model", "prediction")


def _texts(rows, key, column):
    return rows[[key, column]].rename(columns={column: "text"})


@st.composite
def saved_tables(draw):
    """The files, and each arm's errors in them."""
    seed, count = draw(st.integers(0, 10**6)), draw(st.integers(3, 25))
    rng = random.Random(seed)
    key = draw(st.sampled_from(["id", "file", "name", "Clip #"]))
    pattern = draw(st.sampled_from(["u{}", "clips/take {}.wav", "10{:03}7"]))
    said = sentences(count, seed)
    wrong = {arm: [rng.randrange(most) for _ in said] for most, arm in enumerate(ARMS, start=2)}
    outputs = {
        arm: [" ".join(text.split()[dropped:]) for text, dropped in zip(said, own, strict=True)]
        for arm, own in wrong.items()
    }
    rows = pd.DataFrame({key: [pattern.format(at) for at in range(count)], "ref": said, **outputs})
    kinds = layouts(key, draw(st.sampled_from(["reference", "expected", "Human"])))
    files = {}
    for name, frame in kinds[draw(st.sampled_from(list(kinds)))](rows).items():
        for column in draw(st.lists(st.sampled_from(list(UNRELATED)), max_size=2, unique=True)):
            frame = frame.assign(**{column: [UNRELATED[column](rng) for _ in range(len(frame))]})
        frame = frame.sample(frac=1, random_state=rng.randrange(99))[draw(st.permutations(list(frame)))]
        index = draw(st.sampled_from(["none", "kept", "reset"]))
        files[name] = (frame.reset_index(drop=True) if index == "reset" else frame).to_csv(index=index != "none")
    return dict(draw(st.permutations(list(files.items())))), {arm: sum(own) for arm, own in wrong.items()}, 8 * count


def counts(corpus):
    scores = asrscore.score(corpus, normalizer="verbatim", resamples=100)
    return {arm: scores.errors(arm).sum() for arm in scores.arms}, scores.totals(scores.arms[0]).sum()


@settings(max_examples=150)
@given(saved_tables())
def test_shuffling_and_extra_columns_change_no_score(tmp_path_factory, case):
    files, errors, words = case
    folder = tmp_path_factory.mktemp("case")
    for name, content in files.items():
        (folder / name).write_text(content)
    assert counts(asrscore.load(*(folder / name for name in files))) == counts(uploaded(files)) == (errors, words)
