# What a question can be about, and where labels deal with it.
#   words:    as a line of synonyms.txt
#   sections: how likely each kind of section is to hold the answer; at 1, being there counts as naming the topic
#   shape:    what a sentence that answers looks like (matched in lower case)
#   overview: the section that answers when nothing else is asked
#   loose:    the words are a turn of phrase, which the answer need not repeat
#   binds:    it is a condition too: the usual dose, though in a likely section, is no answer about this population
- words: >-
    dosage, dose, dosing, regimen < how many mg, how many milligrams, how many tablets, how many pills,
    how many capsules, how many puffs, how many drops, how many sprays, posology, sig, dosing schedule ~ mg, mcg
  sections: {dosage: 1, populations: 0.3}
  shape: &amount '\d ?(mg|mcg|μg|µg|g|grams?|ml|units?|iu|ng|ppm|meq|micrograms?|milligrams?)\b|\b(\d|one|two|three|four) (\w+ )?(tablet|capsule|caplet|softgel|drop|spray|inhalation|puff|teaspoon|tablespoon|tsp|patch|lozenge)|(dose|dosage|dosing) (adjustment|reduction|modification)|adjustment (of|in)|ask a doctor|not recommended'
  overview: dosage
- words: >-
    amount < how much, how many
  sections: {dosage: 0.5}
  shape: '\d'
  overview: dosage
  loose: true
- words: >-
    maximum, max, exceed, not more than < highest, upper limit, ceiling, top dose, most you can take, most i can take, at most,
    largest, daily limit ~ limit, more than
  sections: {dosage: 0.9}
  shape: 'maxim|exceed|(not|no) (\w+ ){0,2}more than|up to|highest|limit'
- words: >-
    starting, initial, initiate, start, begin < first dose, beginning, initiation
  sections: {dosage: 0.6}
- words: >-
    frequency, daily, every, interval < how often, how frequently, how many times, times a day, times per day, how far apart, hours apart
  sections: {dosage: 0.9}
  shape: 'once|twice|times|every|daily|weekly|monthly|per day|a day|q\d'
  loose: true
- words: >-
    duration < how long, how many days, how many weeks, how many hours, how many months, how many minutes, how soon, how quickly, how fast,
    length of time, length of treatment, how far in advance
  shape: &time '(\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|twelve|several|few|an))\)?[ -]?(\w+ )?(second|minute|min|hour|hr|h|day|week|month|year)s?\b'
  loose: true
- words: >-
    onset < kick in, start working, start to work, take to work, begin to work, take effect, to take effect, see results, become effective,
    until it works, before it works, for it to work, takes to work ~ within, effect, improvement, results, peak, produces
  sections: {pharmacology: 0.7, indications: 0.7, dosage: 0.5}
  shape: *time
- words: >-
    half life, t1 2, halflife, half lives < stay in your system, stay in the system, stay in my system, stay in the body, stay in your body,
    stay in my body, out of your system, out of my system, leave the body, leave your body, leave your system, leave my system, t half, thalf
  sections: {pharmacology: 0.8, pharmacokinetics: 0.8}
  shape: *time
- words: >-
    incidence, percent, percentage, rate, proportion < how common, how likely, what fraction, what share, how many patients, how many people,
    odds, chance, chances, likelihood, how frequent, pct
  sections: {adverse: 0.8, studies: 0.5, warnings: 0.3}
  shape: '\d ?%|percent|\| *<? ?\d'
  loose: true
- words: >-
    indicated, indication < used for, use for, used to treat, good for, prescribed for, approved for, approved to treat, approved, fda approved,
    what does it treat, uses, taken for, given for, help with, purpose, licensed for, why is prescribed, why take, what conditions
    ~ be used for, for the treatment of
  sections: {indications: 1, purpose: 1, pediatric: 0.3}
  shape: 'indicat|used (to|for)|relie|treat|prevent|established|approved'
  overview: indications
- words: >-
    contraindicated, contraindication, do not use, do not take, should not be used, must not < who should not take, who should not use,
    who shouldn t take, who shouldn t use, who cannot take, who can t take, who should avoid, should not take, shouldn t take, not be given, ruled out
    ~ not recommended, avoid
  sections: {contraindications: 1, do_not_use: 1, boxed: 0.5, warnings: 0.3}
  shape: 'contraindicat|do not|should not|must not|avoid|not recommended'
  overview: contraindications
- words: >-
    adverse reaction, adverse event, adverse effect, side effect, adverse experience < ae, aes, adr, toxicity profile, bad effects, unwanted effects, sideeffect
  sections: {adverse: 1, when_using: 1, stop_use: 0.8, warnings: 0.5, leaflet: 0.3}
  overview: adverse
- words: >-
    cause < make you, make me, give you, give me, lead to, linked to, associated with, result in, risk of ~ reported, occur, risk
  sections: {adverse: 0.7, warnings: 0.7, precautions: 0.6, boxed: 0.6, when_using: 0.7}
  loose: true
- words: >-
    most common, most frequent, commonly, common < commonest, usual side, main side, typical side
  sections: {adverse: 0.8}
  shape: 'common|frequent'
