from asrscore.cli import run

run()
