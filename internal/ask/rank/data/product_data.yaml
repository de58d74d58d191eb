# How questions ask for a label's coded product data.
#   asked:   what they call the field
#   lines:   the lines of the product data that hold it
#   each:    every product is quoted; otherwise products that agree are quoted once
#   strict:  everyday words make it another question ("which strength is recommended")
#   not:     so do these words
#   wording: where the label's own text gives it too: whole sections, or else the sentences of sections that match
#   caveat:  a note that goes with it
#   final:   if neither the data nor any sentence has it, no search is made
fields:
  - key: application
    name: application number
    asked: >-
      application number, application no, appl no, application id, which application, what application, fda application, drug application, biologics license, biologic license,
      license number, approval number, nda, anda, bla, nada, anada, marketing category, monograph number, authorized generic
    lines: [Marketing category]
    not: when, why, who, date, year
  - key: ndc
    name: NDC
    asked: >-
      ndc, national drug code, drug code, package code, packaging code, product code, item code, package size, pack size, bottle size,
      package configuration
    lines: [Package]
    each: true
    not: when, why, who
  - key: schedule
    name: DEA schedule
    asked: >-
      dea, controlled substance, controlled drug, controlled medication, controlled medicine, controlled med, control substance,
      scheduled drug, scheduled substance, scheduled medication, is scheduled, is it scheduled, is controlled, is it controlled,
      what schedule, which schedule, csa schedule, control schedule, controlled status, schedule ii, schedule iii, schedule iv, schedule v,
      schedule 2, schedule 3, schedule 4, schedule 5, cii, ciii, civ, c ii, c iii, c iv, c2
    lines: [Schedule]
    strict: true
    not: why, who, when, how, take, taken, use, used, with
    wording: {in: [abuse], matching: 'schedule:? [ivx]+\b|controlled substance|(scheduled|controlled) drug|\bc-?i[iv]+\b'}
    final: true
  - key: inactive
    name: inactive ingredients
    asked: >-
      inactive ingredient, inactive, excipient, filler, inert ingredient, other ingredient, non active ingredient, nonactive ingredient,
      non medicinal ingredient, nonmedicinal ingredient, additive
    lines: [Inactive ingredient]
    not: why, who, when, how, metabolite, effect, active
    wording: {whole: inactive, in: [description], matching: 'inactive|excipient'}
    caveat: Some labelers code only part of the ingredients, so the label's text may list more.
  - key: ingredients
    name: ingredients
    asked: ingredients, ingredient list, active and inactive ingredient
    lines: [Active ingredient, Inactive ingredient]
    each: true
    strict: true
    not: why, who, when, how, active
    wording: {whole: inactive, in: [description], matching: 'inactive|excipient'}
    caveat: Some labelers code only part of the ingredients, so the label's text may list more.
  - key: strengths
    name: strengths
    asked: strength, come in, available in, available dose, doses available, doses are available, tablet size, concentrations available
    lines: [Active ingredient]
    each: true
    strict: true
    not: why, who, when, take, taken, use, used, should, patient, bottle, package, pack, color, flavor
    wording: {whole: forms}

# Whether a substance is in the product.
contains:
  asked: contain, ingredient, excipient, filler, free, in it, in them, made with
  # These ask it only of the substances listed below: "does it have a boxed warning" does not.
  hinted: is there, are there, does have, do have, does it have, any, is in
  not: containing, take, taken, taking, use, used, using, with, can, should, how, why, who, when, patient, while, on, during, after, before

# Words that may stand beside any field without changing the question.
beside: >-
  number, no, code, id, digit, eleven, ten, 11 digit, 10 digit, drug, new, abbreviated, application, approved, approval, under, filed, marketed, sold,
  supplied, available, offered, made, come, exist, different, various, every, many, dose, dosage, form, formulation, size, count, ct, bottle, vial,
  carton, box, pack, package, packaging, pill, tab, cap, mg, milligram, schedule, class, classification, classified, considered, federally, federal,
  status, assigned, associated, contain, present, inside, ingredient, substance, one, bill, billing, order, ordering, allergic, allergy

# Substances that a list of ingredients would name, so that the list answers even where it lacks them.
# Each line is "names in a list < other words for it". What a list cannot show, such as gluten or latex, does not belong here.
# The first line to claim a word keeps it.
substances:
  - lactose < milk sugar
  - gelatin < gelatine
  - sucrose
  - dextrose, glucose
  - fructose
  - sucrose, dextrose, glucose, fructose, lactose, sugar, syrup
  - aspartame
  - saccharin
  - sucralose
  - sorbitol
  - mannitol
  - xylitol
  - corn, zea mays < corn starch, cornstarch
  - starch
  - polyethylene glycol, peg, macrogol
  - propylene glycol
  - polysorbate
  - povidone
  - benzyl alcohol
  - polyvinyl alcohol
  - alcohol, ethanol
  - benzalkonium
  - methylparaben, propylparaben, butylparaben, ethylparaben < paraben
  - metabisulfite, bisulfite, sulfite < sulphite
  - thimerosal < thiomersal
  - albumin
  - talc
  - titanium dioxide
  - magnesium stearate
  - lauryl sulfate < sls
  - yellow no 5, yellow 5, tartrazine
  - yellow no 6, yellow 6 < sunset yellow
  - red no 40, red 40 < allura red
  - red, carmine < red dye
  - d c, fd c, lake, ferric oxide, ferrosoferric oxide, iron oxide, carmine, dye < colorant, coloring, artificial color
