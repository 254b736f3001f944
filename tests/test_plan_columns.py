"""Each column's role, and the header that names it."""

import datetime
import io

import pandas as pd
import pytest
from samples import SAID, WRONG, csv, lines, table, wers, workbook

from asrscore import InputError

IDS = ["u1", "u2", "u3", "u4"]


def said(corpus):
    return "\n".join(corpus.audit.notices)


@pytest.mark.parametrize(
    "name", ["expected", "Human", "ref_text_raw", "patient_ground_truth", "groundTruth", "Manual transcript", "label"]
)
@pytest.mark.parametrize("output", ["transcript", "text", "actual_output", "Vendor A"])
def test_a_name_for_references_outranks_position(loaded, name, output):
    assert list(wers(loaded({"t.csv": table({"id": IDS, output: WRONG, name: SAID})})).values()) == [20]


@pytest.mark.parametrize(
    "others",
    [
        {"label": ["medical", "phone", "home", "office"]},
        {"ref_id": ["r1", "r2", "r3", "r4"], "ref_words": [3, 4, 4, 4], "target_lang": ["en"] * 4},
        {"correct": ["no", "no", "yes", "no"], "pred_lang": ["en"] * 4, "pred_score": [0.5, 0.25, 0.75, 0.5]},
        {
            "hyp_len": [3, 4, 4, 4],
            "raw_text": [text.title() for text in SAID],
            "keyword": ["tablets", "five", "door", "report"],
        },
        {"pred_text_normalized": WRONG, "prompt": SAID},
    ],
    ids=lambda others: next(iter(others)),
)
def test_what_only_sounds_like_a_reference_or_an_arm_is_none(loaded, others):
    assert wers(loaded({"t.csv": table({"id": IDS, **others, "text": SAID, "pred_text": WRONG})})) == {"t": 20}


@pytest.mark.parametrize("columns", [("human_1", "human_2"), ("text", "transcript")])
def test_two_columns_that_could_be_the_references_are_refused(loaded, columns):
    files = {"t.csv": table({"id": IDS, columns[0]: SAID, columns[1]: WRONG, "hyp": SAID})}
    with pytest.raises(InputError, match=r"cannot tell which .* --ref-column"):
        loaded(files)
    assert loaded(files, ref_column=columns[0]).refs == tuple(SAID)


@pytest.mark.parametrize(
    ("name", "outputs", "expected"),
    [
        ("original", WRONG, 20),
        ("Whisper raw", WRONG, 20),
        ("with_prompt", WRONG, 20),
        ("human", WRONG, 20),
        ("model", WRONG, 20),
        ("Vendor B", [""] * 4, 100),
        ("deepgram", [""] * 4, 100),
        ("Vendor B", ["um", "er hm", "oh", "so"], 100),
        ("mine", ["bake a tablet", "tall tree alive", "the more it snows", "fleas and the rapport"], 86.7),
    ],
)
def test_a_column_that_is_an_arm_is_scored(loaded, name, outputs, expected):
    rows = table({"id": IDS, "reference": SAID, "Vendor A": SAID, name: outputs})
    assert wers(loaded({"t.csv": rows})) == {"Vendor A": 0, name: expected}


def test_an_arm_may_be_all_digits(loaded):
    rows = csv(
        ref=["twenty five", "four eight two one", "sixty"],
        old=["twenty five", "four eight", "sixty"],
        new=[25, 4821, 60],
    )
    assert loaded({"t.csv": rows}).arms == ("old", "new")


@pytest.mark.parametrize("cells", [[""] * 4, ["um", "er hm", "oh", "so"], [150, 2700, 31, 999]])
def test_a_column_that_could_be_an_arm_and_is_not_is_announced(loaded, cells):
    files = {"t.csv": csv(id=IDS, ref=SAID, tiny=WRONG, mine=cells)}
    corpus = loaded(files)
    assert (corpus.arms, "'mine'" in said(corpus)) == (("tiny",), True)
    assert loaded(files, hyp_columns=["tiny", "mine"]).arms == ("tiny", "mine")


