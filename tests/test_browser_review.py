"""Reading, hearing and reviewing in Chromium."""

import csv
import io
import wave

import pytest
from browsing import APP, choose, download, free_port, go_to, serving, settle, type_into, upload, visit
from playwright.sync_api import expect
from samples import HOSTILE, sentences
from test_demo import rows as demo_rows

SAID = ["Take one Paracetemol now.", "Is paracetemol safe?", "I live in Leeds.", "Yeah, it hurts.", "Good morning."]
HEARD = ["Take one paracetamol now.", "Is paracetamol safe?", "I live in Leith.", "It hurts.", "Good morning."]


def clinic(write):
    """Three of four arms hear the same. The fourth has the references' misspelling, and so leads at first."""
    arms = {"a": HEARD, "b": HEARD, "c": HEARD, "copycat": [*SAID[:2], *HEARD[2:4], "Good warning."]}
    rows = [
        {"id": f"u{at}", "ref": ref} | {f"hyp_{arm}": own[at] for arm, own in arms.items()}
        for at, ref in enumerate(SAID)
    ]
    return write("clinic.jsonl", rows)


def silence(seconds):
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 1, 8_000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8_000 * seconds)
    return data.getvalue()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def test_suspects_are_decided_by_key_and_outlast_a_restart(browser, write, tmp_path):
    port, home = free_port(), str(tmp_path / "home")
    with serving(*APP, port=port, ASRSCORE_HOME=home) as server:
        page = visit(browser, f"{server.address}/data")
        upload(page, clinic(write))
        go_to(page, "Review")
        expect(page.locator(".suspect i.D")).to_have_text(["Leeds", "Paracetemol", "paracetemol", "Yeah,"])
        press(page, "x", "a")
        expect(page.locator(".status")).to_contain_text("Corrected “Paracetemol” to “paracetamol” in u0")
        page.get_by_role("button", name="Accept").first.dblclick()
        settle(page)
        expect(page.locator(".suspect i.D")).to_have_text(["Yeah,"])
        press(page, "a")
        expect(page.locator("h1")).to_have_text("No reference of this set is suspect.")
        press(page, "u")
        expect(page.locator(".suspect i.D")).to_have_text(["Yeah,"])
    with serving(*APP, port=port, ASRSCORE_HOME=home):
        page.reload()
        settle(page)
        expect(page.locator(".suspect i.D")).to_have_text(["Yeah,"])
        go_to(page, "See what 2 corrections did")
        expect(page.locator("h1")).to_contain_text("leads, where hyp_copycat did")
        assert page.locator("tbody tr").first.locator("td").all_inner_texts()[2:] == ["25.00%", "12.50%", "−12.50"]
        exported = download(page, "Corrections alone").decode("utf-8-sig")
        assert list(csv.reader(exported.splitlines()))[1:] == [
            ["u0", "Take one paracetamol now."],
            ["u1", "Is paracetamol safe?"],
        ]
        go_to(page, "Take back", "button")
        expect(page.locator("h2")).to_have_text("1 correction")
        page.locator("input[data-corrections]").set_input_files(write("fixes.csv", exported))
        expect(page.locator("h2")).to_have_text("2 corrections")


