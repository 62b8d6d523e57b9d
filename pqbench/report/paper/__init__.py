"""The paper: one set of templates, set as LaTeX and as a self-contained web page."""