def test_a_long_table_with_two_columns_of_outputs_keeps_every_row(loaded):
    rows = csv(id=IDS * 2, model=list("aaaabbbb"), ref=SAID * 2, hyp_greedy=WRONG + SAID, hyp_beam=SAID + SAID)
    assert wers(loaded({"t.csv": rows})) == {"a/hyp_greedy": 20, "b/hyp_greedy": 0, "a/hyp_beam": 0, "b/hyp_beam": 0}


@pytest.mark.parametrize(
    ("column", "cells", "missing"),
    [
        ("status", ["reviewed", "reviewed", "OK", "to check"], 0),
        ("status", ["pass", "fail", "pass", "fail"], 0),
        ("status", [True] * 4, 0),
        ("status", [0, 0, 1, 1], 0),
        ("mode", ["streaming", "batch"] * 2, 0),
        ("status", [True, True, True, False], 1),
        ("status", ["done", "done", "RateLimitError", "timed out"], 2),
        ("status", [200, 201, 503, 200], 1),
        ("mode", ["acc", "acc", "acc", "latency"], 1),
    ],
)
def test_status_and_mode_are_ours_only_when_their_values_say_so(loaded, column, cells, missing):
    rows = [{"id": key, "text": text, column: cell} for key, text, cell in zip(IDS, WRONG, cells, strict=True)]
    assert loaded({"r.csv": csv(id=IDS, ref=SAID), "h.jsonl": rows}).outputs["h"].count(None) == missing


@pytest.mark.parametrize(("errors", "missing"), [(["", "", "", "Bad gateway"], 1), (["", "typo", "", "silent"], 0)])
def test_an_error_beside_no_output_is_a_failed_request(loaded, errors, missing):
    files = {"r.csv": csv(id=IDS, ref=SAID), "h.csv": csv(id=IDS, text=[*WRONG[:3], ""], error=errors)}
    assert loaded(files).outputs["h"].count(None) == missing


@pytest.mark.parametrize("name", ["vendor", "asr", "asr_provider", "Recognizer"])
def test_a_column_of_arms_may_have_any_name(loaded, name):
    rows = table({"id": IDS * 2, name: ["acme"] * 4 + ["zenith"] * 4, "reference": SAID * 2, "text": WRONG + SAID})
    assert wers(loaded({"t.csv": rows})) == {"acme": 20, "zenith": 0}


def test_modes_that_each_answer_everything_are_arms(loaded):
    rows = csv(id=IDS * 2, mode=["streaming"] * 4 + ["batch"] * 4, text=WRONG + SAID)
    assert wers(loaded({"r.csv": csv(id=IDS, ref=SAID), "h.csv": rows})) == {"streaming": 20, "batch": 0}


@pytest.mark.parametrize(
    "cell",
    [
        lambda text: [text, text + " now"],
        lambda text: [{"text": text, "score": -1}, {"text": text + " now", "score": -2}],
        lambda text: [text],
        lambda text: text.split(),
        lambda text: [text[: text.index(" ")], text[text.index(" ") + 1 :]],
        lambda text: {"text": text},
    ],
    ids=["hypotheses", "scored hypotheses", "one item", "words", "phrases", "result"],
)
def test_a_list_is_one_transcript_and_never_all_its_hypotheses(loaded, cell):
    cells = list(map(cell, WRONG))
    rows = [{"ref": ref, "hyp": hyp} for ref, hyp in zip(SAID, cells, strict=True)]
    assert wers(loaded({"t.jsonl": rows})) == wers(loaded({"t.csv": csv(ref=SAID, hyp=cells)})) == {"t": 20}


def test_an_odd_header_is_not_scored(loaded):
    files = {"t.csv": table({"Caller": "ann bob cy di".split(), "What was said": SAID, "Vendor A": WRONG})}
    with pytest.raises(InputError, match=r"'What was said'.*--ref-column"):
        loaded(files)
    assert wers(loaded(files, ref_column="what was said")) == {"Vendor A": 20}


