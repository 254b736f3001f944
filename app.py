"""The app's entry script: `streamlit run app.py`."""

from asrscore.ui import shell

shell.run()
