"""Controls with known answers, which show that the scorer counts what it should and nothing else."""

from asrscore.present.export import Row
from asrscore.scoring import diff
from asrscore.settings import Settings

# name: reference, hypothesis, (S, D, I)
CONTROLS = {
    "identical": ("the parcel arrived today", "the parcel arrived today", (0, 0, 0)),
    "one substitution": ("the parcel arrived today", "the pencil arrived today", (1, 0, 0)),
    "one deletion": ("the parcel arrived today", "the parcel arrived", (0, 1, 0)),
    "one insertion": ("the parcel arrived today", "the big parcel arrived today", (0, 0, 1)),
    "case": ("the parcel arrived", "THE Parcel arrived", (0, 0, 0)),
    "punctuation": ("yes it arrived", "yes, it arrived!", (0, 0, 0)),
    "filler": ("it um arrived", "it arrived", (0, 0, 0)),
    "number words": ("send twenty five boxes", "send 25 boxes", (0, 0, 0)),
    "contraction": ("we do not know", "we don't know", (0, 0, 0)),
    "ordinal": ("on the twenty first floor", "on the 21st floor", (0, 0, 0)),
    "annotations": ("(uh) it [noise] arr~ arrived", "it arrived", (0, 0, 0)),
}


def run_controls(settings: Settings) -> list[Row]:
    rows: list[Row] = []
    for name, (ref, hyp, expected) in CONTROLS.items():
        counts = diff(ref, hyp, settings).counts
        rows.append(
            {
                "control": name,
                "ref": ref,
                "hyp": hyp,
                "expected": list(expected),
                "got": list(counts),
                "ok": counts == expected,
            }
        )
    return rows
