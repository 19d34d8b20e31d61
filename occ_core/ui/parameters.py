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
    options = _options(parameter, [default, *filter(parameter.allows, typical)])
    shared: dict[str, Any] = {"format_func": _written, "help": plain(parameter.help), "key": key}
    if parameter.kind is bool:
        return st.toggle(parameter.name, bool(default), help=shared["help"], key=key)
    if parameter.kind in (int, float) and len(options) > 1:
        return st.select_slider(parameter.name, options, default, **shared)
    return st.selectbox(parameter.name, options, options.index(default), **shared)


def values_input(parameter: Parameter, values: Sequence[Any], key: str) -> list[Any]:
    """The values to search, as editable text; none if it is left empty. Raises on a bad one."""
    words = [*parameter.choices, *(["unset"] if parameter.optional else [])]
    text = st.text_input(
        parameter.name,
        ", ".join(map(_written, values)),
        placeholder="The method's default",
        help=plain(f"{parameter.help} Words: {', '.join(words)}." if words else parameter.help),
        key=key,
        persist_state="session",
    )
    return parse_values(parameter, text)


def parse_values(parameter: Parameter, text: str) -> list[Any]:
    """Values between commas, semicolons or spaces. A pair of counts is written `5x5`."""
    words = [
        word for part in text.replace(";", " ").split() for word in _split(parameter, part, text)
    ]
    values = [_parsed(parameter, word) for word in dict.fromkeys(words)]
    for value in values:
        parameter.check(value)
    return values


def _split(parameter: Parameter, part: str, text: str) -> list[str]:
    """The values in `part`, whose commas could also be decimal marks or separate thousands."""
    words = [word for word in part.split(",") if word]
    if len(words) < 2 or not all(word.lstrip("-").isdigit() for word in words):
        return words
    is_pair, is_float = len(words) == 2, parameter.kind is float
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+,?", part) and (is_pair or ",0" in part):
        one = "".join(words)
    elif is_float and is_pair and ";" in text and "." not in text:
        return [".".join(words)]  # as in 0,1; 0,5
    elif is_float and (is_pair or "0" in words[1:] or len(set(words)) < len(words)):
        one = ".".join(words[:2])
    else:
        return words
    raise OccError(
        f"{parameter.name}: {part.strip(',')} could mean {one}, or separate values. "
        "Use a point for decimals, nothing between thousands, and a space after each comma."
    )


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
    others += [*parameter.choices, *([None] if parameter.optional else [])]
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
    return [value for value in rounded if parameter.allows(value)]
