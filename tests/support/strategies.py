"""Seeded generators of input for the parsers."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
words = st.text("bcdáőz", min_size=2, max_size=6)
tags = st.sampled_from(["NN", "DT", "VBZ", "PRP$"])
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
PIECES = [*'\n\n\t\t  ,;|"()[]{}:/#=_-.012aé', "word", "pos", "form", "noun", "B-NP", "1990", "NN"]
noise = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=20)
cells = st.text('ab,;" \n', min_size=1, max_size=5).map(lambda text: f"x{text}x")
