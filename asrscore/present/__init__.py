"""Charts, diffs, sentences, reports and exports, shared by the app and the command line."""
