"""Train the NG12 assistant's tagger on messages/*.tsv: the embedder's layers, and linear heads on them.

usage: train.py EMBEDDER_FOLDER REPOSITORY [--epochs N]

It keeps a sample of the messages out of training, and prints its scores on them. It writes the difference from the
embedder, the heads, their names, and its own outputs for a few messages, against which the Go code is tested.
"""

import argparse
import json
import random
import re
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from delta import write_delta
from marks import KINDS, LABELS, LOCAL, SITES, STATUSES, Message, Span, read
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoTokenizer, BertModel, PreTrainedTokenizerBase
from vary import Variation

EPOCHS, BATCH, RATE, HEAD_RATE, UNSCORED = 10, 32, 3e-4, 2e-3, -100
# One message in this many is held out.
HOLD_OUT = 25
PLACES = ["", *SITES]
HEADS = (len(LABELS), len(PLACES), len(STATUSES), 2)
# internal/guideline/casetagger splits and marks words in the same way.
WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[^\W\d_]+|\S|\n")
REFERENCE = ["58M no cough.\nWife has PMB; PSA 7.5 (2.2 in 2019)", "STRIDOR, drooling", "café-au-lait over 45?"]


def shown(word: str, has_lower: bool) -> str:
    """The embedder sees neither line breaks nor capitals, so they are spelt out."""
    if word == "\n":
        return "¶"
    return "^" + word if has_lower and word != word.lower() and word == word.upper() else word


@dataclass
class Encoded:
    tokens: list[int]
    # For each word: its first token, then its label, site, status and danger.
    words: list[tuple[int, int, int, int, int]]
    kind: int


class Reader:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.known: dict[str, list[int]] = {}

    def encode(self, message: Message) -> Encoded:
        text, owners = message.text, [span for span in message.spans for _ in span.text]
        e = Encoded([101], [], KINDS.index(message.kind))
        for match in WORD.finditer(text):
            word, span = shown(match[0], text != text.upper()), owners[match.start()]
            if word not in self.known:
                self.known[word] = self.tokenizer.encode(word, add_special_tokens=False)
            if not self.known[word]:
                continue
            label = UNSCORED if message.kind == "lookup" else LABELS.index(span.label)
            site = PLACES.index(span.site) if span.label in LOCAL else UNSCORED
            has_status = span.label and span.label != "person"
            status = STATUSES.index(span.status) if has_status else UNSCORED
            e.words.append((len(e.tokens), label, site, status, int(span.danger)))
            e.tokens += self.known[word]
        e.tokens.append(102)
        return e


