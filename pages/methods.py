"""A playground: any method on a 2-D example."""

import streamlit as st

from occ_core.ui import playground

st.title("Methods", anchor=False)
st.caption("Pick a method, move its parameters, and watch what it accepts. Your data is not used.")

controls, view = st.columns([3, 7], gap="large")
with controls:
    method = playground.method_input()
with view:
    example = playground.example_input(method)
with controls:
    params = playground.parameters_input(method, example)
with view:
    playground.trial_panel(method, params, example)