def test_a_reference_is_corrected_noted_and_excluded_in_place(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(page, clinic(write))
    go_to(page, "Utterances")
    first, last = (page.locator(f".card[data-utt={utterance}]") for utterance in ("u0", "u4"))
    last.get_by_role("button", name="Note").click()
    last.get_by_label("Note", exact=True).fill(HOSTILE[0])
    last.get_by_label("Tags").fill("noisy, far")
    first.get_by_role("button", name="Correct").click()
    first.get_by_label("The reference, as").fill("Take one paracetamol now.")
    press(page, "Control+Enter")
    expect(first.locator("ins")).to_have_text("paracetamol")
    expect(first.locator(".counts .arm")).to_have_text(["0", "0", "0", "1"])
    page.reload()
    last.get_by_role("button", name="Save").click()
    expect(last.locator(".reviewed")).to_have_text(f"noisy far {HOSTILE[0]}")
    choose(page, "Filter by", "tag:noisy")
    choose(page, "Values", "yes")
    expect(page.locator(".card h3")).to_have_text(["u4"])
    page.keyboard.press("Escape")
    last.focus()
    press(page, "t")
    last.get_by_label("Reason to exclude").fill("clipped")
    press(page, "Enter")
    go_to(page, "Overview")
    expect(page.locator(".callout")).to_contain_text(
        ["Corrected: 1 place in 1 reference", "The figures exclude u4 (clipped)."]
    )
    page.set_content(download(page, "Report").decode())
    assert (HOSTILE[0] in page.locator("table.notes").text_content(), page.evaluate("window.leaked")) == (True, None)


def test_a_confusion_becomes_an_equivalent_in_a_copy_of_the_demo(browser, app):
    page = visit(browser, f"{app}/errors?tab=words")
    row = page.locator(".confusions tbody tr").first
    confusion, times = row.locator("td").all_inner_texts()[:2]
    row.locator("td").first.click()
    expect(page.locator(".summary strong")).to_contain_text(f"{times} time")
    page.go_back()
    row.get_by_role("button", name="as the same").click()
    expect(page.locator(".st-key-data_line")).to_contain_text("Copy of Demo")
    expect(page.get_by_role("cell", name=confusion, exact=True)).to_have_count(0)
    go_to(page, "Undo", "button")
    expect(row.locator("td").first).to_have_text(confusion)


def test_a_word_of_an_hour_long_call_plays_without_the_whole_file(browser, app, write):
    said = " ".join(sentences(900)).split()
    heard = ["zebra" if at in (10, 6_000) else word for at, word in enumerate(said)]
    words = [{"word": word, "start": at / 2, "end": at / 2 + 0.4} for at, word in enumerate(heard)]
    row = {"id": "call", "ref": " ".join(said), "hyp": " ".join(heard), "words": words}
    page, sizes = visit(browser, f"{app}/data"), []
    upload(page, [write("t.jsonl", [row]), write("call.wav", silence(3_600))])
    page.on("response", lambda each: "/api/audio" in each.url and sizes.append(int(each.headers["content-length"])))
    go_to(page, "Utterances")
    type_into(page, "Search", "zebra")
    expect(page.locator(".passage > header")).to_have_text(["0:02", "49:57"])
    page.get_by_text("49:57").click()
    expect(page.locator(".card nav .note")).to_have_text("2 of 2")
    expect(page.locator(".current mark")).to_be_in_viewport()
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.card h3'))")
    page.locator(".current").dispatch_event("click")
    expect(page.locator(".spoken b")).to_have_text(said[6_001])
    press(page, "Space")
    assert page.locator("audio").evaluate("audio => [audio.paused, audio.played.start(0)]") == [
        True,
        pytest.approx(2_999.7, abs=0.1),
    ]
    assert 0 < sum(sizes) < len(silence(3_600)) / 3
    type_into(page, "Search", said[10])
    expect(page.locator(".opened .current b")).to_have_text(said[10])
    type_into(page, "Search", "")
    expect(page.locator(".card nav .note")).to_have_text("2 in all")
    page.locator(".card").focus()
    press(page, "n", "n", "p")
    expect(page.locator(".current b")).to_have_text(said[10])


def test_a_word_of_the_demos_calls_plays_from_its_time(browser, app):
    page = visit(browser, f"{app}/utterances?set=calls&utt=pharmacy")
    page.locator(".opened b", has_text="birth?").click()
    page.wait_for_function("document.querySelector('audio')?.played.length")
    turn = next(row for row in demo_rows("calls.jsonl") if row["ref"].endswith("birth?"))
    assert page.locator("audio").evaluate("audio => audio.played.start(0)") == pytest.approx(turn["end"] - 0.8, abs=0.5)


def test_a_latin_phrase_keeps_its_order_in_an_arabic_sentence(browser, app, write):
    page = visit(browser, f"{app}/data")
    upload(
        page,
        write(
            "t.jsonl",
            [{"id": "u1", "ref": "Google Maps يفتح الطريق الى البيت", "hyp": "OK Google Maps يفتح الباب الى البيت"}],
        ),
    )
    go_to(page, "Utterances")
    lefts = {word.inner_text(): word.bounding_box()["x"] for word in page.locator(".words b").all()}
    assert sorted(filter(None, lefts), key=lefts.get) == ["البيت", "الى", "الطريق", "يفتح", "Google", "Maps"]


def test_keys_move_through_a_list_and_a_new_page_starts_at_its_top(browser, app):
    page = visit(browser, f"{app}/utterances")
    ids = page.locator(".card h3").all_text_contents()
    press(page, "j", "j", "j", "k", "n")
    expect(page.locator(".card:has(.current) h3")).to_have_text(ids[1])
    press(page, "o", "j")
    expect(page.locator(".opened h3")).to_have_text(ids[2])
    press(page, "w")
    assert "text=scored" in page.url
    press(page, "o")
    page.get_by_test_id("stPagination").get_by_role("button", name="Next").click()
    settle(page)
    assert ("p=2" in page.url, page.get_by_test_id("stMain").evaluate("main => main.scrollTop")) == (True, 0)
