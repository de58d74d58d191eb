"""Train the reranker on the examples that `go run ./tools/train/reranker export` wrote.

usage: train.py BASE_FOLDER EXAMPLES OUT_FOLDER

It writes the difference from the base, and its own logits for a few pairs, against which the Go code is tested.
On the way it prints a learning curve, on a sample of the questions about held-out drugs.
"""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path

import torch
from delta import write_delta
from torch import Tensor
from torch.nn.functional import softplus
from transformers import AutoTokenizer, BertForSequenceClassification, PreTrainedTokenizerBase

QUESTIONS_A_STEP, RATE = 8, 1e-4
# Of each question, a step reads this many right units, marked near misses and units in all.
RIGHT, NEAR, UNITS = 2, 2, 6
SHORTLIST, CURVE_SAMPLE = 22, 300
REFERENCE = [
    ("What is the dose for gout?", "dosage and administration: > Give 5 mg of drug daily for gout."),
    ("What is the dose for gout?", "dosage and administration: > Give 20 mg of drug daily for psoriasis."),
    ("can it be frozen", "storage: > Do not freeze."),
]


@dataclass
class Unit:
    tokens: list[int]
    split: int
    place: int
    right: bool
    near: bool


@dataclass
class Question:
    held_out: bool
    units: list[Unit]


def pair(tokenizer: PreTrainedTokenizerBase, query: str, texts: list[str]) -> list[tuple[list[int], int]]:
    encoded = tokenizer([query] * len(texts), texts, truncation=True)
    return [(tokens, types.index(1)) for tokens, types in zip(encoded.input_ids, encoded.token_type_ids, strict=True)]


def read(path: Path, tokenizer: PreTrainedTokenizerBase) -> list[Question]:
    questions = []
    for row in map(json.loads, path.read_text().splitlines()):
        pairs = pair(tokenizer, row["query"], [p["text"] for p in row["passages"]])
        units = [
            Unit(tokens, split, p["place"], p.get("right", False), p.get("near", False))
            for (tokens, split), p in zip(pairs, row["passages"], strict=True)
        ]
        questions.append(Question(row["held_out"], units))
    return questions


def logits(model: BertForSequenceClassification, units: list[Unit]) -> Tensor:
    """Runs units of like length together, since padding would cost more than the text."""
    order = sorted(range(len(units)), key=lambda i: len(units[i].tokens))
    outputs = []
    for start in range(0, len(order), 12):
        group = [units[i] for i in order[start : start + 12]]
        width = -(-len(group[-1].tokens) // 8) * 8
        tokens = torch.tensor([u.tokens + [0] * (width - len(u.tokens)) for u in group])
        types = (torch.arange(width) >= torch.tensor([[u.split] for u in group])).long()
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            outputs.append(forward(model, tokens, types))
    return torch.cat(outputs).float()[torch.tensor(order).argsort()]


def forward(model: BertForSequenceClassification, tokens: Tensor, types: Tensor) -> Tensor:
    """Is the model's own forward pass, without dropout, and with the last layer run for the first token alone."""
    bert, visible = model.bert, (tokens != 0)[:, None, None, :]
    x = bert.embeddings(input_ids=tokens, token_type_ids=types)
    for layer in bert.encoder.layer:
        rows, own = x[:, :1] if layer is bert.encoder.layer[-1] else x, layer.attention.self
        q, k, v = (
            t.unflatten(-1, (own.num_attention_heads, -1)).transpose(1, 2) for t in (own.query(rows), own.key(x), own.value(x))
        )
        attended = torch.nn.functional.scaled_dot_product_attention(q, k, v, visible).transpose(1, 2).flatten(2)
        x = layer.attention.output(attended, rows)
        x = layer.output(layer.intermediate(x), x)
    assert bert.pooler is not None
    return model.classifier(bert.pooler(x))[:, 0]


def draw(question: Question, dice: random.Random) -> list[Unit]:
    def some(units: list[Unit], count: int) -> list[Unit]:
        return sorted(units, key=lambda u: dice.expovariate(1 / (u.place + 3) if u.place >= 0 else 0.04))[:count]

    drawn = some([u for u in question.units if u.right], RIGHT) + some([u for u in question.units if u.near], NEAR)
    return drawn + some([u for u in question.units if not u.right and not u.near], UNITS - len(drawn))


def loss_of(scores: Tensor, right: Tensor) -> Tensor:
    """Each right unit must beat the wrong ones and a fixed 0 for "none", which in turn must beat the wrong ones.
    So a logit means the same from one question to the next."""
    wrong = torch.cat([scores[~right], scores.new_zeros(1)]).logsumexp(0)
    return softplus(wrong - scores[right]).mean() + 0.4 * wrong if right.any() else 0.8 * wrong


def fit(model: BertForSequenceClassification, questions: list[Question], held_out: list[Question]) -> None:
    dice = random.Random(1)
    model.bert.embeddings.requires_grad_(False)
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], RATE, weight_decay=0, fused=True)
    steps = -(-len(questions) // QUESTIONS_A_STEP)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps))
    shuffled = dice.sample(questions, len(questions))
    for step in range(steps):
        start = step * QUESTIONS_A_STEP
        if step in (0, steps // 8, steps // 2):
            score(model, held_out, start)
        drawn = [draw(q, dice) for q in shuffled[start : start + QUESTIONS_A_STEP]]
        scores = logits(model, [u for some in drawn for u in some])
        each = zip(scores.split([len(some) for some in drawn]), drawn, strict=True)
        loss = torch.stack([loss_of(s, torch.tensor([u.right for u in some])) for s, some in each]).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
    score(model, held_out, len(questions))


@torch.no_grad()
def score(model: BertForSequenceClassification, questions: list[Question], trained_on: int) -> None:
    first, yes, no = [], [], []
    for q in questions:
        units = [u for u in q.units if 0 <= u.place < SHORTLIST]
        scores = logits(model, units)
        if any(u.right for u in units):
            first.append(units[int(scores.argmax())].right)
            yes.append(float(scores.max()))
        elif not any(u.right for u in q.units):
            no.append(float(scores.max()))
    area = (torch.tensor(yes)[:, None] > torch.tensor(no)).float().mean()
    print(f"{trained_on} questions: a right unit first in {sum(first)} of {len(first)}; answerable, AUC {area:.3f}", flush=True)


@torch.no_grad()
def record(model: BertForSequenceClassification, tokenizer: PreTrainedTokenizerBase, path: Path) -> None:
    rows = [
        {"query": query, "passage": passage, "logit": float(model(**tokenizer(query, passage, return_tensors="pt")).logits)}
        for query, passage in REFERENCE
    ]
    path.write_text(json.dumps(rows, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("base", "examples", "out"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    torch.set_flush_denormal(True)
    tokenizer = AutoTokenizer.from_pretrained(options.base)
    model, base = (BertForSequenceClassification.from_pretrained(options.base).eval() for _ in range(2))
    questions = read(options.examples, tokenizer)
    held_out = random.Random(1).sample([q for q in questions if q.held_out], CURVE_SAMPLE)
    fit(model, [q for q in questions if not q.held_out], held_out)
    write_delta(model, base, options.out / "delta.safetensors.gz")
    record(model, tokenizer, options.out / "testdata/trained.json")


if __name__ == "__main__":
    main()
