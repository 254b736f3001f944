"""Each decision about a file can be corrected, and the file replaced. The project keeps that."""

from pathlib import Path

import pytest
from samples import MANIFEST, RESULTS, SAID, WRONG, csv, encoded, jsonl, lines, wers, workbook

from asrscore import InputError, load
from asrscore.cli import main
from asrscore.plan import Plan
from asrscore.plan.files import read_paths, read_uploads, unpacked_uploads
from asrscore.project import Project
from asrscore.read.source import Source
from asrscore.review import changes

IDS = ["u1", "u2", "u3", "u4"]
FILES = {"ref.csv": csv(id=IDS, text=SAID), "tiny.csv": csv(id=IDS, text=WRONG)}


class Saved:
    def __init__(self, files):
        self.project = Project.open(Path("p.asrscore"), new=True)
        self.upload(files)

    def upload(self, files):
        self.project.receive(read_uploads(encoded(files)))
        self.project.settle()

    def id(self, name, *statuses):
        return next(
            each.id for each in self.project.state().having(*statuses or ("used", "waiting")) if each.name == name
        )

    def correct(self, name, columns=None, **choices):
        self.project.correct(self.id(name), Plan.chosen(columns, **choices))

    def replace(self, name, files):
        sources = list(unpacked_uploads(encoded(files)))
        self.project.receive(self.project.replacement(self.id(name), sources))
        self.project.settle()

    def wers(self, set_name=""):
        """As a new process finds them."""
        return wers(load("p.asrscore", set=set_name))


@pytest.fixture
def saved(write):
    return Saved


def test_a_header_that_was_taken_for_data(saved):
    project = saved({"ref.csv": lines("clip,spoken", "one,red fox"), "hyp.csv": lines("clip,heard", "one,red box")})
    assert project.wers() == {"hyp": 66.7}
    project.correct("ref.csv", {"spoken": "reference"}, header="1")
    project.correct("hyp.csv", {"heard": "output"}, header="1")
    assert project.wers() == {"hyp": 50}


def test_order_in_place_of_ids_and_back(saved):
    project = saved(FILES | {"tiny.csv": csv(id=IDS[::-1], text=WRONG[::-1])})
    project.correct("tiny.csv", match="order")
    assert project.wers()["tiny"] > 90
    project.correct("tiny.csv")
    assert project.wers() == {"tiny": 20}


def test_a_column_of_an_arms_file_becomes_metadata(saved):
    project = saved(FILES | {"tiny.csv": csv(id=IDS, text=WRONG, room="abab")})
    project.correct("tiny.csv", {"room": "metadata"})
    assert load("p.asrscore").meta == {"room": list("abab")}


def test_a_name_for_a_long_table_comes_before_its_arms(saved):
    project = saved(FILES | {"tiny.csv": csv(id=IDS * 2, model="aaaabbbb", text=WRONG + SAID)})
    project.correct("tiny.csv", arm="acme")
    assert project.wers() == {"acme/a": 20, "acme/b": 0}


def test_a_file_can_be_ignored_and_a_skipped_one_taken(saved):
    files = {f"set/{name}": text for name, text in FILES.items()} | {"set/large.csv": csv(id="wxyz", text="wxyz")}
    project = saved(files)
    assert project.wers() == {"tiny": 20}
    project.correct("set/large.csv", role="outputs", match="order")
    project.correct("set/tiny.csv", role="ignored")
    assert project.wers() == {"large": 100}


def test_speaker_labels_can_be_named_and_cleared(saved):
    project = saved({"t.csv": csv(ref=["Doctor: red fox", "Zed: big dog"], hyp=["red fox", "big dog"])})
    found = [project.wers()["t"]]
    for labels in ("Doctor; Zed", ""):
        project.correct("t.csv", labels=labels)
        found.append(project.wers()["t"])
    assert found == [20, 0, 33.3]


def test_a_set_is_renamed_and_a_run_moved_to_another(saved):
    project = saved(FILES)
    project.upload({"second.csv": csv(id=IDS, ref=["red fox", "big dog", "old cat", "wet hen"], hyp="abcd")})
    project.correct("ref.csv", test_set="clinic")
    assert (project.project.state().sets, project.wers("clinic")) == (["clinic", "second"], {"tiny": 20})
    project.correct("tiny.csv", test_set="second")
    assert list(project.wers("second")) == ["tiny", "second"]


