"""The tagger's network. internal/ask/tagger/network.go computes the same, from the file that save writes."""

from dataclasses import dataclass
from pathlib import Path

import torch
from marked import KINDS, UNSCORED, Example
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

# The embedder's layers that are read, counted from 1.
LAYERS = (3, 6)
WIDTH, HIDDEN, STATE = 384 * len(LAYERS) + 2, 128, 64


@dataclass
class Encoded:
    """A question's token vectors, and what is to be learned at the first token of each word."""

    vectors: Tensor
    roles: Tensor
    joined: Tensor
    kind: int


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModel.from_pretrained(folder).eval()

    @torch.no_grad()
    def encode(self, examples: list[Example]) -> list[Encoded]:
        parts = [e.parts() for e in examples]
        order = sorted(range(len(examples)), key=lambda i: len(parts[i]))
        done: dict[int, Encoded] = {}
        for start in range(0, len(order), 32):
            batch = order[start : start + 32]
            texts = [[p.text for p in parts[i]] for i in batch]
            tokens = self.tokenizer(texts, is_split_into_words=True, padding=True, return_tensors="pt")
            states = self.model(**tokens, output_hidden_states=True).hidden_states
            layers = torch.cat([states[n] for n in LAYERS], -1)
            for row, i in enumerate(batch):
                owners = tokens.word_ids(row)[: int(tokens.attention_mask[row].sum())]
                case = torch.zeros(len(owners), 2)
                roles, joined = torch.full((2, len(owners)), UNSCORED)
                for at, owner in enumerate(owners):
                    if owner is not None and owner != owners[at - 1] and (part := parts[i][owner]).text[0].isalnum():
                        case[at] = torch.tensor([part.text[0].isupper(), part.text.isupper()])
                        roles[at], joined[at] = part.role, UNSCORED if part.role == UNSCORED else part.joined
                vectors = torch.cat([layers[row, : len(owners)], case], -1).half()
                done[i] = Encoded(vectors, roles, joined, examples[i].kind)
        return [done[i] for i in range(len(examples))]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, HIDDEN)
        self.forwards = nn.GRU(HIDDEN, STATE, batch_first=True)
        self.backwards = nn.GRU(HIDDEN, STATE, batch_first=True)
        self.kind = nn.Linear(4 * STATE, len(KINDS))
        self.role = nn.Linear(2 * STATE, 3)
        self.joined = nn.Linear(2 * STATE, 2)
        self.whole = nn.Linear(WIDTH, len(KINDS))
        self.dropout = nn.Dropout(0.2)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """All questions of a batch have the same length, so nothing is padded."""
        x = self.dropout(self.project(vectors).relu())
        states = torch.cat([self.forwards(x)[0], self.backwards(x.flip(1))[0].flip(1)], -1)
        pooled = torch.cat([states.amax(1), states.mean(1)], -1)
        states = self.dropout(states)
        return self.kind(self.dropout(pooled)) + self.whole(vectors.mean(1)), self.role(states), self.joined(states)


class Ensemble(nn.ModuleList):
    def forward(self, vectors: Tensor) -> list[Tensor]:
        """Returns the networks' mean probabilities of the kind, the roles and the joins, for one question."""
        outputs = zip(*(network(vectors[None].float()) for network in self), strict=True)
        return [torch.cat(logits).softmax(-1).mean(0) for logits in outputs]

    def save(self, path: Path) -> None:
        path.write_bytes(b"".join(p.detach().numpy().astype("<f4").tobytes() for p in self.parameters()))
