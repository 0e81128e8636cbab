"""Seeded damage to a text, of the kinds that typing, pasting and cutting do."""

import os
import random

# FUZZ_ROUNDS=100 runs each test on a hundred times as many texts.
_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
TYPED = ["", *"()[]{}<>.,;:/*?#@$%!=-|\\'\"`\n\r\t\0\1éİ\u2028🙂 ", '""', "${", "{{", "{%", "<%", "=>", "::", "/*"]


def chances(name, count):
    """A generator for each text. Its seed shows in the output of a test that fails."""
    for number in range(count * _ROUNDS):
        print("Seed:", seed := f"{name} {number}")
        yield random.Random(seed)


def mangled(rng, text, marks=()):
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        typed = rng.choice([rng.choice([*TYPED, *marks]), text[other : other + rng.randrange(30)]])
        text = text[:start] + typed + text[start + rng.choice([0, 0, 0, 1, 1, 3, 5, 12, 12, len(text)]) :]
    return text
