"""Read the marked questions, and vary them."""

import hashlib
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

# In the order of the constants in internal/ask/tagger.
KINDS = ["label", "advice", "patient", "emergency", "off_topic"]
LABEL = KINDS.index("label")
OUTSIDE, SUBJECT, OTHER = range(3)
# PyTorch's losses pass over this target.
UNSCORED = -100

MARK = re.compile(r"(\{[^{}]*\}|\[[^\[\]]*\])")
ROLES = {"{": SUBJECT, "[": OTHER}
FIRST_PERSON = re.compile(r"(?i)\b(i|im|ive|me|my|we|our)\b")
PART = re.compile(r"[^\W_]+|\S")


@dataclass(frozen=True)
class Span:
    text: str
    role: int


@dataclass(frozen=True)
class Part:
    """A word or a punctuation mark. Joined means that it continues the name that the word before it is in."""

    text: str
    role: int
    joined: bool


@dataclass(frozen=True)
class Example:
    kind: int
    spans: tuple[Span, ...]
    source: str

    def parts(self) -> list[Part]:
        return [
            Part(text, span.role, span.role != OUTSIDE and i > 0)
            for span in self.spans
            for i, text in enumerate(PART.findall(span.text))
        ]


def read(path: Path) -> list[Example]:
    examples = []
    for line in path.read_text().splitlines():
        kind, text = line.split("\t")
        spans = [Span(s[1:-1], ROLES[s[0]]) if MARK.fullmatch(s) else Span(s, OUTSIDE) for s in MARK.split(text) if s]
        examples.append(Example(KINDS.index(kind), tuple(spans), path.stem))
    return examples


def read_unmarked(path: Path) -> list[Example]:
    """Reads the reranker's questions, which teach the kind alone. Those in the first person may well ask for advice,
    and those on its held-out drugs are for scoring."""
    rows = map(json.loads, path.read_text().splitlines())
    return [
        Example(LABEL, (Span(row["question"], UNSCORED),), path.stem)
        for row in rows
        if hashlib.sha256(row["drug"].encode()).digest()[0] % 5 and not FIRST_PERSON.search(row["question"])
    ]


