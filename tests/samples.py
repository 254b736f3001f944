"""Small inputs that several test files share."""

import io
import json
import random
import zipfile
from csv import writer
from pathlib import Path

import openpyxl

import asrscore
from asrscore.corpus import join
from asrscore.plan import plan_tables
from asrscore.plan.files import read_uploads


def scored(refs, meta=None, options=None, **arms):
    ids = tuple(f"u{at}" for at in range(len(refs)))
    outputs = {arm: tuple(texts) for arm, texts in arms.items()}
    return asrscore.score(asrscore.Corpus.of("sample", ids, tuple(refs), outputs, meta or {}), **options or {})


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as out:
        for name, content in files.items():
            out.writestr(name, content)
    return archive.getvalue()


# 12 utterances of 5 words by 6 speakers. "new" makes 1 error and "old" 13.
MANIFEST = [{"id": f"u{at}", "ref": "Please send the red parcel.", "speaker": f"s{at % 6}"} for at in range(12)]
RESULTS = [
    *({"arm": "new", "id": f"u{at}", "text": "please send the red parcel" + " today" * (at == 3)} for at in range(12)),
    *({"arm": "old", "id": f"u{at}", "text": "please " * (at > 0) + "send the red pencil"} for at in range(12)),
]

HOSTILE = [
    "<img src=/leak-1 onerror=window.leaked=1>",
    "![x](/leak-2) **b** :red[c] $d$",
    "<unk>",
    "=cmd|'/C calc'!A0",
    '"><svg onload=window.leaked=1>',
    "</script></style>{0}{{1}}%s\\",
]


def hostile_rows():
    """Markup and formulas in ids, arms, transcripts, terms, and the names and values of fields."""
    return [
        {
            "id": f"{text}{copy}",
            "arm": arm,
            "ref": f"{text} said the cat",
            "hyp": f"{HOSTILE[at - 1]} said {'a' if arm == HOSTILE[0] else 'the'} cat",
            "speaker": text,
            HOSTILE[1]: HOSTILE[at % 2],
            "terms": [text],
        }
        for arm in HOSTILE[:4]
        for at, text in enumerate(HOSTILE)
        for copy in ("", " 2")
    ]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def arm_rows(arm, text, utterances=range(12)):
    return [{"arm": arm, "id": f"u{at}", "text": text} for at in utterances]


# 15 reference words. WRONG has 3 errors, so 20%.
SAID = ["take two tablets", "call me at five", "the door is open", "please send the report"]
WRONG = ["take to tablets", "call me at nine", "the door is open", "please send a report"]


def sentences(count, seed=0):
    """Distinct ones of eight words, half of them function words."""
    rng = random.Random(seed)
    common = "the and with from that have this will".split()

    def word():
        return "".join(rng.choice("bcdfgklmnprstv") + rng.choice("aeiou") for _ in range(3))

    return [" ".join(each for _ in range(4) for each in (rng.choice(common), word())) for _ in range(count)]


def csv(**columns):
    return table(columns)


def table(columns, separator=","):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    text = io.StringIO()
    writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def wers(corpus):
    scores = asrscore.score(corpus, resamples=100)
    return {arm: round(scores.wer(arm), 1) for arm in scores.arms}


def encoded(files):
    return [(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()]


def uploaded(files, set_name=""):
    given = read_uploads(encoded(files))
    return join(plan_tables(given.tables), set_name)


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, columns in sheets.items():
        sheet = book.create_sheet(title)
        for row in [list(columns), *zip(*columns.values(), strict=True)]:
            sheet.append(row)
    for cell, number_format in dict(formats).items():
        sheet[cell].number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


def sound(project, set_name=""):
    """The bytes of the first utterance's audio file, if it has one."""
    clip = project.audio(project.state(), set_name).clips.get(0)
    if clip and isinstance(clip.file, Path):
        return clip.file.read_bytes()
    return clip and project.file.audio(clip.file.batch, clip.file.name).data
