"""Recognizers' responses, as small documents in each vendor's shape."""

import copy
import json
import math

import pytest

from asrscore import InputError
from asrscore.read import responses
from asrscore.read.source import Source
from asrscore.read.transcript import Transcript


def table_of(document):
    return responses.read(Source("call.json", json.dumps(document).encode()), document)


def cell_of(document):
    (cell,) = table_of(document).columns["text"]
    return cell


def timed(word, start, end, **more):
    return {"word": word, "start": start, "end": end, **more}


def said(text, start, end, **more):
    return {"text": text, "start": start, "end": end, **more}


def deepgram(*channels, **more):
    return {"results": {"channels": [{"alternatives": [channel]} for channel in channels], **more}}


def aws_word(content, start, end, confidence="0.5", **more):
    best = {"content": content, "confidence": confidence}
    return {"type": "pronunciation", "start_time": str(start), "end_time": str(end), "alternatives": [best], **more}


def aws(text, **more):
    return {"jobName": "job", "status": "COMPLETED", "results": {"transcripts": [{"transcript": text}], **more}}


def matics_word(content, start=0, end=1, confidence=0.5, speaker="UU", **more):
    best = {"content": content, "confidence": confidence, "speaker": speaker}
    return {"type": "word", "start_time": start, "end_time": end, "alternatives": [best], **more}


def matics_mark(content, side="previous", **more):
    return matics_word(content, type="punctuation", attaches_to=side, **more)


def matics(*results, **metadata):
    return {"format": "2.9", "job": {"id": "job"}, "metadata": metadata, "results": list(results)}


def google_result(text, *words, **more):
    return {"alternatives": [{"transcript": text, "words": list(words)}], **more}


def google_file(text):
    return {"inlineResult": {"transcript": {"results": [google_result(text)]}}}


def rev_word(value, start, end, confidence=0.5):
    return {"type": "text", "value": value, "ts": start, "end_ts": end, "confidence": confidence}


def rev_mark(value):
    return {"type": "punct", "value": value}


def token(text, start, end, confidence=0.5, **more):
    return {"text": text, "start_ms": start, "end_ms": end, "confidence": confidence, **more}


def cpp_part(text, start, end, **more):
    return {"text": text, "offsets": {"from": start, "to": end}, **more}


def ticks(start, end):
    return {"offsetInTicks": start * 1e7, "durationInTicks": (end - start) * 1e7}


def millis(text, start, end, **more):
    return {"text": text, "offsetMilliseconds": start * 1000, "durationMilliseconds": (end - start) * 1000, **more}


def red_fox(words=("Red", "fox."), confidences=(0.5, 0.25), speaker=None):
    return [(words[0], 0, 1, confidences[0], speaker), (words[1], 1, 2.5, confidences[1], speaker)]


def whole(speaker=None):
    return ((speaker, "Red fox.", 0, 2.5),)


UNRATED = (None, None)
LEXICAL = ("red", "fox")
AWS_STOP = {"type": "punctuation", "alternatives": [{"content": ".", "confidence": "0.0"}]}
GLADIA = {
    "transcription": {
        "full_transcript": "Red fox.",
        "utterances": [
            said(
                "Red fox.",
                0,
                2.5,
                channel=0,
                speaker=1,
                words=[timed("Red", 0, 1, confidence=0.5), timed(" fox.", 1, 2.5, confidence=0.25)],
            )
        ],
    }
}
ELEVENLABS = {
    "language_code": "eng",
    "text": "Red (barks) fox.",
    "words": [
        said("Red", 0, 1, type="word", logprob=math.log(0.5), speaker_id="speaker_0"),
        said(" ", 1, 1, type="spacing"),
        said("(barks)", 1, 1, type="audio_event"),
        said(" ", 1, 1, type="spacing"),
        said("fox.", 1, 2.5, type="word", logprob=math.log(0.25), speaker_id="speaker_0"),
    ],
}
GOOGLE_V2 = google_result(
    "Red fox.",
    {"word": "Red", "end_offset": "1s", "confidence": 0.5, "speaker_label": "1"},
    {"word": "fox.", "start_offset": "1s", "end_offset": "2.500s", "confidence": 0.25, "speaker_label": "1"},
)
GOOGLE_V1_WORDS = [
    {"word": "Red", "startTime": "0s", "endTime": "1s", "confidence": 0},
    {"word": "fox.", "startTime": {"seconds": "1"}, "endTime": {"seconds": "2", "nanos": 500_000_000}},
]