def test_an_arm_is_one_arm_in_every_set(saved):
    project = saved(FILES)
    project.project.arrange({"tiny": "Tiny v1"}, {})
    project.upload({"dev/ref.csv": csv(id=["d1"], text=["red fox"]), "dev/tiny.csv": csv(id=["d1"], text=["red box"])})
    assert [project.wers(name) for name in ("ref", "dev")] == [{"Tiny v1": 20}, {"Tiny v1": 50}]


def test_corrected_references_replace_the_old_ones_and_the_arms_stay(saved):
    project = saved(FILES)
    project.project.arrange({"tiny": "Tiny v1"}, {})
    project.replace("ref.csv", {"fixed.csv": csv(id=IDS, text=WRONG)})
    assert (project.wers(), load("p.asrscore").name) == ({"Tiny v1": 0}, "ref")
    project.project.restore(project.id("ref.csv", "removed"))
    assert project.wers() == {"Tiny v1": 20}


def test_a_replaced_run_keeps_its_arm_and_restoring_it_undoes_that(saved):
    project = saved(FILES)
    project.project.arrange({"tiny": "Tiny v1"}, {})
    project.replace("tiny.csv", {"again.csv": csv(id=IDS, text=SAID)})
    assert project.wers() == {"Tiny v1": 0}
    project.project.restore(project.id("tiny.csv", "removed"))
    assert project.wers() == {"Tiny v1": 20}


def test_a_repaired_file_takes_the_place_of_the_broken_one(saved):
    project = saved(FILES | {"ref.csv": "id,text\nu1,a,b\n"})
    assert project.project.state().problem.startswith("ref.csv, line 2")
    project.upload({"ref.csv": FILES["ref.csv"]})
    assert (project.wers(), project.project.state().problem) == ({"tiny": 20}, "")


def test_one_broken_file_of_a_folder_is_replaced(saved):
    clips = {f"tiny/{key}.json": f'{{"text": "{text}"}}' for key, text in zip(IDS, WRONG, strict=True)}
    project = saved({"ref.csv": FILES["ref.csv"], **clips, "tiny/u2.json": "{"})
    assert project.project.state().problem.startswith("tiny/u2.json, line 1")
    project.replace("tiny", {"u2.txt": WRONG[1]})
    assert project.wers() == {"tiny": 20}


def test_references_given_again_are_no_arm_and_replace_only_when_asked(write):
    assert main(["add", "p.asrscore", *(write(*file) for file in FILES.items())]) == 0
    write("ref.csv", csv(id=IDS, text=WRONG))
    assert (main(["add", "p.asrscore", "ref.csv"]), wers(load("p.asrscore"))) == (0, {"tiny": 20})
    assert (main(["add", "p.asrscore", "ref.csv", "--replace"]), wers(load("p.asrscore"))) == (0, {"tiny": 0})


def test_a_later_run_with_an_earlier_files_name_is_called_by_its_folder(saved):
    project = saved({"ref.csv": FILES["ref.csv"]})
    for run in ("ckpt3", "ckpt4"):
        project.upload({f"{run}/decode/hyp.csv": csv(id=IDS, text=WRONG if run == "ckpt3" else SAID)})
    assert project.wers() == {"decode": 20, "ckpt4/decode": 0}


def test_a_workbook_is_replaced_with_all_its_sheets(saved):
    def book(*outputs):
        sheets = {
            name: {"id": IDS, "text": texts}
            for name, texts in zip(("Truth", "Acme", "Zenith"), (SAID, *outputs), strict=False)
        }
        return {"t.xlsx": workbook(**sheets)}

    project = saved(book(WRONG, WRONG))
    with pytest.raises(InputError, match="no sheet 'Zenith'"):
        project.replace("t.xlsx [Acme]", book(SAID))
    project.replace("t.xlsx [Acme]", book(SAID, SAID))
    assert project.wers() == {"Acme": 0, "Zenith": 0}


def test_a_step_is_undone_after_its_references_were_replaced_and_their_set_renamed(write):
    project = Project.in_memory("p")
    project.add(read_paths([write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS)]))
    project.reviewer.review("manifest", lambda corpus: ("Corrected", changes.corrected(corpus, {0: "Send it."})))
    (old,) = project.state().references_of("manifest")
    project.receive(project.replacement(old.id, [Source("manifest.jsonl", jsonl(MANIFEST) + b"\n")]))
    project.settle()
    (new,) = project.state().references_of("manifest")
    project.correct(new.id, Plan.chosen(role="references", test_set="parcels"))
    assert (project.corpus().name, project.corpus().refs[0]) == ("parcels", "Send it.")
    project.reviewer.undo(project.state().history[-1].key)
    assert (project.corpus().refs[0], project.state().reviews) == (MANIFEST[0]["ref"], ())
