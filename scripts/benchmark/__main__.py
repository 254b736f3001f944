"""Times asrscore beside its peers. It runs on Linux, with the dev extra installed."""

import compileall
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

# The browser is driven as the tests drive it.
sys.path.append(str(Path(__file__).parents[2] / "tests"))

import browser
import scoring

import asrscore

PARTS = {
    part.__name__: part
    for part in (
        scoring.peers,
        scoring.scale,
        scoring.projects,
        scoring.features,
        scoring.sets,
        browser.app,
        browser.review,
        browser.crowd,
    )
}

if __name__ == "__main__":
    parser = ArgumentParser("python scripts/benchmark", description=__doc__)
    parser.add_argument("files", nargs="+", help="Short utterances with four arms or more, in any format.")
    parser.add_argument("--calls", nargs="+", help="Long recordings.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    # pip has compiled the peers, and an editable install is not compiled where Python may write no bytecode.
    compileall.compile_dir(Path(asrscore.__file__).parent, quiet=1)
    corpus, calls = asrscore.load(*options.files), options.calls and asrscore.load(*options.calls)
    for name in options.only:
        print(f"\n{name}")
        with TemporaryDirectory() as folder:
            PARTS[name](Path(folder), corpus, calls)