DEEPGRAM_WORDS = [timed("Red", 0, 1, confidence=0.5), timed("fox.", 1, 2.5, confidence=0.25)]
ASSEMBLYAI_WORDS = [said("Red", 0, 1000, confidence=0.5), said("fox.", 1000, 2500, confidence=0.25)]

# The format, a document that says "Red fox.", its words and its segments.
SPOKEN = [
    (
        "Deepgram",
        deepgram(
            {
                "transcript": "Red fox.",
                "words": [
                    timed("red", 0, 1, confidence=0.5, speaker=0, punctuated_word="Red"),
                    timed("fox", 1, 2.5, confidence=0.25, speaker=0, punctuated_word="fox."),
                ],
            }
        ),
        red_fox(speaker="0"),
        (),
    ),
    (
        "AWS Transcribe",
        aws(
            "Red fox.",
            items=[aws_word("Red", 0, 1), aws_word("fox", 1, 2.5, "0.25"), AWS_STOP],
            speaker_labels={
                "segments": [{"speaker_label": "spk_0", "items": [{"start_time": "0"}, {"start_time": "1"}]}]
            },
        ),
        red_fox(speaker="spk_0"),
        (),
    ),
    (
        "Speechmatics",
        matics(matics_word("Red", speaker="S1"), matics_word("fox", 1, 2.5, 0.25, "S1"), matics_mark(".")),
        red_fox(speaker="S1"),
        (),
    ),
    (
        "Speechmatics v1",
        {
            "job": {"id": 1},
            "speakers": [{"name": "F1", "time": "0", "duration": "2.5"}],
            "words": [
                {"name": "Red", "time": "0", "duration": "1", "confidence": "0.5"},
                {"name": "fox", "time": "1", "duration": "1.5", "confidence": "0.25"},
                {"name": ".", "time": "2.5", "duration": "0", "confidence": None},
            ],
        },
        red_fox(speaker="F1"),
        whole("F1"),
    ),
    ("Google", {"results": [google_result("Red fox.", *GOOGLE_V1_WORDS)]}, red_fox(confidences=UNRATED), whole()),
    (
        "Google",
        {
            "results": [
                google_result("Red fox.", *GOOGLE_V1_WORDS, channelTag=1),
                {"alternatives": [{"words": [word | {"speakerTag": 2} for word in GOOGLE_V1_WORDS]}]},
            ]
        },
        red_fox(confidences=UNRATED, speaker="2"),
        whole("2"),
    ),
    (
        "Google",
        {
            "name": "projects/1/locations/us/operations/a",
            "done": True,
            "response": {"results": {"gs://b/a.wav": {"inline_result": {"transcript": {"results": [GOOGLE_V2]}}}}},
        },
        red_fox(speaker="1"),
        whole(),
    ),
    (
        "Azure",
        {
            "RecognitionStatus": "Success",
            "Offset": 0,
            "Duration": 25_000_000,
            "SpeakerId": "Guest-1",
            "NBest": [
                {
                    "Display": "Red fox.",
                    "Words": [
                        {"Word": "red", "Offset": 0, "Duration": 10_000_000, "Confidence": 0.5},
                        {"Word": "fox", "Offset": 10_000_000, "Duration": 15_000_000, "Confidence": 0.25},
                    ],
                }
            ],
        },
        red_fox(LEXICAL, speaker="Guest-1"),
        whole("Guest-1"),
    ),
    (
        "Azure batch",
        {
            "combinedRecognizedPhrases": [{"channel": 0, "display": "Red fox."}],
            "recognizedPhrases": [
                {
                    "channel": 0,
                    "speaker": 1,
                    **ticks(0, 2.5),
                    "nBest": [
                        {
                            "display": "Red fox.",
                            "words": [
                                {"word": "red", "confidence": 0.5, **ticks(0, 1)},
                                {"word": "fox", "confidence": 0.25, **ticks(1, 2.5)},
                            ],
                        }
                    ],
                }
            ],
        },
        red_fox(LEXICAL, speaker="1"),
        whole("1"),
    ),
    (
        "Azure fast",
        {
            "combinedPhrases": [{"text": "Red fox."}],
            "phrases": [millis("Red fox.", 0, 2.5, speaker=1, words=[millis("Red", 0, 1), millis("fox.", 1, 2.5)])],
        },
        red_fox(confidences=UNRATED, speaker="1"),
        whole("1"),
    ),
    (
        "AssemblyAI",
        {
            "id": "job",
            "status": "completed",
            "audio_url": None,
            "text": "Red fox.",
            "words": [
                said("Red", 0, 1000, confidence=0.5, speaker="A"),
                said("fox.", 1000, 2500, confidence=0.25, speaker="A"),
            ],
            "utterances": [said("Red fox.", 0, 2500, speaker="A")],
        },
        red_fox(speaker="A"),
        whole("A"),
    ),
    (
        "Rev AI",
        {
            "monologues": [
                {
                    "speaker": 0,
                    "elements": [
                        rev_word("Red", 0, 1),
                        rev_mark(" "),
                        {"type": "unknown", "value": "<inaudible>"},
                        rev_mark(" "),
                        rev_word("fox", 1, 2.5, 0.25),
                        rev_mark("."),
                    ],
                }
            ]
        },
        red_fox(("Red", "fox"), speaker="0"),
        whole("0"),
    ),
    ("Gladia", {"id": "job", "status": "done", "file": {}, "result": GLADIA}, red_fox(speaker="1"), whole("1")),
    ("Gladia", {"id": "job", "event": "transcription.success", "payload": GLADIA}, red_fox(speaker="1"), whole("1")),
    (
        "Soniox",
        {
            "id": "job",
            "text": "Red fox. Renard roux.",
            "tokens": [
                token("Red", 0, 1000, speaker="1"),
                token(" f", 1000, 2000, 0.25, speaker="1"),
                token("ox", 2000, 2500, 0.75, speaker="1"),
                token(".", 2500, 2600, 0.1, speaker="1"),
                {"text": " Renard roux.", "translation_status": "translation", "speaker": "1"},
                {"text": "<end>"},
            ],
        },
        red_fox(speaker="1"),
        whole("1"),
    ),
    ("ElevenLabs", ELEVENLABS, red_fox(speaker="speaker_0"), ()),
    ("ElevenLabs", {"data": {"transcription": ELEVENLABS}}, red_fox(speaker="speaker_0"), ()),
    (
        "Mistral Voxtral",
        {"model": "voxtral-mini", "text": "Red fox.", "segments": [said("Red fox.", 0, 2.5, speaker_id="speaker_1")]},
        [],
        whole("speaker_1"),
    ),
    (
        "Mistral Voxtral",
        {
            "model": "voxtral-mini",
            "text": "Red fox.",
            "segments": [said("Red", 0, 1, score=0.5), said(" fox.", 1, 2.5, score=0.25)],
        },
        red_fox(),
        (),
    ),
    (
        "Vosk",
        {"text": "Red fox.", "result": [timed("Red", 0, 1, conf=0.5), timed("fox.", 1, 2.5, conf=0.25)]},
        red_fox(),
        whole(),
    ),
    (
        "Vosk",
        [
            {"partial": "bed"},
            {"alternatives": [{"text": "Red", "confidence": 210, "result": [timed("Red", 0, 1)]}, {"text": "bed"}]},
            {"text": ""},
            {"text": "fox.", "result": [timed("fox.", 1, 2.5, conf=0.25)]},
        ],
        red_fox(confidences=(None, 0.25)),
        ((None, "Red", 0, 1), (None, "fox.", 1, 2.5)),
    ),
    (
        "OpenAI",
        {"task": "transcribe", "text": "Red fox.", "words": [timed("Red", 0, 1), timed("fox.", 1, 2.5)]},
        red_fox(confidences=UNRATED),
        (),
    ),
    (
        "OpenAI",
        {"task": "transcribe", "text": "Red fox.", "segments": [said(" Red fox.", 0, 2.5, id="seg_0", speaker="A")]},
        [],
        whole("A"),
    ),
    (
        "OpenAI",
        {
            "text": "Red fox.",
            "logprobs": [
                {"token": text, "logprob": math.log(prob)} for text, prob in (("Red", 0.5), (" f", 1), ("ox.", 0.25))
            ],
        },
        [("Red", None, None, 0.5, None), ("fox.", None, None, 0.25, None)],
        (),
    ),
    (
        "WhisperX",
        {
            "segments": [
                said(" Red fox.", 0, 2.5, speaker="S0", words=[timed("Red", 0, 1, score=0.5), {"word": "fox."}])
            ],
            "word_segments": [timed("Red", 0, 1, score=0.5), {"word": "fox."}],
        },
        [("Red", 0, 1, 0.5, "S0"), ("fox.", None, None, None, "S0")],
        whole("S0"),
    ),
    (
        "Whisper JSON",
        {
            "text": " Red  fox.",
            "segments": [
                said(
                    " Red fox.",
                    0,
                    2.5,
                    id=0,
                    words=[timed(" Red", 0, 1, probability=0.5), timed(" fox.", 1, 2.5, probability=0.25)],
                )
            ],
        },
        red_fox(),
        whole(),
    ),
    (
        "Hugging Face pipeline",
        {"text": " Red fox.", "chunks": [{"text": " Red fox.", "timestamp": [0, None]}]},
        [],
        ((None, "Red fox.", 0, None),),
    ),
    (
        "Hugging Face pipeline",
        {
            "text": " Red fox.",
            "chunks": [{"text": " Red", "timestamp": [0, 1]}, {"text": " fox.", "timestamp": [1, 2.5]}],
        },
        red_fox(confidences=UNRATED),
        (),
    ),
    (
        "whisper.cpp",
        {
            "model": {"type": "base"},
            "transcription": [
                cpp_part(
                    " Red fox.",
                    0,
                    2500,
                    speaker="0",
                    tokens=[
                        cpp_part("[_BEG_]", 0, 0, p=0.1),
                        cpp_part(" Red", 0, 1000, p=0.5),
                        cpp_part(" fo", 1000, 2000, p=0.9),
                        cpp_part("x.", 2000, 2500, p=0.25),
                        cpp_part("[_TT_125]", 2500, 2500, p=0.1),
                    ],
                )
            ],
        },
        red_fox(speaker="0"),
        whole("0"),
    ),
    (
        "Deepgram",
        deepgram(
            {"transcript": "Red fox."},
            utterances=[{"transcript": "Red fox.", "start": 0, "end": 2.5, "speaker": 1, "words": DEEPGRAM_WORDS}],
        ),
        red_fox(speaker="1"),
        whole("1"),
    ),
    (
        "Deepgram",
        deepgram(
            {
                "transcript": "Red fox.",
                "words": DEEPGRAM_WORDS,
                "paragraphs": {"paragraphs": [{"speaker": 1, "sentences": [said("Red", 0, 1), said("fox.", 1, 2.5)]}]},
            }
        ),
        red_fox(speaker="1"),
        (("1", "Red", 0, 1), ("1", "fox.", 1, 2.5)),
    ),
    (
        "AWS Transcribe",
        aws(
            "Red fox.",
            items=[aws_word("Red", 0, 1), aws_word("fox", 1, 2.5, "0.25"), AWS_STOP],
            audio_segments=[{"transcript": "Red fox.", "start_time": "0", "end_time": "2.5", "speaker_label": "spk_0"}],
        ),
        red_fox(speaker="spk_0"),
        whole("spk_0"),
    ),
    (
        "Speechmatics",
        matics(
            matics_word("Red"),
            matics_word("", 1, 2.5, type="entity", alternatives=[], written_form=[matics_word("fox", confidence=0.25)]),
            matics_mark(".", confidence=0.1),
        ),
        red_fox(),
        (),
    ),
    (
        "Azure batch",
        {
            "recognizedPhrases": [
                {
                    **ticks(0, 2.5),
                    "nBest": [
                        {
                            "display": "Red fox.",
                            "confidence": 0.9,
                            "displayWords": [
                                {"displayText": "Red", **ticks(0, 1)},
                                {"displayText": "fox.", **ticks(1, 2.5)},
                            ],
                        }
                    ],
                }
            ]
        },
        red_fox(confidences=UNRATED),
        whole(),
    ),
    (
        "Azure fast",
        {
            "combinedPhrases": [{"text": "Red fox."}],
            "phrases": [
                {
                    "text": "Red fox.",
                    "offset": 0,
                    "duration": 2500,
                    "words": [
                        {"text": "Red", "offset": 0, "duration": 1000, "confidence": 0.5},
                        {"text": "fox.", "offset": 1000, "duration": 1500, "confidence": 0.25},
                    ],
                }
            ],
        },
        red_fox(),
        whole(),
    ),
    (
        "AssemblyAI",
        {"status": "completed", "audio_url": None, "text": "Red fox.", "words": ASSEMBLYAI_WORDS},
        red_fox(),
        (),
    ),
    (
        "AssemblyAI",
        {
            "status": "completed",
            "audio_url": None,
            "text": "Red fox.",
            "utterances": [said("Red fox.", 0, 2500, speaker="A", confidence=0.9, words=ASSEMBLYAI_WORDS)],
        },
        red_fox(speaker="A"),
        whole("A"),
    ),
    ("ElevenLabs", {"transcripts": [ELEVENLABS]}, red_fox(speaker="speaker_0"), ()),
]