- words: >-
    warning, precaution < warn, caution, danger, dangerous, safety concern, hazard, watch out for, risks
  sections: {warnings: 1, precautions: 1, boxed: 1}
  overview: warnings
  loose: true
- words: >-
    boxed warning < black box warning, black box, box warning, blackbox warning, blackbox, bbw, boxed, black boxed warning
  sections: {boxed: 1}
  overview: boxed
- words: >-
    interaction, interact, concomitant, coadministration, co administration, coadministered, co administered, concurrent < take with, taken with,
    together with, together, given with, used with, combine, combined with, mix with, along with, at the same time, ddi, interfere with, alongside
  sections: {interactions: 1, ask_pharmacist: 1, contraindications: 0.5, warnings: 0.4, precautions: 0.4, pharmacokinetics: 0.3}
  overview: interactions
  loose: true
- words: >-
    pregnancy, pregnant < expecting, while expecting, unborn baby, unborn child, trying to conceive, gestation, prenatal ~ fetal, fetus, teratogenic, embryo, trimester
  sections: {pregnancy: 1, boxed: 0.5, contraindications: 0.5, warnings: 0.4}
  binds: true
  overview: pregnancy
- words: >-
    breastfeeding, lactation, nursing, breast feeding, breastfed, breast fed, human milk, breast milk, lactating < breastfeed, breast feed, breastmilk
  sections: {lactation: 1}
  binds: true
  overview: lactation
- words: >-
    pediatric, children, child < kid, kids, paediatric, peds, pedi, toddler, youngster, minors, childhood ~ adolescent, infant, years of age
  sections: {pediatric: 1, dosage: 0.5, indications: 0.4}
  overview: pediatric
- words: >-
    geriatric, elderly, older patients, older adults < seniors, senior, old people, older people, old age, aged ~ 65 years
  sections: {geriatric: 1, dosage: 0.5}
  binds: true
  overview: geriatric
- words: >-
    renal impairment, renal insufficiency, impaired renal, renal dysfunction, kidney disease, renal disease, kidney problems, renally impaired
    < ckd, bad kidneys, poor kidney function, kidney impairment, renal dosing, renally, chronic kidney disease, weak kidneys, reduced kidney function
    ~ creatinine clearance, renal function, egfr, renal failure, crcl, clcr
  sections: {renal: 1, dosage: 0.6, populations: 0.5}
  binds: true
- words: >-
    hepatic impairment, hepatic insufficiency, impaired hepatic, hepatic dysfunction, liver disease, hepatic disease, liver problems, liver impairment
    < bad liver, poor liver function, impaired liver ~ cirrhosis, child pugh, hepatic function, liver function, hepatic failure
  sections: {hepatic: 1, dosage: 0.6, populations: 0.5, contraindications: 0.4}
  binds: true
- words: >-
    overdose, overdosage < od, too much, too many, poisoning, overdosing, toxic dose
  sections: {overdosage: 1}
  overview: overdosage
- words: >-
    antidote, reversal, reverse < reversal agent, counteract ~ antagonist
  sections: {overdosage: 0.8, warnings: 0.4}
- words: >-
    dependence, addiction, abuse, habit forming < addictive, addicted, hooked, get high, misuse
  sections: {abuse: 1, boxed: 0.5, warnings: 0.5}
  overview: abuse
- words: >-
    controlled substance < dea schedule, narcotic, scheduled drug, controlled drug, what schedule, which schedule ~ schedule
  sections: {abuse: 0.9}
  shape: 'schedule [ivx]+|controlled substance|\bc-?[iv]+\b'
- words: >-
    mechanism of action, mechanism, mode of action < moa, how does work, how does it work, how it works, how do work
  sections: {mechanism: 1, pharmacology: 0.7, description: 0.3}
  shape: 'inhibit|bind|block|agonist|mechanism|acts?\b|action|stimulat|activat|modulat|(de|in)creas'
  overview: mechanism
- words: >-
    class < drug class, kind of drug, type of drug, kind of medicine, type of medicine, kind of medication, type of medication, classification, family of drugs
  sections: {indications: 0.8, description: 0.8, purpose: 1, mechanism: 0.5}
  shape: '\b(is|are) an? |class|member'
  loose: true
- words: >-
    store, storage < kept, keep it, storing, stored, where to keep
  sections: {storage: 1, supplied: 0.8, dosage: 0.3}
  shape: 'stor(e|age|ed)\b|°|refrigerat|temperature|freez|protect from'
  overview: storage
- words: >-
    temperature < temp, degrees, how cold, how hot, how warm ~ c, f
  sections: {storage: 0.7, supplied: 0.6}
  shape: '°|º|degrees|temperature'
- words: >-
    strength, available, supplied < come in, comes in, dosage forms, sizes, formulations, what forms, available doses, presentations
  sections: {forms: 1, supplied: 1, active: 0.8, description: 0.6}
  shape: *amount
  overview: forms
