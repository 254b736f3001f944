"""Any input gives scores or an InputError."""

import json
import random
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import encoded, uploaded, zipped
from test_read_transcripts import TRANSCRIPTS

from asrscore import InputError, score
from asrscore.plan import Plan, account
from asrscore.plan.files import read_uploads, unpacked_uploads
from asrscore.plan.model import COLUMN_ROLES, MATCHES, READ_AS, TABLE_ROLES
from asrscore.project import Project, ProjectFile

SEEDS = [
    *TRANSCRIPTS.values(),
    (".csv", 'id,ref,hyp,status\nu1,"a, b",a,200\nu2,c,,500\n'),
    (".tsv", "id\tarm\ttext\nu1\tx\ta b\nu2\tx\tc\n"),
    (".jsonl", '{"id": "u1", "ref": "a", "hyp": "b", "terms": ["a"]}\n{"id": "u2", "ref": "c", "hyp": null}\n'),
    (".txt", "u1 red fox\nu2 dog\n"),
    (".txt", "u1:\tref=['A']\nu1:\thyp=['B']\n"),
    (".trn", "a { b / { c / d } / @ } (e) (u1)\nf (u2)\n"),
    (".stm", "r A s 0 2 <o> a { b / c }\nr A s 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\n"),
    (".ctm", "r A 0 1 a 0.5\nr A * * <ALT_BEGIN>\nr A 1 1 b\nr A * * <ALT>\nr A 1 1 c\nr A * * <ALT_END>\n"),
    (".zip", zipped({"a/u1.txt": "fox"})),
]
BESIDE = [{}, {"manifest.csv": "id,ref\nu1,fox\nu2,dog\nr,cat\n"}, {"ref.stm": "r A s 0 2 a\n"}, {"x.tsv": "u1\tfox\n"}]
SPLICES = [*(bytes([byte]) for byte in b'\n\t ,;"{}[]()/@|:0-\0\xff'), b"null", b"1e999", b"[]", b"{}", b""]
KEYS = """id ref hyp text arm words terms status mode results channels alternatives transcript transcripts items
    segments job audio_url RecognitionStatus NBest recording_id start duration offset audio speaker language
    u1""".split()


def outcome(files):
    try:
        return score(uploaded(files), normalizer="raw", resamples=100).summary().shape[0] > 0
    except InputError as error:
        return bool(error.problem)


def mutants(content, seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        data = bytearray(content if isinstance(content, bytes) else content.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(data))
            data[at : at + rng.choice([0, 1, 1, 4, 30])] = rng.choice(SPLICES)
        yield bytes(data), rng.choice(BESIDE)


@pytest.mark.parametrize(("suffix", "content"), SEEDS, ids=[suffix for suffix, _ in SEEDS])
def test_damaged_files(suffix, content):
    for data, beside in mutants(content, 1, 120):
        assert outcome({**beside, f"u1{suffix}": data})


documents = st.recursive(
    st.sampled_from([None, True, 0, 2.5, "", "u1", "red fox"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)


@given(documents, st.sampled_from(BESIDE))
def test_any_json(document, beside):
    assert outcome({**beside, "u1.json": json.dumps(document)})


COLUMNS = """id file path speaker start end chunk session_id model provider status mode text transcript ref expected
    label hyp pred_text words tiny parent_id chunk_index type""".split()
CELLS = [
    "",
    "0",
    "1",
    "2.5",
    "u1",
    "u2",
    "a/1.wav",
    "red fox runs",
    "red box runs",
    "Doctor: hi",
    "acc",
    "#N/A",
    "ref",
    None,
    ["a b"],
    {"text": "a"},
]
FILES = [
    "ref",
    "hyp",
    "a",
    "b_rank0",
    "b_rank1",
    "notes",
    "set/manifest",
    "set/x/u1",
    "set/y/u1",
    "ref/u1",
    "ref/u2",
    "u1_ref",
    "u2_ref",
]
CHOICES = {
    "role": TABLE_ROLES,
    "read_as": READ_AS,
    "match": MATCHES,
    "header": "012",
    "arm": ["x"],
    "test_set": ["ref", "x"],
    "repeats": ["separate", "retries"],
    "labels": ["", "Doctor; red"],
}


def random_files(rng):
    files = {}
    for name in rng.sample(FILES, rng.randint(1, 4)):
        pools = {column: rng.sample(CELLS, rng.randint(1, 3)) for column in rng.sample(COLUMNS, rng.randint(1, 5))}
        rows = [{column: rng.choice(pool) for column, pool in pools.items()} for _ in range(rng.randint(1, 4))]
        if rng.random() < 0.6:
            rows = [
                row | {"id": f"u{at + 1}", rng.choice(["text", "ref", "hyp"]): "red fox runs"}
                for at, row in enumerate(rows)
            ]
        suffix = rng.choice([".jsonl", ".json", ".csv", ".txt"])
        frame = pd.DataFrame(rows)
        files[name + suffix] = (
            json.dumps(rows) if "json" in suffix else frame.to_csv(index=rng.random() < 0.2, header=rng.random() < 0.8)
        )
    return files


def random_change(rng, project):
    each = rng.choice(project.state().inputs)
    choices = {field: rng.choice(CHOICES[field]) for field in rng.sample(list(CHOICES), rng.randint(0, 2))}
    columns = {
        column: rng.choice(COLUMN_ROLES)
        for column in rng.sample([*COLUMNS[:4], "text", "ref", "hyp"], rng.randint(0, 2))
    }
    change = rng.choice(["correct", "correct", "remove", "restore", "upload", "replace"])
    if change == "correct":
        project.correct(each.id, Plan.chosen(columns, **choices))
    elif change in ("remove", "restore"):
        getattr(project, change)(each.id)
    elif change == "upload":
        project.receive(read_uploads(encoded(random_files(rng))))
    elif each.status != "removed":
        project.receive(project.replacement(each.id, list(unpacked_uploads(encoded(random_files(rng))))[:1]))
    project.settle()


@pytest.mark.parametrize("seed", range(60))
def test_any_tables_and_corrections_leave_a_project_that_opens_as_it_is_shown(seed):
    rng, project = random.Random(seed), Project.in_memory("p")
    project.receive(read_uploads(encoded(random_files(rng))))
    project.settle()
    for _ in range(5):
        with suppress(InputError):
            random_change(rng, project)
        state, reopened = project.state(), Project(ProjectFile.of_bytes("p", project.file.to_bytes()))
        for planned in project.reader.planning(state.having("used", "waiting")).tables:
            assert all(entry.why for entry in account.entries(planned))
        shown, kept = ([(each.refs, each.outputs) for each in own.corpora(state)] for own in (project, reopened))
        assert kept == shown