def test_every_parser_that_gives_words_has_a_case():
    without_words = {"chat completion", "Gemini", "failed request"}
    assert {format for format, _, words, _ in SPOKEN if words} == {
        parser.name for parser in responses.PARSERS
    } - without_words


@pytest.mark.parametrize(("format", "document", "words", "segments"), SPOKEN, ids=[case[0] for case in SPOKEN])
def test_text_times_speakers_and_confidences(format, document, words, segments):
    untouched = copy.deepcopy(document)
    cell = cell_of(document)
    assert (table_of(document).format_name, cell.text, cell.segments) == (format, "Red fox.", segments)
    assert cell.words == [pytest.approx(word) for word in words]
    assert document == untouched


# One channel says "a b" from 0 to 3 and "e" at 6. The other says "c d" from 1 to 5, over it.
PHRASES = [(0, [("a", 0, 1), ("b", 2, 3)]), (0, [("e", 6, 7)]), (1, [("c", 1, 2), ("d", 4, 5)])]
CHANNELS = [[word for own, words in PHRASES if own == channel for word in words] for channel in (0, 1)]


def text_of(words):
    return " ".join(text for text, _, _ in words)


def phrases_as(build):
    return [build(channel, text_of(words), words[0][1], words[-1][2], words) for channel, words in PHRASES]


