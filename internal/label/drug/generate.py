"""Rebuild data/names.tsv.gz. data/NOTICE.md names the source.

usage: python3 generate.py drug_ner_dictionary.pkl.bz2
"""

import bz2
import gzip
import pickle
import re
import sys
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).parent


class DataOnly(pickle.Unpickler):
    """Reads plain containers, and refuses a pickle that would run code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def plain(name: str) -> str:
    return " ".join(re.findall("[a-z0-9]+", name.lower()))


def read_drugs(path: Path, common: set[str]) -> dict[str, str]:
    with bz2.open(path) as file:
        source = DataOnly(file).load()
    drugs: dict[str, str] = {}
    for variant, generics in sorted(source["drug_variant_to_canonical"].items()):
        name = plain(variant)
        if not re.fullmatch("[a-z]{4,}( [a-z]+( [0-9][a-z])?)?", name):
            continue
        is_generic = name in map(plain, generics)
        ids = {key for g in generics for key in source["drug_canonical_to_data"].get(g, {})}
        in_use = "medline_plus_id" in ids
        if not in_use and "drugbank_id" not in ids:
            continue  # a MeSH heading alone is as likely a protein or a group as a drug
        # Obscure trade names collide with ordinary words, and two-word synonyms are mostly chemistry.
        if not is_generic and (" " in name or (name in common and not in_use)):
            continue
        generic = name if is_generic else " / ".join(sorted(map(plain, generics)))
        drugs[name] = f"{'' if is_generic else generic}\t{'used' if in_use else ''}"
    return drugs


if __name__ == "__main__":
    words = gzip.decompress((HERE / "../../text/dictionary/words.tsv.gz").read_bytes()).decode()
    names = read_drugs(Path(sys.argv[1]), set(re.findall(r"^(\w+)\tc", words, re.MULTILINE)))
    text = "".join(f"{name}\t{value}\n" for name, value in sorted(names.items()))
    (HERE / "data/names.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
