import gzip
import json

import pandas as pd
import pytest
from samples import zipped

from asrscore import InputError, load
from asrscore.read import json_rows
from asrscore.read.source import Source

ROWS = [{"id": "007", "ref": "NA", "hyp": "null"}, {"id": "8", "ref": "Café, please", "hyp": ""}]
FRAME = pd.DataFrame(ROWS)
CSV = 'id,ref,hyp\n007,NA,null\n8,"Café, please",\n'


def contents(corpus):
    return corpus.ids, corpus.refs, *corpus.outputs.values()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.jsonl", ROWS),
        ("t.json", ROWS),
        ("t.json", json.dumps(ROWS, indent=1)),
        ("t.json", json.dumps({"data": ROWS})),
        ("t.json", FRAME.to_json()),
        ("t.json", FRAME.set_index("id").to_json(orient="index")),
        ("t.csv", CSV),
        ("t.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("t.csv", " ID ;Reference; Hypothesis\n007;NA;null\n\n;;\n8;Café, please;\n"),
        ("t.csv", "Results, March\n\n" + CSV),
        ("t.csv", CSV + "Total,,\n"),
        ("t.csv.gz", gzip.compress(CSV.encode())),
        ("t.tsv", "id\tref\thyp\n007\tNA\tnull\n8\tCafé, please\n"),
        ("t.parquet", FRAME.to_parquet()),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("t.") else "",
)
def test_every_way_of_saving_a_table_reads_alike(write, name, content):
    assert contents(load(write(name, content))) == (("007", "8"), ("NA", "Café, please"), ("null", ""))


def test_excel_with_a_title_and_numeric_ids(write):
    pd.DataFrame({"id": [7, 8], "text": ["NA", 42]}).to_excel(write("run.xlsx", ""), index=False, startrow=2)
    corpus = load(write("refs.json", '{"7": "nah", "8": "42"}'), "run.xlsx")
    assert corpus.outputs == {"run": ("NA", "42")}


def test_ids_that_a_spreadsheet_saved_as_decimals_match(write):
    assert load(write("r.csv", "id,ref\n7,fox\n"), write("h.csv", "id,hyp\n7.0,box\n")).outputs == {"h": ("box",)}


def test_a_tsv_may_have_no_header_and_stray_quotes(write):
    corpus = load(write("ref.tsv", 'u1\t"Hello he said\nu2\ta 5" nail\n'), write("a.tsv", "u2\tnail\nu1\thello\n"))
    assert contents(corpus) == (("u1", "u2"), ('"Hello he said', 'a 5" nail'), ("hello", "nail"))


def test_a_wide_table_has_an_arm_per_column_and_metadata_in_the_rest(write):
    corpus = load(write("t.csv", "id,ref,tiny,large,accent\nu1,the red fox,the bed fox,the red fox,Scottish\n"))
    assert (corpus.arms, corpus.meta) == (("tiny", "large"), {"accent": ["Scottish"]})


def test_text_is_the_reference_beside_pred_text(write):
    rows = [{"audio_filepath": "a.wav", "offset": at, "text": "fox", "pred_text": "box"} for at in (0, 2.5)]
    assert contents(load(write("nemo.json", rows))) == (("a.wav", "a.wav@2.5"), ("fox", "fox"), ("box", "box"))


def test_common_voice_matches_outputs_by_file_stem(write):
    refs = write("test.tsv", "client_id\tpath\tsentence\tlocale\nc1\tcv_1.mp3\tA fox.\ten\n")
    assert load(refs, write("a.json", '{"cv_1": "a box"}')).outputs == {"a": ("a box",)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", '{"id": 1, "ref": "a", "hyp": "a"}\n\n{"id": 2,\n', "t.jsonl, line 3: not valid JSON"),
        ("t.jsonl", [ROWS[0], {"ref": "a", "hyp": "a"}], "line 2: the row has no 'id'"),
        ("t.jsonl", [ROWS[0], {"id": 2, "hyp": "a"}], "line 2: the row has no 'ref'"),
        ("t.csv", "id,arm,ref,hyp\n1,x,a,a\n1,y,b,b\n", "line 3: .* different reference, on line 2"),
        ("t.jsonl", [ROWS[0], ROWS[1] | {"hyp": {"a": 1}}], "line 2: 'hyp' holds a dict"),
        ("t.json", "[" * 100_000, "nested too deeply"),
        ("t.csv", CSV + "9,one, two,three\n", "line 4: the row has 4 cells"),
        ("t.csv", CSV + '9,"open,x\n', "line 4: a quoted cell"),
        ("t.csv", CSV.encode("latin-1"), "line 3: .* not UTF-8"),
        ("t.txt", "red fox".encode("utf-16-le"), "line 1: a NUL byte"),
        ("t.csv", "id,ref,REF\n1,a,b\n", "cannot tell which of the columns"),
        ("t.csv", "id,ref,hyp\n", "no rows"),
        ("t.csv", "id,left,right\n1,a b,a c\n", "--ref-column"),
        ("t.xlsx", "text", "not a readable Excel"),
        ("t.parquet", "text", "not a readable Parquet"),
        ("t.zip", "text", "cannot be unpacked"),
        ("t.zip", zipped({}), "the archive is empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_names_file_line_and_cause(write, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        load(write(name, content))
    assert str(error.value).startswith(name)


def test_options_settle_unknown_columns(write):
    corpus = load(write("t.csv", "n,left,right\n1,a b,x y\n"), ref_column="left", hyp_columns=["right"])
    assert contents(corpus) == (("1",), ("a b",), ("x y",))


def test_json_lines_keep_their_numbers_from_batch_to_batch(monkeypatch):
    monkeypatch.setattr(json_rows, "_BYTES_PER_BATCH", 10)
    data = b'\xef\xbb\xbf{"id": 1, "ref": "a"}\r\n\r\n \n{"id": 2, "ref": NaN}\r{"id": 3, "ref": "c"}\n\n'
    table = json_rows.read(Source("a.jsonl", data))
    assert (list(table.lines), table.columns["id"]) == ([1, 4, 5], [1, 2, 3])
    with pytest.raises(InputError, match=r"a\.jsonl.*7.*not UTF-8"):
        json_rows.read(Source("a.jsonl", data + b'{"id": 4, "ref": "\xe9"}'))