def deepgram_channel(words, **more):
    return {"transcript": text_of(words), "words": [timed(*word) for word in words], **more}


def paragraphs(channel):
    sentences = [said(text_of(words), words[0][1], words[-1][2]) for own, words in PHRASES if own == channel]
    return {"paragraphs": [{"sentences": sentences}]}


AWS_CHANNELS = {
    "channels": [
        {"channel_label": str(at), "items": [aws_word(*word) for word in words]} for at, words in enumerate(CHANNELS)
    ]
}
ASSEMBLYAI = {"status": "completed", "audio_url": "x", "text": "a b e c d"}
BY_PHRASE = {
    "Deepgram utterances": deepgram(
        *map(deepgram_channel, CHANNELS),
        utterances=phrases_as(
            lambda at, _, start, end, words: deepgram_channel(words, start=start, end=end, channel=at)
        ),
    ),
    "Deepgram paragraphs": deepgram(
        *(deepgram_channel(words, paragraphs=paragraphs(at)) for at, words in enumerate(CHANNELS))
    ),
    "AWS": aws(
        "a b e c d",
        channel_labels=AWS_CHANNELS,
        audio_segments=phrases_as(
            lambda at, text, start, end, _: {
                "transcript": text,
                "start_time": str(start),
                "end_time": str(end),
                "channel_label": str(at),
            }
        ),
    ),
    "Speechmatics": matics(
        *(matics_word(*word, channel=at, is_eos=word == words[-1]) for at, words in PHRASES for word in words)
    ),
    "Azure": phrases_as(
        lambda at, text, start, *_: {
            "RecognitionStatus": "Success",
            "DisplayText": text,
            "Offset": start,
            "Channel": at,
        }
    ),
    "Azure batch": {
        "recognizedPhrases": phrases_as(
            lambda at, text, start, end, _: {"channel": at, "nBest": [{"display": text}], **ticks(start, end)}
        )
    },
    "Azure fast": {
        "combinedPhrases": [],
        "phrases": phrases_as(lambda at, text, start, end, _: millis(text, start, end, channel=at)),
    },
    "AssemblyAI": ASSEMBLYAI
    | {"utterances": phrases_as(lambda at, text, start, end, _: said(text, start, end, channel=str(at)))},
    "Gladia": {
        "transcription": {
            "full_transcript": "a b e c d",
            "utterances": phrases_as(lambda at, text, start, end, _: said(text, start, end, channel=at)),
        }
    },
    "Rev AI": {
        "monologues": phrases_as(
            lambda at, _text, _start, _end, words: {"speaker": at, "elements": [rev_word(*word) for word in words]}
        )
    },
    "Google": {
        "results": phrases_as(
            lambda at, text, _start, end, _: google_result(text, channelTag=str(at), resultEndTime=f"{end}s")
        )
    },
}
BY_WORD = {
    "Deepgram": deepgram(*map(deepgram_channel, CHANNELS)),
    "AWS": aws("a b e c d", channel_labels=AWS_CHANNELS),
    "Speechmatics": matics(*(matics_word(*word, channel=at) for at, words in PHRASES for word in words)),
    "AssemblyAI": ASSEMBLYAI | {"words": [said(*word, channel=str(at)) for at, words in PHRASES for word in words]},
    "ElevenLabs": {
        "transcripts": [
            {"channel_index": at, "text": text_of(words), "words": [said(*word, type="word") for word in words]}
            for at, words in enumerate(CHANNELS)
        ]
    },
}


