"""Areas in words."""

# From a million hectares on, square kilometres are easier to read.
LARGE_HECTARES = 1_000_000


def area_text(hectares: float) -> str:
    if hectares >= LARGE_HECTARES:
        return f"{hectares / 100:,.0f} km²"
    return f"{hectares:,.0f} ha" if hectares >= 100 else f"{hectares:.3g} ha"
