"""Rebuild words.tsv.gz. NOTICE.md names the source.

usage: python3 generate.py /usr/share/dict/scowl

A line is a word, a tab, and c (common), r (rare) or o (obscure, a variant or a proper name). A b follows if the
spelling is only British. Stored catalogue keys depend on which words are c or r.
"""

import gzip
import re
import sys
from pathlib import Path

WORDS = ("english-words", "american-words", "british-words")
STANDARD = (*WORDS, "english-upper", "english-abbreviations")
OTHERS = ("english-proper-names", "american-proper-names", "variant_1-words", "variant_2-words", "british_variant_1-words")


def read(kinds: tuple[str, ...], highest_level: int) -> set[str]:
    files = [file for kind in kinds for file in Path(sys.argv[1]).glob(f"{kind}.*") if int(file.suffix[1:]) <= highest_level]
    return {word for file in files for word in file.read_text(errors="replace").lower().split() if re.fullmatch("[a-z]+", word)}


if __name__ == "__main__":
    levels = dict.fromkeys(read(STANDARD + OTHERS, 95), "o")
    levels |= dict.fromkeys(read(STANDARD, 80), "r") | dict.fromkeys(read(WORDS, 50), "c")
    for word in read(("british-words",), 95) - read(("english-words", "american-words"), 80):
        levels[word] += "b"
    text = "".join(f"{word}\t{level}\n" for word, level in sorted(levels.items()))
    Path(__file__).with_name("words.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