@pytest.mark.parametrize("vendor", BY_PHRASE)
def test_channels_are_merged_by_phrase(vendor):
    cell = cell_of(BY_PHRASE[vendor])
    assert cell.text == "a b c d e"
    assert [turn[:2] for turn in cell.turns] == [("0", "a b"), ("1", "c d"), ("0", "e")]
    assert [(word.text, word.speaker) for word in cell.words] in ([], list(zip("abcde", "00110", strict=True)))


@pytest.mark.parametrize("vendor", BY_WORD)
def test_channels_without_phrases_are_merged_by_word(vendor):
    cell = cell_of(BY_WORD[vendor])
    assert cell.text == "a c b d e"
    assert [(word.text, word.speaker) for word in cell.words] == list(zip("acbde", "01010", strict=True))


def test_one_speaker_label_on_two_channels_is_two_speakers():
    channels = [{"transcript": text, "words": [timed(text, at, at + 1, speaker=0)]} for at, text in enumerate("ab")]
    assert [turn[:2] for turn in cell_of(deepgram(*channels)).turns] == [("0:0", "a"), ("1:0", "b")]


def test_merging_adds_no_spaces_inside_japanese():
    channels = [deepgram_channel([("今日", 0, 1), ("は", 1, 2)]), deepgram_channel([("はい", 3, 4)])]
    assert cell_of(deepgram(*channels)).text == "今日は はい"


