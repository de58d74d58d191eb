"""Train the question tagger on questions/*.tsv, and on the reranker's questions.

usage: train.py EMBEDDER_FOLDER OUT_FOLDER [--hold-out NAME]

It writes the weights, two word lists, and its own outputs for a few questions, against which the Go code is tested.
With --hold-out it trains without one file of questions, scores that file, and writes nothing.
"""

import argparse
import json
import random
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from marked import KINDS, LABEL, OUTSIDE, UNSCORED, Example, Span, Variation, read, read_unmarked, word_lists
from network import Encoded, Encoder, Ensemble, Network
from torch import Tensor
from torch.nn.functional import cross_entropy

# Each question is varied VARIANTS times, and SEARCHES keyword queries are made up for each.
VARIANTS, SEARCHES = 4, 2
NETWORKS, EPOCHS, BATCH, RATE = 3, 5, 64, 3e-3
REFERENCE = ["Can I take liposomal Zorvax with dovalimab-bwnd, 10 mg?", "MY SON (4) drank the café's syrup!!"]


def batches(encoded: list[Encoded], shuffle: random.Random) -> Iterator[tuple[Tensor, Tensor, Tensor, Tensor]]:
    by_length = defaultdict(list)
    for e in shuffle.sample(encoded, len(encoded)):
        by_length[len(e.vectors)].append(e)
    groups = [same[i : i + BATCH] for same in by_length.values() for i in range(0, len(same), BATCH)]
    for group in shuffle.sample(groups, len(groups)):
        vectors, roles, joined = (torch.stack([getattr(e, field) for e in group]) for field in ("vectors", "roles", "joined"))
        yield vectors.float(), torch.tensor([e.kind for e in group]), roles, joined


def fit(encoded: list[Encoded], seed: int) -> Network:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    network, shuffle = Network(), random.Random(seed)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, RATE, total_steps=EPOCHS * sum(1 for _ in batches(encoded, shuffle))
    )
    for _ in range(EPOCHS):
        for vectors, kinds, roles, joined in batches(encoded, shuffle):
            kind, role, join = network(vectors)
            words = cross_entropy(role.mT, roles, reduction="sum") + 2 * cross_entropy(join.mT, joined, reduction="sum")
            loss = (cross_entropy(kind, kinds, reduction="sum", label_smoothing=0.02) + words / 4) / BATCH
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def score(network: Ensemble, encoded: list[Encoded]) -> None:
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for e in encoded:
        kind, role, joined = (out.argmax(-1) for out in network(e.vectors))
        checks = {f"{KINDS[e.kind]}: its kind": kind == e.kind}
        if e.kind == LABEL:
            unscored = e.roles == UNSCORED
            checks["label: every word's role"] = ((role == e.roles) | unscored).all()
            checks["label: every name's extent"] = ((joined == e.joined) | unscored).all()
        else:
            checks["all that must be refused: refused"] = kind != LABEL
        asked.update(checks.keys())
        right.update(name for name, passed in checks.items() if passed)
    for name in sorted(asked):
        print(f"{name}: {right[name]} of {asked[name]}")


@torch.no_grad()
def record(network: Ensemble, encoder: Encoder, path: Path) -> None:
    rows = []
    for text in REFERENCE:
        (e,) = encoder.encode([Example(LABEL, (Span(text, OUTSIDE),), "")])
        kind, role, joined = (out.double().round(decimals=4) for out in network(e.vectors))
        words = e.roles != UNSCORED
        rows.append(
            {"text": text, "kinds": kind.tolist(), "subject": role[words, 1].tolist(), "joined": joined[words, 1].tolist()}
        )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def augmented(examples: list[Example], encoder: Encoder) -> list[Example]:
    vocabulary = sorted(w for w in encoder.tokenizer.get_vocab() if w.isascii() and w.isalpha() and len(w) > 3)
    variation = Variation(examples, vocabulary, seed=1)
    variants = [variation.vary(e) for e in examples for _ in range(VARIANTS)]
    return examples + variants + [variation.search() for _ in range(SEARCHES * len(examples))]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("embedder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--hold-out")
    options = parser.parse_args()
    examples = [e for path in sorted((Path(__file__).parent / "questions").glob("*.tsv")) for e in read(path)]
    training = [e for e in examples if e.source != options.hold_out]
    encoder = Encoder(options.embedder)
    unmarked = encoder.encode(read_unmarked(Path(__file__).parent.parent / "reranker/questions.jsonl"))
    encoded = encoder.encode(augmented(training, encoder)) + unmarked
    network = Ensemble(fit(encoded, seed) for seed in range(NETWORKS))
    if options.hold_out:
        score(network, encoder.encode([e for e in examples if e.source == options.hold_out]))
    else:
        network.save(options.out / "weights.bin")
        lists = "".join(f"\n[{name}]\n{textwrap.fill(' '.join(words), 130)}\n" for name, words in word_lists(training).items())
        (options.out / "words.txt").write_text("# Generated by tools/train/tagger.\n" + lists)
        record(network, encoder, options.out / "testdata/reference.jsonl")


if __name__ == "__main__":
    main()
