"""The app's entry script: `streamlit run app.py`."""

import streamlit as st

from asrscore.ui import launch

app = st.App(**launch.app_arguments())
