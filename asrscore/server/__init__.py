"""The HTTP side of the app: who a visitor is, where their projects are kept, uploads and downloads."""
