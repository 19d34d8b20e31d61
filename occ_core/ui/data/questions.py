"""A question about the data, shown together with the controls that answer it."""

from collections.abc import Iterable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class Questions:
    """Controls live in folded sections, until one is asked about. It then stays up here."""

    def __init__(self, asked: set[str]) -> None:
        self.asked = asked  # names of settings; it outlasts the run
        self.text = st.container()
        self._controls = st.container(horizontal=True)

    def place(self) -> DeltaGenerator:
        return self._controls.container(width=300)

    def bring_up(self, settings: Iterable[str]) -> None:
        if not self.asked.issuperset(settings := set(settings)):
            self.asked.update(settings)
            st.rerun()
