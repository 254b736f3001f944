"""Any input gives scores or an InputError."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import uploaded, zipped
from test_read_transcripts import TRANSCRIPTS

from asrscore import InputError, score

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
