"""Rebuild words.tsv.gz and drugs.tsv.gz. NOTICE.md names the sources.

usage: python3 generate.py /usr/share/dict/scowl drug_ner_dictionary.pkl.bz2
"""

import bz2
import gzip
import pickle
import re
import sys
from pathlib import Path
from typing import NoReturn

COMMON_LEVELS = (10, 20, 35, 40, 50)
RARE_LEVELS = (55, 60, 70, 80)


class DataOnly(pickle.Unpickler):
    """Reads plain containers, and refuses a pickle that would run code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def read_words(folder: Path) -> dict[str, str]:
    words: dict[str, str] = {}
    for level in COMMON_LEVELS + RARE_LEVELS:
        for kind in ("english-words", "american-words", "british-words", "english-upper", "english-abbreviations"):
            path = folder / f"{kind}.{level}"
            common = level in COMMON_LEVELS and kind.endswith("words")
            for word in path.read_text(errors="replace").lower().split() if path.exists() else []:
                if re.fullmatch("[a-z]+", word) and words.get(word) != "common":
                    words[word] = "common" if common else "rare"
    return words


def plain(name: str) -> str:
    return " ".join(re.findall("[a-z0-9]+", name.lower()))


def read_drugs(path: Path, words: dict[str, str]) -> dict[str, str]:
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
        if not is_generic and (" " in name or (words.get(name) == "common" and not in_use)):
            continue
        generic = name if is_generic else " / ".join(sorted(map(plain, generics)))
        drugs[name] = f"{'' if is_generic else generic}\t{'used' if in_use else ''}"
    return drugs


def write(name: str, rows: dict[str, str]) -> None:
    text = "".join(f"{key}\t{value}\n" for key, value in sorted(rows.items()))
    Path(__file__).with_name(name).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    english = read_words(Path(sys.argv[1]))
    write("words.tsv.gz", {word: level[0] for word, level in english.items()})
    write("drugs.tsv.gz", read_drugs(Path(sys.argv[2]), english))