MONEY = matics_word(
    "$5", type="entity", spoken_form=[matics_word("five"), matics_word("dollars")], written_form=[matics_word("$5")]
)
JAPANESE = [matics_word("私"), matics_word("の"), matics_word("PC"), matics_mark("。")]


@pytest.mark.parametrize(
    ("document", "text"),
    [
        (matics(*JAPANESE, language_pack_info={"word_delimiter": ""}), "私のPC。"),
        (matics(*JAPANESE, transcription_config={"language": "ja"}), "私のPC。"),
        (matics(matics_word("y"), matics_mark("¿", "next"), matics_word("qué"), matics_mark("?")), "y ¿qué?"),
        (matics(matics_word("e"), matics_mark("-", "both"), matics_word("mail"), matics_word("me")), "e-mail me"),
        (matics(matics_word("oui"), matics_mark("!", "none")), "oui !"),
        (matics(matics_word("pay"), MONEY, {"type": "speaker_change"}), "pay $5"),
        (matics(MONEY | {"alternatives": []}), "$5"),
        ({"transcription": [cpp_part(" ta", 0, 1), cpp_part("ble", 1, 2), cpp_part(" top", 2, 3)]}, "table top"),
        ({"transcription": [cpp_part("table", 0, 1), cpp_part("top", 1, 2)]}, "table top"),
        ({"tokens": [token("Hi.", 0, 1), {"text": "<end>"}, token("Bye", 1, 2)]}, "Hi. Bye"),
        ({"tokens": [token("私", 0, 1), token("の", 1, 2), token("PC", 2, 3)]}, "私のPC"),
        ({"text": "Red fox.", "error": None}, "Red fox."),
    ],
)
def test_spacing(document, text):
    assert str(cell_of(document)) == text


def test_a_batch_of_several_files_is_a_table():
    files = {
        "gs://b/a.wav": google_file("fox"),
        "gs://b/b.wav": {"error": {"code": 3}},
        "gs://b/c.wav": google_file(""),
    }
    table = table_of({"results": files, "totalBilledDuration": "3s"})
    assert (table.shape, table.columns) == ("rows", {"id": list(files), "text": ["fox", None, ""]})


def test_a_batch_that_was_written_elsewhere_says_where():
    with pytest.raises(InputError, match=r"written to gs://b/a\.json"):
        table_of({"results": {"gs://b/a.wav": {"cloudStorageResult": {"uri": "gs://b/a.json"}}}})