class Variation:
    """Changes what must not matter: which drug is named, if any, case, typos and small words.
    It also adds words to names, so that a word which no list has is still seen to belong to the name."""

    def __init__(self, examples: list[Example], vocabulary: list[str], seed: int) -> None:
        self.random = random.Random(seed)
        self.names = sorted({s.text for e in examples for s in e.spans if s.role != OUTSIDE and not is_class(s.text)})
        self.stems = sorted({n.lower() for n in self.names if n.isalpha() and len(n) > 5})
        cores = set(self.stems)
        pairs = [n.split() for n in self.names if " " in n]
        self.before = sorted({p[0] for p in pairs if p[1].lower() in cores and p[0].lower() not in cores})
        self.after = sorted({" ".join(p[1:]) for p in pairs if p[0].lower() in cores})
        self.vocabulary = vocabulary
        asked = (terse(s.text).split() for e in examples if e.kind == LABEL for s in e.spans if s.role == OUTSIDE)
        self.topics = [words for words in asked if len(words) > 1]

    def search(self) -> Example:
        """Puts a name beside a few words of any question, so that every kind of word is seen next to one."""

        def phrase() -> str:
            words = self.random.choice(self.topics)
            start = self.random.randrange(len(words) - 1)
            return " ".join(words[start : start + self.random.randint(2, 5)])

        before, after = self.random.choices([("", phrase()), (phrase(), ""), (phrase(), phrase())], [6, 1, 2])[0]
        name = self.name(self.random.choice(self.stems))
        return Example(UNSCORED, (Span(before, OUTSIDE), Span(name, SUBJECT), Span(after, OUTSIDE)), "")

    def vary(self, example: Example) -> Example:
        spans = [Span(self.typos(s.text) if s.role == OUTSIDE else self.name(s.text), s.role) for s in example.spans]
        if example.kind != KINDS.index("off_topic") and self.random.random() < 0.1:
            # A sheet gives the drug in another column.
            stand_in = self.random.choice(["it", "this drug", "the medication", "this product", "this", ""])
            spans = [Span(stand_in, OUTSIDE) if s.role == SUBJECT else s for s in spans]
        if self.random.random() < 0.15:
            spans = [Span(terse(s.text), OUTSIDE) if s.role == OUTSIDE else s for s in spans]
        cases: list[Callable[[str], str]] = [str, str.lower, str.upper, str.title]
        case = self.random.choices(cases, [60, 32, 3, 5 if len(example.parts()) < 10 else 0])[0]
        return replace(example, spans=tuple(Span(case(s.text), s.role) for s in spans))

    def name(self, name: str) -> str:
        if is_class(name):
            return name
        r = self.random
        if r.random() < 0.65:
            return r.choices([name, r.choice(self.names), self.invented()], [20, 55, 25])[0]
        core = r.choice([self.invented(), r.choice(self.stems)])
        core = r.choice([core, core, core.title()])
        odd = r.choice([self.invented(), self.letters()])
        before = r.choice([r.choice(self.before), r.choice(self.before), odd])
        after = r.choice([r.choice(self.after), r.choice(self.after), odd, r.choice([odd, r.choice(self.vocabulary)]).title()])
        return r.choices([f"{before} {core}", f"{core} {after}", f"{core}-{self.letters()}"], [45, 50, 5])[0]

    def invented(self) -> str:
        a, b = self.random.sample(self.stems, 2)
        word = a[: self.random.randint(2, 4)] + b[-self.random.randint(3, 6) :]
        return self.random.choice([word, word, word.title()])

    def letters(self) -> str:
        word = "".join(self.random.choices("abcdefghijklmnopqrstuvwxyz", k=self.random.randint(2, 5)))
        return word.upper() if len(word) < 4 and self.random.random() < 0.6 else word

    def typos(self, text: str) -> str:
        def typo(found: re.Match[str]) -> str:
            word = found[0]
            if self.random.random() > 0.04:
                return word
            i = self.random.randrange(1, len(word) - 1)
            return self.random.choice([word[:i] + word[i + 1 :], word[:i] + word[i + 1] + word[i] + word[i + 2 :]])

        text = re.sub(r"[a-z]{5,}", typo, text)
        return text.rstrip("?.") if text.endswith(("?", ".")) and self.random.random() < 0.3 else text


def word_lists(examples: list[Example]) -> dict[str, list[str]]:
    """Sorts out the words that recur outside names and all but never inside one, and those that recur in longer names."""
    spans = [
        (s.role, [w for w in PART.findall(s.text.lower()) if w.isalnum() and not w.isdigit()]) for e in examples for s in e.spans
    ]
    outside = Counter(w for role, words in spans if role == OUTSIDE for w in words)
    inside = Counter(w for role, words in spans if role != OUTSIDE for w in words)
    alone = {words[0] for role, words in spans if role != OUTSIDE and len(words) == 1}
    return {
        "topic": sorted(w for w, n in outside.items() if n >= 2 + 30 * inside[w]),
        "modifier": sorted(w for w, n in inside.items() if n >= 2 and outside[w] <= 2 * n and w not in alone),
    }


def terse(text: str) -> str:
    """Drops what a search box gets no more. Pronouns stay, since they tell whose question it is."""
    return re.sub(r"(?i)\b(the|an?|is|are|was|were|be|been|does|do|did|has|have|of|for|to|that|there|any)\b|[,.?]", " ", text)


def is_class(name: str) -> bool:
    return bool(re.search(r"(s|blocker|inhibitor|agonist|thinner)$", name)) and not re.fullmatch(r"[A-Z][a-z]+", name)
