"""The Streamlit app: widgets in, an analysis call, presentation out."""
