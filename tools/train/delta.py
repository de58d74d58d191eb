"""Write what training added to a model's weights, as internal/semantic/model/bert reads it."""

import gzip
from pathlib import Path

import torch
from safetensors.torch import save
from torch import nn

# A matrix of the delta has the levels -TOP to TOP.
TOP = 7


@torch.no_grad()
def write_delta(model: nn.Module, base: nn.Module, path: Path) -> None:
    """Also sets the model to what the file gives, which is a little coarser."""
    tensors = {}
    for (name, trained), original in zip(model.named_parameters(), base.parameters(), strict=True):
        if not trained.requires_grad:
            continue
        tensors[name] = difference = trained - original
        if difference.dim() == 2 and len(difference) > 1:
            scale = difference.abs().amax(1).clamp(min=1e-12) / TOP
            tensors[name], tensors[name + ".scale"] = (difference / scale[:, None]).round().to(torch.int8), scale
            trained.copy_(original + tensors[name] * scale[:, None])
    path.write_bytes(gzip.compress(save(tensors), mtime=0))
