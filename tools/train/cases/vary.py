"""Vary marked messages, so that each epoch sees their words in new company and new spellings."""

import random
import re
from collections import defaultdict
from dataclasses import replace

from marks import LOCAL, SIGNS, Message, Span

# What can take another symptom's place in a sentence. Risk factors and tests have grammar of their own.
SYMPTOMS = {*LOCAL, *SIGNS, "other"} - set(
    """x-ray ultrasound other-imaging dermoscopy blood-tests examination-finding smoking asbestos menopause diabetes
    parental-concern change""".split()
)


class Variation:
    def __init__(self, messages: list[Message], seed: int) -> None:
        self.dice = random.Random(seed)
        self.cases = [m for m in messages if m.kind == "case"]
        affirmed = [s for m in self.cases for s in m.spans if not s.status and s.label in SYMPTOMS]
        self.affirmed = {s.text for s in affirmed}
        # Each wording is as likely as any other, so that rare ones are seen more often.
        self.symptoms = sorted({s for s in affirmed if not re.search(r"\b(no|not|never)\b|n't", s.text)}, key=repr)
        self.alike: dict[str, list[Span]] = defaultdict(list)
        for span in (s for m in messages for s in m.spans if s.label in ("person", "male", "female")):
            self.alike[span.label].append(span)
        self.ageless = [m for m in self.cases if len(m.text) < 90 and not any(s.label == "age" for s in m.spans)]

    def vary(self, message: Message) -> Message:
        spans = [self.swap(span) if message.kind == "case" else span for span in message.spans]
        if len(spans) > 4 and spans[0].label == "age" and spans[1].label in ("male", "female") and self.dice.random() < 0.1:
            spans = [replace(spans[2], text=spans[2].text.lstrip(",. ")), *spans[3:]]
        if message.kind != "lookup" and len(message.text) < 110 and self.dice.random() < 0.15:
            spans += [Span(self.dice.choice([". ", "\n"])), *self.dice.choice(self.ageless).spans]
        spans = [replace(span, text=self.mistype(span.text)) for span in spans]
        style = self.dice.random()
        if style < 0.15:
            spans = [replace(span, text=span.text.lower()) for span in spans]
        elif style < 0.19:
            spans = [replace(span, text=span.text.upper()) for span in spans]
        if self.dice.random() < 0.1:
            spans = [replace(span, text=re.sub(r"[,.;](?= |$)", "", span.text)) for span in spans]
        return Message(message.kind, tuple(spans))

    def swap(self, span: Span) -> Span:
        if self.dice.random() > 0.3:
            return span
        # Words such as "weight steady" carry their status, and stay.
        if span.label in SYMPTOMS and (span.text in self.affirmed or span.status != "no"):
            return replace(self.dice.choice(self.symptoms), status=span.status)
        if span.label == "age" and span.text.isdigit() and int(span.text) >= 25:
            return replace(span, text=str(self.dice.randint(25, 96)))
        if span.label in self.alike and len(span.text) > 1 and len((other := self.dice.choice(self.alike[span.label])).text) > 1:
            return replace(span, text=other.text)
        return span

    def mistype(self, text: str) -> str:
        def slip(match: re.Match[str]) -> str:
            word = match[0]
            if self.dice.random() > 0.04:
                return word
            at = self.dice.randrange(1, len(word) - 1)
            slips = ["", word[at + 1] + word[at], word[at] * 2 + word[at + 1], word[at]]
            return word[:at] + self.dice.choice(slips) + word[at + 2 :]

        return re.sub(r"[A-Za-z]{6,}", slip, text)
