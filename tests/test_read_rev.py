from asrscore import load
from asrscore.read import rev
from asrscore.read.source import Source

CALL = """token|speaker|ts|endTs|punctuation|case|tags
Up|1|0.5|0.75||UC|[]
5|1|0.75|1.5|%|LC|[]

Good|2|||.|UC|[]
"""


def transcript(text):
    return rev.read(Source("call.nlp", text.encode())).columns["text"][0]


def test_words_keep_their_speakers_and_times():
    call = transcript(CALL)
    assert call.text == "Up 5% Good."
    assert list(call.word_list) == [
        {"word": "Up", "start": 0.5, "end": 0.75, "speaker": "1"},
        {"word": "5%", "start": 0.75, "end": 1.5, "speaker": "1"},
        {"word": "Good.", "start": None, "end": None, "speaker": "2"},
    ]


def test_the_word_list_is_a_sequence():
    words = transcript(CALL).word_list
    assert (len(words), words[-1]["word"], words[:2]) == (3, "Good.", list(words)[:2])


def test_equal_files_give_equal_transcripts():
    assert transcript(CALL) == transcript(CALL.replace("\n", "\r\n"))
    assert transcript(CALL) != transcript(CALL.replace("Good|2", "Good|1"))


def test_columns_are_found_by_name_and_may_be_short_or_unreadable():
    call = transcript("token|punctuation|endTs|ts|speaker\nred||2|soon|ann\nfox|.|inf\n")
    assert call.words == [("red", None, 2, None, "ann"), ("fox.", None, None, None, None)]


def test_a_file_without_speakers_or_times_is_text():
    assert transcript("token|punctuation\nred|\nfox|.\n") == "red fox."


def test_a_loaded_reference_has_turns(write):
    write("ref/call.nlp", CALL)
    write("asr/call.nlp", CALL)
    assert load("ref", "asr").references[0].turns == [("1", "Up 5%", 0.5, 1.5), ("2", "Good.", None, None)]
