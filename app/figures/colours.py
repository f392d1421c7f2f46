"""The palette. Every colour is a mid-tone that reads on a light and a dark ground alike."""

POSITIVE = "#3f76d6"
NEGATIVE = "#b8498f"
NEUTRAL = "#7c828c"
GATES = {"AND": "#dc3f36", "NOR": "#12a5bd", "OR": "#f0901a"}

LOW, HIGH = "#d9982b", POSITIVE
# The first seven are told apart under the common kinds of colour blindness.
_CLASSES = (LOW, HIGH, "#179c77", "#cc6fa5", "#d1561c", "#58b7e6", "#8a8f98", "#7e57c2", "#8fa32b", "#96603e")


def class_colour(index: int) -> str:
    return _CLASSES[index % len(_CLASSES)]


def sign_colour(value: float) -> str:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NEUTRAL


def _blend(first: str, second: str, share: float) -> str:
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


# From LOW through grey to HIGH, for real-valued targets.
SCALE = tuple(_blend("#c4c4c4", LOW if step < 0 else HIGH, abs(step) / 5) for step in range(-5, 6))