def test_two_files_with_odd_headers(loaded):
    files = {"truth.csv": table({"Clip": IDS, "Spoken": SAID}), "acme.csv": table({"Clip": IDS, "Heard": WRONG})}
    assert wers(loaded(files)) == {"acme": 20}


def test_a_first_row_that_says_text_is_data(loaded):
    assert loaded({"r.tsv": "u1\ttext\nu2\toutput\n", "h.tsv": "u1\tnext\nu2\toutput\n"}).refs == ("text", "output")


@pytest.mark.parametrize("pattern", ["{0}\t{1}", "{1}\t{0}", "{0}|{1}|", "{0}\t{1}\tnorth"])
def test_a_table_with_no_header_has_its_text_wherever_it_stands(loaded, pattern):
    outputs = lines(*map(pattern.format, IDS[::-1], WRONG[::-1], strict=True))
    assert wers(loaded({"r.csv": csv(id=IDS, ref=SAID), "h.txt": outputs})) == {"h": 20}


def test_the_header_can_be_named(loaded):
    files = {"t.csv": lines("one,two", "three,four", "red fox,red box")}
    assert loaded(files, header_row=2, ref_column="three").refs == ("red fox",)
    with pytest.raises(InputError, match="line 9: the line is blank or missing"):
        loaded(files, header_row=9)


@pytest.mark.parametrize("separator", ["\t", ",", ";", "|"])
def test_a_table_may_be_named_txt(loaded, separator):
    assert wers(loaded({"t.txt": table({"id": IDS, "ref": SAID, "hyp": WRONG}, separator)})) == {"t": 20}


def test_excel_cells_are_read_as_shown(loaded):
    rows = {"ref": [0.5, 20, datetime.time(7, 45)], "hyp": ["50%", "$20", "7:45"]}
    corpus = loaded({"t.xlsx": workbook({"A2": "0%", "A3": '"$"#,##0', "A4": "h:mm"}, data=rows)})
    assert corpus.refs == corpus.outputs["t"]


def test_an_error_cell_matters_only_in_a_column_in_use(loaded):
    rows = {"id": IDS, "ref": SAID, "hyp": WRONG, "my WER": [0.5, "#DIV/0!", 0, 0.25]}
    assert wers(loaded({"t.xlsx": workbook(data=rows)})) == {"t": 20}
    with pytest.raises(InputError, match=r"t.xlsx, line 3: 'hyp' holds the spreadsheet error #N/A"):
        loaded({"t.xlsx": workbook(data=rows | {"hyp": ["a", "#N/A", "b", "c"]})})


def test_blank_references_are_counted(loaded):
    corpus = loaded({"t.xlsx": workbook(data={"id": IDS, "ref": [*SAID[:2], None, " "], "hyp": WRONG})})
    assert "2 blank references, scored as silence ('u3', 'u4')" in said(corpus)


def test_each_sheet_has_a_role(loaded):
    sheets = {
        "Overview": {"Vendor": ["Acme", "Zenith"], "Price": [0.5, 0.25]},
        "Plan": {"Week": ["first", "second"], "Owner": ["us", "them"]},
        "Acme": {"id": IDS, "text": WRONG},
        "Zenith": {"id": IDS, "text": SAID},
        "Ground truth": {"id": IDS, "text": SAID},
    }
    corpus = loaded({"t.xlsx": workbook(**sheets)})
    assert (wers(corpus), "t.xlsx [Plan]: skipped" in said(corpus)) == ({"Acme": 20, "Zenith": 0}, True)
    assert corpus.facts == {"Acme": {"Price": "0.5"}, "Zenith": {"Price": "0.25"}}


def test_one_sheet_can_be_picked(loaded):
    files = {"t.xlsx": workbook(old={"ref": SAID, "hyp": SAID}, new={"ref": SAID, "hyp": WRONG})}
    assert (wers(loaded(files)), wers(loaded(files, sheet="new"))) == ({"old": 0, "new": 20}, {"t": 20})
    with pytest.raises(InputError, match="no file has a sheet 'third'; the sheets are 'old', 'new'"):
        loaded(files, sheet="third")