SILENT = [
    deepgram({"transcript": "", "words": []}, {"transcript": "", "words": []}, utterances=[]),
    {"results": {"channels": [{"alternatives": []}]}},
    aws("", items=[], audio_segments=[]),
    aws("", channel_labels={"channels": [{"channel_label": label, "items": []} for label in ("ch_0", "ch_1")]}),
    matics(),
    {"job": {"id": 1}, "speakers": [], "words": []},
    {},
    {"totalBilledTime": "2s", "requestId": "1"},
    {"results": [], "request_id": "1"},
    {"metadata": {"total_billed_duration": "2s"}},
    {"results": [{"resultEndOffset": "2s", "languageCode": "en-US"}]},
    {"results": [{"alternatives": [{}]}]},
    {"name": "1", "done": True, "response": {"@type": "type.googleapis.com/google.cloud.speech.v1.Response"}},
    {"results": {"gs://b/a.wav": {"inlineResult": {}}}},
    {"RecognitionStatus": "InitialSilenceTimeout", "Offset": 0, "Duration": 0},
    {"combinedRecognizedPhrases": [], "recognizedPhrases": []},
    {"combinedPhrases": [{"text": ""}], "phrases": []},
    ASSEMBLYAI | {"text": None, "words": None, "error": None},
    {"monologues": []},
    {"status": "done", "error_code": None, "result": {"transcription": {"full_transcript": "", "utterances": []}}},
    {"id": "job", "text": "", "tokens": []},
    {"language_code": "eng", "text": "", "words": []},
    {"language_code": "eng", "text": "(wind)", "words": [said("(wind)", 0, 1, type="audio_event")]},
    {"transcripts": [{"channel_index": 0, "text": "", "words": []}]},
    {"model": "voxtral-mini", "text": "", "segments": []},
    [{"text": ""}, {"text": ""}],
    {"alternatives": [{"text": "", "confidence": 1.0}]},
    {"text": " ", "usage": {"seconds": 1}},
    {"segments": [], "word_segments": []},
    {"text": "", "chunks": []},
    {"systeminfo": "", "model": {}, "transcription": []},
    {"transcription": [cpp_part(" [BLANK_AUDIO]", 0, 1000)]},
]
FAILED = [
    {"error": {"message": "Too short.", "type": "invalid_request_error"}},
    {"error": {"code": 400}, "provider": "x"},
    {"error": "Model is loading", "estimated_time": 20.0},
    {"detail": "Not found"},
    {"detail": {"status": "quota_exceeded", "message": "No credit."}},
    {"detail": [{"loc": ["body"], "msg": "Missing."}]},
    {"message": "Unauthorized"},
    {"text": "", "error": "Timeout"},
    {"text": None, "error": "Timeout"},
    {"err_code": "Bad Request", "err_msg": "Corrupt.", "request_id": "1"},
    {"category": "INVALID_JSON", "message": "Bad.", "details": "Bad.", "request_id": "1"},
    {"request_id": "1"},
    {"__type": "BadRequestException", "Message": "Bad."},
    {"TranscriptionJob": {"TranscriptionJobStatus": "FAILED"}},
    aws("") | {"status": "FAILED"},
    {"job": {"id": "job", "status": "rejected"}},
    {"code": 404, "error": "Job not found"},
    {"name": "1234567890123"},
    {"name": "1", "metadata": {"@type": "type.googleapis.com/google.cloud.speech.v1.Metadata"}},
    {"name": "1", "done": True, "error": {"code": 3}},
    {"results": {"gs://b/a.wav": {"error": {"code": 5, "message": "Not found."}}}},
    {"RecognitionStatus": "Error"},
    {"code": "InvalidRequest", "message": "Bad.", "innerError": {"code": "EmptyAudioFile"}},
    {"self": "job", "status": "NotStarted", "displayName": "call"},
    ASSEMBLYAI | {"status": "error", "text": None, "error": "Bad."},
    ASSEMBLYAI | {"status": "processing", "text": None},
    {"id": "job", "status": "queued", "audio_url": "x"},
    {"id": "job", "status": "in_progress", "created_on": "today", "name": "a.wav"},
    {"type": "unauthorized", "title": "Denied.", "status": 401},
    {"id": "job", "status": "error", "error_code": 500, "file": {"filename": "a.wav"}, "result": None},
    {"id": "job", "result_url": "x"},
    {"id": "job", "event": "transcription.error", "error": {"code": 400, "message": "Bad."}},
    {"statusCode": 401, "message": "No key.", "path": "/v2", "timestamp": "today", "request_id": "1"},
    {"status_code": 400, "error_type": "invalid_request", "message": "Bad.", "validation_errors": []},
    {"tokens": [], "error_code": 503, "error_message": "Busy."},
    {"object": "error", "message": "Bad.", "type": "invalid_request", "param": None, "code": "1500"},
]
NOT_RESPONSES = [
    {"u1": "red fox"},
    {"u1": "red fox", "error": "error", "detail": "detail"},
    {"u1": "red fox", "status": "failed"},
    {"name": "red fox"},
    {"id": "u1", "text": "fox", "error": None},
    {"id": "u1", "text": None, "status": "failed", "error": "Timeout"},
    {"id": "u1", "hyp": None, "error": {"message": "Timeout"}},
    {"id": "u1", "message": "fox"},
    {"id": "u1", "text": "fox", "status": "ok", "audio_duration": 2},
    {"id": "u1", "text": "fox", "tokens": ["fox"]},
    {"id": "u1", "text": "fox", "words": [timed("fox", 0, 1, type="word")]},
    {"ref": "fox", "hyp": "box"},
    {"ref": "fox", "text": "box", "status": "completed", "audio_duration": 2},
    {"model": "voxtral-mini", "text": "fox"},
    {"transcript": "fox", "confidence": 0.9},
    {"results": [{"id": "u1", "text": "fox", "alternatives": ["box"]}]},
    {"results": {"gs://b/a.wav": {"transcript": "fox"}}},
    {"job": {"id": "job"}, "results": [{"id": "u1", "text": "fox"}]},
    {"transcripts": [{"id": "u1", "text": "fox"}]},
    {"segments": [{"id": "u1", "text": "fox"}]},
    {"segments": [said("fox", 0, 1, ref="box")]},
    {"message": "Done.", "errors": 2, "rows": [{"id": "u1", "text": "fox"}]},
    [said("fox", 0, 1, id=0)],
    [{"session_id": "a", "speaker": "A", "words": "fox", "start_time": 0, "end_time": 1}],
    [{"text": "fox"}, {"text": "dog"}],
    [],
    "fox",
    None,
]


