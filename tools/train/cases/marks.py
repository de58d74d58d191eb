"""Read marked messages, whose form README.md describes. As a program, it checks the files named."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

KINDS = ("case", "emergency", "lookup")
STATUSES = ("", "no", "settled", "old", "other", "if", "maybe")
TESTS = "fit psa ca125 hemoglobin platelets white-cells glucose hba1c ferritin checklist vital lab".split()
QUALITIES = """persistent recurrent frequent despite-treatment treated unexplained explained generalized growing progressive
    painless suspicious irregular-shape irregular-color oozing""".split()
LOCAL, SITES, SIGNS = (
    block.split() for block in re.findall(r"(?:^    .*\n)+", Path(__file__).with_name("README.md").read_text(), re.MULTILINE)
)
LABELS = [
    *("", "age", "male", "female", "person", "other", "background", "suspect"),
    *LOCAL,
    *SIGNS,
    *TESTS,
    *(f"value:{test}" for test in TESTS),
    *(f"+{quality}" for quality in QUALITIES),
]
MARK = re.compile(r"\{([^{}|]+)\|([^{}|]+)\}")


@dataclass(frozen=True)
class Span:
    text: str
    label: str = ""
    site: str = ""
    status: str = ""
    danger: bool = False


@dataclass(frozen=True)
class Message:
    kind: str
    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def parse_mark(words: str, mark: str) -> Span:
    name, *rest = mark.split()
    label, _, site = name.partition("@")
    status = " ".join(word for word in rest if word != "!")
    if label not in LABELS or site and (label not in LOCAL or site not in SITES):
        raise ValueError(f"unknown label {name!r}")
    if status not in STATUSES:
        raise ValueError(f"unknown status {status!r}")
    return Span(words, label, site, status, "!" in rest)


def parse(line: str) -> Message:
    kind, _, marked = line.partition("\t")
    pieces = MARK.split(marked.replace("\\n", "\n"))
    spans = [Span(pieces[0])]
    for words, mark, plain in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        spans += [parse_mark(words, mark), Span(plain)]
    message = Message(kind, tuple(span for span in spans if span.text))
    if kind not in KINDS or not message.text.strip():
        raise ValueError("a line needs a kind, a tab and a message")
    if re.search(r"[{}|]", message.text):
        raise ValueError("a mark is malformed or nested")
    if any(span.danger for span in spans) != (kind == "emergency"):
        raise ValueError("emergencies, and nothing else, need a mark with !")
    return message


def read(path: Path) -> list[Message]:
    messages, faults = [], []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        try:
            messages.append(parse(line))
        except ValueError as fault:
            faults.append(f"{path}:{number}: {fault}")
    if faults:
        sys.exit("\n".join(faults))
    return messages


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(f"{name}: {len(read(Path(name)))} messages")