def test_a_merged_cell_stands_for_each_of_its_rows(loaded):
    rows = pd.DataFrame({"model": list("aaaabbbb"), "id": IDS * 2, "ref": SAID * 2, "hyp": WRONG + SAID})
    rows.set_index(["model", "id"]).to_excel(data := io.BytesIO())
    assert wers(loaded({"t.xlsx": data.getvalue()})) == {"a": 20, "b": 0}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {
                "transcript": SAID,
                "target": ["nimm zwei Pillen", "ruf um fünf an", "es ist offen", "schick es mir"],
                "asr_output": WRONG,
            },
            {"t": 20},
        ),
        ({"text": SAID, "pseudo_label": WRONG}, {"pseudo_label": 20}),
        ({"y_pred": WRONG, "y_true": SAID}, {"t": 20}),
        (
            {"clean": WRONG, "reference": SAID, "with_reference_prompt": WRONG},
            {"clean": 20, "with_reference_prompt": 20},
        ),
        ({"text": SAID, "model": WRONG, "baseline": SAID}, {"model": 20, "baseline": 0}),
        ({"ref": SAID, "hyp": [text.encode() for text in WRONG]}, {"t": 20}),
        (
            {
                "label": ["go", "stop", "left", "right"],
                "cnn": ["go", "stop", "left", "go"],
                "rnn": ["stop", "go", "right", "left"],
            },
            {"cnn": 25, "rnn": 100},
        ),
    ],
    ids=lambda value: " ".join(value),
)
def test_a_name_that_could_mislead_answers_to_the_contents(loaded, columns, expected):
    assert wers(loaded({"t.csv": table({"path": [f"go/{key}.wav" for key in IDS], **columns})})) == expected


def test_an_edited_text_may_be_the_references_or_an_arm(loaded):
    with pytest.raises(InputError, match="'corrected_transcript', 'transcript' holds the references"):
        loaded({"t.csv": csv(transcript=WRONG, corrected_transcript=SAID)})


@pytest.mark.parametrize("key", [{"id": IDS * 2}, {"Recording": IDS * 2}, {}])
def test_a_setting_that_each_utterance_has_every_value_of_names_arms(loaded, key):
    rows = table(key | {"beam_size": [1] * 4 + [5] * 4, "ref": SAID * 2, "hyp": WRONG + SAID})
    assert wers(loaded({"t.csv": rows})) == {"beam_size=1": 20, "beam_size=5": 0}


def test_the_references_may_be_the_rows_of_one_arm(loaded):
    rows = {"id": IDS * 2, "system": ["acme"] * 4 + ["Reference"] * 4, "text": WRONG + SAID}
    assert wers(loaded({"t.csv": table(rows)})) == {"acme": 20}
    with pytest.raises(InputError, match="no arm has a row for 'u1'"):
        loaded({"t.csv": table({name: cells[1:] for name, cells in rows.items()})})


def test_what_pandas_writes_for_one_column(loaded):
    sides = {"ref.csv": [*SAID, "", "red fox"], "hyp.csv": [*WRONG, "", ""]}
    corpus = loaded({name: pd.Series(texts).to_csv(index=False) for name, texts in sides.items()})
    assert (list(corpus.refs), list(corpus.outputs["hyp"])) == tuple(sides.values())


def test_a_header_that_was_appended_again_is_no_row(loaded):
    corpus = loaded({"t.csv": csv(ref=SAID[:2], hyp=WRONG[:2]) + csv(ref=SAID[2:], hyp=WRONG[2:])})
    assert (wers(corpus), "the header again on 1 line" in said(corpus)) == ({"t": 20}, True)


def test_a_text_in_two_forms_with_no_header_is_one_text(loaded):
    refs = lines(*(f"{key}|{text.title()}.|{text}" for key, text in zip(IDS, SAID, strict=True)))
    corpus = loaded({"metadata.csv": refs, "h.csv": csv(id=IDS, hyp=WRONG)})
    assert (corpus.refs[0], wers(corpus)) == ("Take Two Tablets.", {"h": 20})