@pytest.mark.parametrize("document", SILENT, ids=json.dumps)
def test_silence_is_an_empty_output(document):
    assert cell_of(document) == ""


@pytest.mark.parametrize("document", FAILED, ids=json.dumps)
def test_an_error_or_an_unfinished_job_is_a_failed_request(document):
    assert cell_of(document) is None


@pytest.mark.parametrize("document", NOT_RESPONSES, ids=json.dumps)
def test_a_users_own_json_is_no_response(document):
    assert table_of(document) is None


def damaged(value):
    """The value with each of its parts in turn left out or replaced."""
    yield from (None, True, -1, 10**400, math.nan, "", "x", [], [None], [[]], {}, {"x": 1})
    if isinstance(value, dict):
        for key, part in value.items():
            yield {name: each for name, each in value.items() if name != key}
            yield from (value | {key: other} for other in damaged(part))
    elif isinstance(value, list):
        for at, part in enumerate(value):
            yield from ([*value[:at], other, *value[at + 1 :]] for other in damaged(part))


def test_a_damaged_response_is_read_or_refused():
    source = Source("call.json", b"")
    for document in [*(case[1] for case in SPOKEN), *BY_PHRASE.values(), *BY_WORD.values(), *SILENT, *FAILED]:
        for variant in damaged(document):
            try:
                table = responses.read(source, variant)
            except InputError:
                continue
            for cell in table.columns["text"] if table else []:
                assert cell is None or str(cell) == " ".join(str(cell).split())
                if isinstance(cell, Transcript):
                    assert all(isinstance(part.text, str) for part in (*cell.words, *cell.turns))


def test_a_refusal_names_the_vendor_and_the_field():
    with pytest.raises(InputError, match="Deepgram, but the field 'transcript' is missing"):
        table_of(deepgram({"words": []}))


@pytest.mark.parametrize(
    ("rating", "confidence"),
    [({"score": 0.5}, 0.5), ({"conf": "0.5"}, 0.5), ({"logprob": math.log(0.5)}, 0.5), ({"logprob": 1e9}, 1)],
)
def test_a_users_word_list_may_use_vendors_names(rating, confidence):
    (word,) = Transcript("fox", [{"word": "fox", "start_time": 1, "end_time": "2.5", **rating}]).words
    assert word == pytest.approx(("fox", 1, 2.5, confidence, None))
