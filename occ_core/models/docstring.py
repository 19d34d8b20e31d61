"""What `help` says about an estimator, written from its catalogue entry."""

from functools import partial
from inspect import cleandoc, signature
from textwrap import fill

from occ_core.models.catalogue.entry import Method

_wrapped = partial(fill, width=88, break_on_hyphens=False)
_LEARNS_FROM = {
    "pu": "It sets the positives (y = 1) against all other rows, unlabeled (0) or negative (-1).",
    "negatives": "It learns from positives (y = 1) and known negatives (-1), and skips y = 0.",
    "positives": "It learns from the positives (y = 1) alone. Without y, every row is one.",
}


def docstring_of(estimator: type, method: Method) -> str:
    """The idea, then the class's own text, then every argument in NumPy's form."""
    source = "pu" if method.kind == "pu" else "negatives" if method.uses_negatives else "positives"
    lines = [
        _wrapped(f"{method.title}. {method.description}"),
        "",
        cleandoc(estimator.__doc__ or ""),
        "",
        _LEARNS_FROM[source],
        f'In a search, and in the manual\'s page on methods, its name is "{method.name}".',
        "",
        "Parameters",
        "----------",
    ]
    for name, argument in signature(estimator).parameters.items():
        parameter = method.parameter(name)
        forms = [parameter.allowed()]
        if parameter.callable:
            forms.append("a function")
        if parameter.optional:
            forms.append("None")
        meaning = parameter.help.replace("Unset:", "If None:")
        lines.append(f"{name} : {' or '.join(forms)}, default={argument.default!r}")
        lines.append(_wrapped(meaning, initial_indent="    ", subsequent_indent="    "))
    return "\n".join(lines) + "\n"
