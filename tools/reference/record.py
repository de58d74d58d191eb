"""Record what sentence-transformers and Hugging Face's tokenizer give for invented text.

The tests of internal/semantic/model compare against the result. Besides the default models, it covers three tiny
checkpoints with random weights, which stand for the formats and settings that the defaults do not use.

    python tools/reference/record.py internal/semantic/model/testdata
"""

import json
import string
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import BertConfig, BertForSequenceClassification, BertModel

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

LONG = " ".join(f"On day {n}, give {n * 5} mg of zorvatinib with food." for n in range(1, 70))
TEXTS = [
    "Zorvatinib is contraindicated in patients with a history of angioedema.",
    "Stop Quellamab if platelets fall below 50 × 10⁹/L or ALT is ≥3× ULN (see §5.2†).",
    "| Weight | Dose |\n| --- | --- |\n| <40 kg | 2.5 µg/kg, twice daily |",
    "Ménière’s disease, SJÖGREN syndrome and Guillain–Barré were not studied; store at 2°C to 8°C.",
    "",
    LONG,
]
PAIRS = [
    ("Who must not take zorvatinib?", TEXTS[0]),
    ("Who must not take zorvatinib?", TEXTS[1]),
    ("What is the dose for a small child?", TEXTS[2]),
    ("What is the dose on day 3?", LONG),
    (LONG, TEXTS[0]),
    (LONG, "Then stop. " + LONG),
]
ODD = [
    "soft\u00adhyphen zero\u200bwidth nul\x00byte bell\x07 lost\ufffdsign private\ue000use",
    "no-break\u00a0space thin\u2009space line\u2028end tab\there\r\nvertical\x0btab next\x85line",
    "İstanbul ΟΔΟΣ Straße ǅ ﬁbrosis Ⅳ ½ ㎎ Å e\u0301 ≠ ≮",
    "每日两次 服用 한국어 ひらがな ガ русский العربية हिन्दी",
    "$5+3=8 a^b `c` ~d| e_f ##ing 💊 ®™ • α-β",
    "x" * 100 + " " + "y" * 101,
]


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value) + "\n")


def tiny(folder: Path, kind: Any, dtype: torch.dtype, **settings: Any) -> Any:
    """Write the settings of a random, cased BERT whose tokens are single characters, and return it."""
    letters = string.ascii_letters + string.digits + "éö"
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,?", *letters, *("##" + c for c in letters)]
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=8,
        intermediate_size=24,
        num_attention_heads=2,
        num_hidden_layers=2,
        max_position_embeddings=96,
        **settings,
    )
    model = kind(config)
    for name, parameter in model.named_parameters():
        torch.nn.init.normal_(parameter, 1 if name.endswith("LayerNorm.weight") else 0, 0.4)
    model.to(dtype).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    write_json(folder / "tokenizer_config.json", {"do_lower_case": False, "model_max_length": 96})
    return model


def make_tiny(root: Path) -> None:
    torch.manual_seed(1)
    first = root / "tiny/first-token"
    tiny(first, BertModel, torch.float16, hidden_act="gelu_new")
    modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
    write_json(
        first / "modules.json",
        [
            {"idx": i, "name": str(i), "path": path, "type": "sentence_transformers.models." + kind}
            for i, (path, kind) in enumerate(modules)
        ],
    )
    write_json(first / "sentence_bert_config.json", {"max_seq_length": 64, "do_lower_case": False})
    write_json(
        first / "1_Pooling/config.json",
        {"word_embedding_dimension": 8, "pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
    )

    tiny(root / "tiny/plain", BertModel, torch.bfloat16)

    pickled = root / "tiny/pickled"
    state = tiny(pickled, BertForSequenceClassification, torch.float32, num_labels=1).state_dict()
    (pickled / "model.safetensors").unlink()
    # As in checkpoints that came from TensorFlow, the matrices are transposed views.
    for name, value in state.items():
        state[name] = value.t().contiguous().t()
    torch.save(state, pickled / "pytorch_model.bin")


def rounded(values: Any) -> list[float]:
    return [round(float(value), 6) for value in values]


def embed(name: str) -> dict[str, object]:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": torch.float32})
    return {
        "vectors": [rounded(vector) for vector in model.encode(TEXTS, normalize_embeddings=True)],
        "tokens": model.tokenizer(TEXTS + ODD, add_special_tokens=False)["input_ids"],
    }


def score(name: str) -> list[float]:
    return rounded(CrossEncoder(name, device="cpu").predict(PAIRS, activation_fn=torch.nn.Identity()))


def main(root: Path) -> None:
    make_tiny(root)
    write_json(
        root / "reference.json",
        {
            "made_by": "tools/reference/record.py",
            "versions": {name: version(name) for name in ("sentence-transformers", "transformers", "torch")},
            "texts": TEXTS,
            "odd": ODD,
            "pairs": PAIRS,
            "embedders": {
                EMBEDDER: embed(EMBEDDER),
                **{name: embed(str(root / name)) for name in ("tiny/first-token", "tiny/plain")},
            },
            "rerankers": {RERANKER: score(RERANKER), "tiny/pickled": score(str(root / "tiny/pickled"))},
        },
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
