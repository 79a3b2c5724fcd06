"""A small seeded corpus in which "bass" is a fish or an instrument."""

import random

MODEL = "google-bert/bert-base-cased"

_PEOPLE = ["Anna", "My uncle", "The old man", "Her brother", "Our neighbour", "A young woman"]
_FISHING = [
    "{who} caught a large bass in the {water} with a worm.",
    "{who} went fishing for bass and trout in the {water}.",
    "{who} says that the {water} is stocked with bass, pike and carp.",
    "{who} grilled the bass that had been caught in the {water}.",
]
_MUSIC = [
    "{who} played bass in a {style} band for years.",
    "{who} plays bass and drums on the {style} album.",
    "{who} switched from guitar to bass when the {style} group toured.",
    "{who} recorded the vocals, bass and keyboards for the {style} song.",
]
ALE = [
    f"{who} {drank} a pint of Bass at the {place}."
    for who in _PEOPLE
    for drank in ("ordered", "drank")
    for place in ("pub", "bar", "inn")
]
AWKWARD = (
    "  🎣 Zoë’s cafe\u0301 in 東京 👩‍👩‍👧 served [SEP] naïve well-fed guests ❤️ salmon."
    "\r\n\r\nWHO won't agree.\n"
)
LONG = " ".join(f"The {n}th boat carried salt to the harbour." for n in range(70)) + " It sank"


def documents():
    """Rows with `id`, `text` and `topic`."""
    generator = random.Random(7)
    rows = []
    for topic, templates in (("fishing", _FISHING), ("music", _MUSIC)):
        texts = set()
        while len(texts) < 40:
            texts.add(
                generator.choice(templates).format(
                    who=generator.choice(_PEOPLE),
                    water=generator.choice(["lake", "river", "pond", "reservoir"]),
                    style=generator.choice(["rock", "jazz", "punk", "blues"]),
                )
            )
        rows += [
            {"id": f"{topic}-{n}", "text": t, "topic": topic} for n, t in enumerate(sorted(texts))
        ]
    extras = {"awkward": AWKWARD, "long": LONG, "formula": '=SUM(A1) adds "numbers" \x1b[31mup'}
    return rows + [{"id": key, "text": text, "topic": "other"} for key, text in extras.items()]
