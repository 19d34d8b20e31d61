"""Finding a model's bands in a scene: by name, or by a mapping that the user confirms."""

from collections.abc import Mapping, Sequence
from typing import Literal

from occ_core.data.names import match_columns
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError

# The scene's band for each of the model's whose name differs, or "in order" for all such.
BandMapping = Mapping[str, str] | Literal["in order"] | None


def match_bands(
    needed: Sequence[str], present: Sequence[str], given: BandMapping
) -> dict[str, str]:
    """The scene's band for each needed one. Nothing is ever matched by its place unasked."""
    if given == "in order":
        found = suggest_bands(needed, present)
    else:
        stated = _stated(dict(given or {}), needed, present)
        free = [name for name in present if name not in stated.values()]
        found = match_columns([name for name in needed if name not in stated], free) | stated
    if missing := [name for name in needed if name not in found]:
        guess = suggest_bands(needed, present)
        pairs = ", ".join(f"{quoted(name)} = {quoted(guess.get(name))}" for name in missing[:12])
        advice = f"In their order, that would be {pairs}." if len(guess) == len(needed) else ""
        raise OccError(
            f"The model needs {listed(missing, 12)}, and the scene has {listed(present, 12)}. "
            f"Say which band is which. {advice}".strip(),
            "bands",
            *(["bands_in_order"] if advice else []),
        )
    return {name: found[name] for name in needed}


def suggest_bands(needed: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    """Matches by name; and the other bands in their order, if both sides have as many left."""
    found = match_columns(needed, present)
    unmatched = [name for name in needed if name not in found]
    spare = [name for name in present if name not in found.values()]
    return (
        found | dict(zip(unmatched, spare, strict=True)) if len(unmatched) == len(spare) else found
    )


def _stated(given: dict[str, str], needed: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    ours, theirs = match_columns(list(given), needed), match_columns(list(given.values()), present)
    for names, found, owner, known in [
        (given, ours, "model", needed),
        (given.values(), theirs, "scene", present),
    ]:
        if unknown := [name for name in names if name not in found]:
            raise OccError(
                f"The {owner} has no band {listed(unknown)}. It has {listed(known, 20)}.", "bands"
            )
    stated = {ours[name]: theirs[band] for name, band in given.items()}
    if len(set(stated.values())) < len(stated):
        raise OccError("One band of the scene cannot stand for two of the model's.", "bands")
    return stated
