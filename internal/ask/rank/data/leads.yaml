# Which sections a refusal points to. Kinds of section are those of sections.yaml.

# Added to a passage's score, so that what a label warns of or directs comes before what it only reports. The first that fits counts.
authority:
  - {kinds: [boxed, contraindications, do_not_use], bonus: 3}
  - {kinds: [pharmacology, description], bonus: -8}
  - {kinds: [warnings, dosage, interactions], bonus: 2}
  - {kinds: [adverse], bonus: -3}
# These hold no guidance.
never: [panel, references, changes, studies, toxicology]
# Topics that a label is full of. They lead to their own section, not to each passage that has their words.
broad: [dosage, indications, adverse, contraindications]
# What a person may think of doing, by the first word of its line in synonyms.txt or topics.yaml.
# Alone, it leads only to a section with that title: "stop" is in every warning.
actions: [discontinue, withhold, starting, switch, taper]
