# How questions and titles name the kinds of section in package loinc. A section is of a kind by its own or an
# ancestor's LOINC code, or by a title that matches (in lower case, without its number).
#   asked:   what a request for the whole section calls it
#   instead: the kinds that hold the same matter in a label of another format
- key: boxed
  name: Boxed Warning
  title: '^(black )?box(ed)? warnings?\b'
  asked: boxed warning, black box warning, black box, box warning, blackbox warning, blackbox, black boxed warning, bbw, boxed
- key: indications
  name: Indications and Usage
  title: '^(indications?( (and|&) usage| for use)?|uses?)$'
  asked: indications and usage, indications, approved indications, approved uses, uses section
  instead: [purpose]
- key: dosage
  name: Dosage and Administration
  title: '^(dosage (and|&) administration|directions( for use)?)$'
  asked: dosage and administration, dosing and administration, dosage section, dosing section, directions
- key: forms
  name: Dosage Forms and Strengths
  title: '^dosage forms? (and|&) strengths?$'
  asked: dosage forms and strengths, dosage forms
  instead: [supplied, active]
- key: contraindications
  name: Contraindications
  title: '^contra-?indications?$'
  asked: contraindications, contra indications
  instead: [do_not_use]
- key: warnings
  name: Warnings and Precautions
  title: '^warnings?( (and|&) precautions)?$'
  asked: warnings
  instead: [precautions]
- key: precautions
  name: Precautions
  title: '^(general )?precautions$'
  asked: precautions
  instead: [warnings]
- key: adverse
  name: Adverse Reactions
  title: '^(adverse (reactions|events|effects)|side effects)$'
  asked: adverse reactions, adverse effects, adverse events, side effects, sideeffects, adrs
  instead: [when_using, stop_use]
- key: postmarketing
  name: Postmarketing Experience
  title: 'post-? ?(marketing|approval|introduction)'
  asked: postmarketing experience, post marketing experience
- key: interactions
  name: Drug Interactions
  title: '^(drug(-drug)? )?interactions?$'
  asked: drug interactions, drug drug interactions, interactions
  instead: [ask_pharmacist]
- key: populations
  name: Use in Specific Populations
  title: '^use in specific populations$'
  asked: use in specific populations, specific populations, special populations
  instead: [pregnancy, lactation, pediatric, geriatric]
- key: pregnancy
  name: Pregnancy
  title: '^((use|usage) in )?pregnancy|^if pregnant|fetal (toxicity|risk)'
  asked: pregnancy section, pregnancy subsection
- key: lactation
  name: Lactation
  title: '^(lactation|nursing mothers)|breast-? ?feeding'
  asked: lactation section, nursing mothers section, lactation subsection
- key: reproductive
  name: Females and Males of Reproductive Potential
  title: 'reproductive potential'
  asked: females and males of reproductive potential
- key: pediatric
  name: Pediatric Use
  title: '^(pediatric use|(use|usage) in children)'
  asked: pediatric use
- key: geriatric
  name: Geriatric Use
  title: '^(geriatric use|use in (the )?elderly)'
  asked: geriatric use
- key: renal
  name: Renal Impairment
  title: 'renal (impairment|insufficiency)|impaired renal'
  asked: renal impairment section
- key: hepatic
  name: Hepatic Impairment
  title: 'hepatic (impairment|insufficiency)|impaired hepatic'
  asked: hepatic impairment section
- key: abuse
  name: Drug Abuse and Dependence
  title: '^drug abuse (and|&) dependence$'
  asked: drug abuse and dependence, abuse and dependence, drug abuse section
- key: overdosage
  name: Overdosage
  title: '^overdos(e|age)'
  asked: overdosage, overdose section, overdose information
- key: description
  name: Description
  title: '^description$'
  asked: description
- key: pharmacology
  name: Clinical Pharmacology
  title: '^(clinical pharmacology|actions?)$'
  asked: clinical pharmacology, pharmacology
- key: mechanism
  name: Mechanism of Action
  title: '^(mechanism|mode) of action'
  asked: mechanism of action section
  instead: [pharmacology]
- key: pharmacodynamics
  name: Pharmacodynamics
  title: '^pharmacodynamics'
  asked: pharmacodynamics
  instead: [pharmacology]
- key: pharmacokinetics
  name: Pharmacokinetics
  title: '^pharmacokinetics'
  asked: pharmacokinetics
  instead: [pharmacology]
- key: microbiology
  name: Microbiology
  title: '^microbiology$'
  asked: microbiology
- key: toxicology
  name: Nonclinical Toxicology
  title: '^(nonclinical toxicology|carcinogenesis|animal (toxicology|pharmacology))'
  asked: nonclinical toxicology
- key: studies
  name: Clinical Studies
  title: '^clinical (studies|trials)$'
  asked: clinical studies
- key: references
  name: References
  title: '^references$'
  asked: references
- key: supplied
  name: How Supplied
  title: '^how supplied'
  asked: how supplied, how supplied storage and handling
- key: storage
  name: Storage and Handling
  title: '^(storage|other information$)'
  asked: storage and handling, storage section
  instead: [supplied]
- key: counseling
  name: Patient Counseling Information
  title: '^(patient counseling information|information for patients)'
  asked: patient counseling information, patient counseling, counseling points, information for patients
- key: leaflet
  name: Medication Guide
  title: '^(medication guide|patient (package insert|information))'
  asked: medication guide, med guide, medguide, patient package insert
- key: instructions
  name: Instructions for Use
  title: '^instructions for use'
  asked: instructions for use
  instead: [dosage]
- key: changes
  name: Recent Major Changes
  title: '^recent major changes$'
  asked: recent major changes
- key: active
  name: Active Ingredient
  title: '^active ingredients?\b'
- key: inactive
  name: Inactive Ingredients
  title: '^inactive ingredients?$'
- key: purpose
  name: Purpose
  title: '^purposes?$'
- key: do_not_use
  name: Do Not Use
  title: '^do not use$'
  asked: do not use section
  instead: [contraindications]
- key: ask_doctor
  name: Ask a Doctor
  title: '^ask a doctor before use'
- key: ask_pharmacist
  name: Ask a Doctor or Pharmacist
  title: '^ask a doctor or pharmacist'
- key: when_using
  name: When Using This Product
  title: '^when using this product'
- key: stop_use
  name: Stop Use
  title: '^stop use'
- key: panel
  name: Package Label
  title: 'principal display panel'
  asked: principal display panel