class Tagger(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(folder, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        self.bert.embeddings.requires_grad_(False)
        self.word = nn.Linear(768, sum(HEADS))
        self.kind = nn.Linear(768, len(KINDS))

    def forward(self, batch: list[Encoded]) -> tuple[Tensor, ...]:
        """Returns the logits of each word's label, site, status and danger, and of each message's kind."""
        width = -(-max(len(e.tokens) for e in batch) // 8) * 8
        tokens = torch.tensor([e.tokens + [0] * (width - len(e.tokens)) for e in batch])
        real = tokens != 0
        with torch.autocast("cpu", enabled=self.training and torch.cpu._is_avx512_bf16_supported()):
            states = self.bert(tokens, attention_mask=real, output_hidden_states=True).hidden_states
        vectors = torch.cat([states[3], states[6]], -1).float()
        firsts = [row * width + word[0] for row, e in enumerate(batch) for word in e.words]
        mean = (vectors * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        return *self.word(vectors.flatten(0, 1)[firsts]).split(HEADS, -1), self.kind(mean)


def targets(batch: list[Encoded]) -> tuple[Tensor, ...]:
    return *torch.tensor([word[1:] for e in batch for word in e.words]).T, torch.tensor([e.kind for e in batch])


def batches(encoded: list[Encoded], dice: random.Random) -> Iterator[list[Encoded]]:
    """Messages of like length go together, since padding would cost more than the text."""
    ordered = sorted(encoded, key=lambda e: len(e.tokens) + 4 * dice.random())
    groups = [ordered[i : i + BATCH] for i in range(0, len(ordered), BATCH)]
    yield from dice.sample(groups, len(groups))


def fit(model: Tagger, reader: Reader, messages: list[Message], held_out: list[Encoded], epochs: int) -> None:
    dice, variation = random.Random(1), Variation(messages, 1)
    groups = [
        {"params": list(model.bert.encoder.parameters()), "lr": RATE},
        {"params": [*model.word.parameters(), *model.kind.parameters()], "lr": HEAD_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    steps = epochs * -(-len(messages) // BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / (0.04 * steps), 1 - step / steps))
    for epoch in range(epochs):
        model.train()
        for batch in batches([reader.encode(variation.vary(m) if dice.random() < 0.8 else m) for m in messages], dice):
            weighted = zip(model(batch), targets(batch), (0.15, 0.1, 0.2, 0.1, 0.7), strict=True)
            losses = [w * cross_entropy(logits, wanted, reduction="sum", label_smoothing=0.01) for logits, wanted, w in weighted]
            optimizer.zero_grad()
            (torch.stack(losses).sum() / BATCH).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            schedule.step()
        print(f"epoch {epoch + 1}: {score(model, held_out)}", flush=True)


@torch.no_grad()
def score(model: Tagger, held_out: list[Encoded]) -> str:
    model.eval()
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for batch in batches(held_out, random.Random(1)):
        label, _, status, _, kind = (logits.argmax(-1) for logits in model(batch))
        want_label, _, want_status, _, want_kind = targets(batch)
        checks = {
            "clinical words noticed": (label > 0)[want_label > 0],
            "their labels": (label == want_label)[want_label > 0],
            "plain words passed": (label == 0)[want_label == 0],
            "present": (status == 0)[want_status == 0],
            "other statuses": (status == want_status)[want_status > 0],
            **{name: (kind == want_kind)[want_kind == i] for i, name in enumerate(KINDS)},
        }
        for name, passed in checks.items():
            right[name] += int(passed.sum())
            asked[name] += len(passed)
    return ", ".join(f"{name} {right[name]}/{asked[name]}" for name in asked)


def names(messages: list[Message]) -> str:
    """Lists the heads' outputs, and the words that were seen, for the tagger's opinion of any other is a guess."""
    seen = Counter(word for m in messages for word in set(re.findall(r"[^\W\d_]+", m.text.lower())))
    lists = {"labels": LABELS[1:], "sites": SITES, "seen": sorted(word for word, count in seen.items() if count > 1)}
    sections = (f"\n[{name}]\n{textwrap.fill(' '.join(words), 130, break_on_hyphens=False)}\n" for name, words in lists.items())
    return "# Generated by tools/train/cases.\n" + "".join(sections)


@torch.no_grad()
def record(model: Tagger, reader: Reader) -> str:
    rows = []
    for text in REFERENCE:
        label, _, status, _, kind = (out.softmax(-1).double() for out in model([reader.encode(Message("case", (Span(text),)))]))
        outputs = {"kinds": kind[0], "plain": label[:, 0], "present": status[:, 0]}
        rows.append({"text": text, **{name: values.round(decimals=4).tolist() for name, values in outputs.items()}})
    return "".join(json.dumps(row) + "\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("embedder", type=Path)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    options = parser.parse_args()
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    messages = [m for path in sorted((Path(__file__).parent / "messages").glob("*.tsv")) for m in read(path)]
    training = [m for m in messages if zlib.crc32(m.text.encode()) % HOLD_OUT]
    reader, model = Reader(AutoTokenizer.from_pretrained(options.embedder)), Tagger(options.embedder)
    held_out = [reader.encode(m) for m in messages if not zlib.crc32(m.text.encode()) % HOLD_OUT]
    fit(model, reader, training, held_out, options.epochs)

    write_delta(model.bert, Tagger(options.embedder).bert, options.repository / "internal/semantic/model/cases.safetensors.gz")
    print(f"as written: {score(model, held_out)}")
    out = options.repository / "internal/guideline/casetagger"
    heads = [*model.word.parameters(), *model.kind.parameters()]
    (out / "heads.bin").write_bytes(b"".join(p.detach().numpy().astype("<f4").tobytes() for p in heads))
    (out / "names.txt").write_text(names(training))
    (out / "testdata/reference.jsonl").write_text(record(model, reader))


if __name__ == "__main__":
    main()
