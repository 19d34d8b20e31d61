"""Inputs for a method's parameters, generated from its catalogue entry."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import streamlit as st

from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Parameter
from occ_core.ui.text import plain

SLIDER_STEPS = 25
_WORDS = {"unset": None, "true": True, "false": False}


def value_input(parameter: Parameter, default: Any, typical: Sequence[Any], key: str) -> Any:
    """One value. A number gets a slider that reaches well past the `typical` values."""
    options = _options(parameter, [default, *typical])
    shared: dict[str, Any] = {"format_func": _written, "help": plain(parameter.help), "key": key}
    if parameter.kind is bool:
        return st.toggle(parameter.name, bool(default), help=shared["help"], key=key)
    if parameter.kind in (int, float) and len(options) > 1:
        return st.select_slider(parameter.name, options, default, **shared)
    return st.selectbox(parameter.name, options, options.index(default), **shared)


def values_input(parameter: Parameter, values: Sequence[Any], key: str) -> list[Any]:
    """The values to search, as editable text; none if it is left empty. Raises on a bad one."""
    words = [*parameter.choices, *["unset"] * parameter.optional]
    text = st.text_input(
        parameter.name,
        ", ".join(map(_written, values)),
        placeholder="The method's default",
        help=plain(parameter.help + f" Words: {', '.join(words)}." * bool(words)),
        key=key,
        persist_state="session",
    )
    return parse_values(parameter, text)


def parse_values(parameter: Parameter, text: str) -> list[Any]:
    """Values between commas, semicolons or spaces. A pair of counts is written `5x5`."""
    if parameter.kind is float and "." not in text and re.search(r"\d,\d", text):
        raise OccError(f"{parameter.name}: use a point for decimals, and a space after each comma.")
    words = text.replace(",", " ").replace(";", " ").split()
    values = [_parsed(parameter, word) for word in dict.fromkeys(words)]
    for value in values:
        parameter.check(value)
    return values


def _parsed(parameter: Parameter, word: str) -> Any:
    if word in parameter.choices:
        return word
    if word.lower() in _WORDS:
        return _WORDS[word.lower()]
    try:
        if parameter.kind is tuple:
            return [int(count) for count in word.split("x")]
        return parameter.kind(word) if parameter.kind in (int, float) else word
    except ValueError:
        parameter.check(word)
        raise OccError(f"{word!r} is no value of {parameter.name}.") from None


def _written(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "x".join(map(str, value))
    return "unset" if value is None else str(value).removesuffix(".0")


def _options(parameter: Parameter, known: list[Any]) -> list[Any]:
    numbers = [value for value in known if isinstance(value, Real)]
    others = [value for value in known if not isinstance(value, Real)]
    others += [*parameter.choices, *[None] * parameter.optional]
    if parameter.kind in (int, float):
        numbers += _ladder(parameter, [float(number) for number in numbers])
    return [*{_written(value): value for value in others}.values(), *sorted(set(numbers))]


def _ladder(parameter: Parameter, numbers: list[float]) -> list[Any]:
    sizes = [number for number in numbers if number > 0] or [1.0]
    if parameter.log:
        steps = np.geomspace(min(sizes) / 10, max(sizes) * 10, SLIDER_STEPS)
    else:
        low = parameter.low if np.isfinite(parameter.low) else min([*numbers, 0])
        high = parameter.high if parameter.high <= 1 else max(sizes) * 3
        steps = np.linspace(low, high, SLIDER_STEPS)
    rounded = [round(step) if parameter.kind is int else float(f"{step:.2g}") for step in steps]
    return [
        value
        for value in rounded
        if parameter.low <= value <= parameter.high
        and not (parameter.above_low and value == parameter.low)
    ]