- words: >-
    appearance < look like, looks like, color, colour, shape, imprint, marking, markings, identify ~ debossed, imprinted, engraved, round, oval, white
  sections: {forms: 1, supplied: 1, description: 0.4}
  shape: 'deboss|imprint|engrav|round|oval|shaped|white|yellow|pink|blue|colou?r|clear'
- words: >-
    inactive ingredient, excipient < fillers, filler, other ingredients, additives, inert ingredients, inactives ~ also contains
  sections: {inactive: 1, description: 0.8}
  shape: 'inactive|excipient|contain|stearate|cellulose|water'
  overview: inactive
- words: >-
    active ingredient < active substance, active component, main ingredient, generic name
  sections: {active: 1, description: 1}
  shape: 'contain|active|\d ?(mg|%)'
  overview: active
- words: >-
    contain, ingredient < made of, made from, composition, what is in, what s in, composed of, have in it, is there any
  sections: {description: 0.9, active: 0.9, inactive: 0.9, supplied: 0.3}
  loose: true
- words: >-
    manufactured, manufacturer, distributed, marketed < who makes, maker, made by, who produces, what company, which company, who sells
  sections: {panel: 0.5, counseling: 0.3, leaflet: 0.3}
  shape: '(manufactured|distributed|marketed|packaged|made) (by|for|in)'
- words: >-
    administer, administration < how to take, how to use, how do i take, how do you take, how should i take, how do i use, how do you use, how to give,
    how to apply, how is it given, how is given, how is taken, how should be taken, how should be given, route, directions, instructions ~ take, apply, inject, orally
  sections: {dosage: 1, instructions: 0.6}
  overview: dosage
  loose: true
- words: >-
    time of day < when to take, when should i take, when do i take, best time, what time, morning or night, morning or evening ~ morning, evening, bedtime, breakfast, meal
  sections: {dosage: 0.9}
  shape: 'morning|evening|bedtime|night|meal|breakfast|time of (the )?day|same time'
- words: >-
    food, meal < eat, eating, empty stomach, full stomach, breakfast, dinner, lunch, supper, snack ~ fasting, fed, empty stomach, breakfast
  sections: {dosage: 0.8, pharmacokinetics: 0.5, counseling: 0.5}
- words: >-
    missed dose, miss, forget < forgot, skip, skipped, forgotten, late dose ~ not taken
  sections: {dosage: 0.8, counseling: 0.6, leaflet: 0.6}
- words: >-
    adjustment, adjust, modification, dose reduction, reduce dose, reduce dosage < dose change, lower dose, cut the dose ~ reduce, decrease, lower
  sections: {dosage: 0.9, populations: 0.7}
  loose: true
- words: >-
    monitor, monitoring < check, checked, checking, follow up, keep an eye on, blood work, bloodwork, labs, lab tests, blood tests, workup
    ~ test, assess, measure, obtain, evaluate, determine
  sections: {warnings: 0.8, precautions: 0.8, dosage: 0.7, boxed: 0.5}
  shape: 'monitor|test|assess|measur|obtain|evaluat|check|perform|determin'
  loose: true
- words: >-
    bioavailability, bioavailable ~ absorbed, absorption
  sections: &kinetics {pharmacology: 0.8, pharmacokinetics: 0.8}
  shape: '\d ?%|percent|complete'
- words: >-
    protein binding, protein bound, bound to plasma, bound to serum, bound to albumin, binds to plasma ~ bound
  sections: *kinetics
  shape: '%|percent|bound'
- words: >-
    metabolism, metabolized, metabolised, biotransformation < broken down, break down, breaks down ~ metabolite, substrate
  sections: *kinetics
- words: >-
    excretion, excreted, eliminated, elimination < get rid of, cleared ~ recovered
  sections: *kinetics
- words: >-
    tmax, time to peak, peak plasma, peak concentration, maximum plasma concentration, peak serum, peak level, maximum concentration, cmax < peak
  sections: *kinetics
- words: >-
    volume of distribution, vd, vss, distribution volume
  sections: *kinetics
  shape: '\d'
- words: >-
    pharmacokinetics < pk, kinetics
  sections: {pharmacokinetics: 1, pharmacology: 0.8}
  overview: pharmacokinetics
- words: >-
    molecular weight, molecular mass, mw, m w, mol wt < molar mass ~ kilodaltons, daltons
  sections: {description: 0.9}
  shape: '\d'
- words: >-
    carcinogenic, carcinogenicity, carcinogenesis < cause cancer, carcinogen ~ tumor, malignancy, cancer
  sections: {toxicology: 0.8, warnings: 0.6}
- words: >-
    efficacy, effective, effectiveness < how well, work better, success rate, outcome, outcomes ~ response, endpoint
  sections: {studies: 0.9}
  loose: true
- words: >-
    trial, study, studied < clinical trial, pivotal, research, rct
  sections: {studies: 0.7, adverse: 0.5}
  loose: true
- words: >-
    age, years old, years of age < how old, how young, minimum age, youngest, age limit, year old, yo, y o, what age ~ years, months
  sections: {indications: 0.6, pediatric: 0.8, dosage: 0.7}
  shape: '\d+ (years?|months?|weeks?|days?)|age'
  loose: true
