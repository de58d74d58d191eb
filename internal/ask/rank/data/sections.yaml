# The kinds of section, across the old, Highlights and OTC formats. A section is of a kind by its own or an
# ancestor's LOINC code, or by a title that matches (in lower case, without its number).
#   asked:   what a request for the whole section calls it
#   instead: the kinds that hold the same matter in a label of another format
- key: boxed
  name: Boxed Warning
  codes: [34066-1]
  title: '^(black )?box(ed)? warnings?\b'
  asked: boxed warning, black box warning, black box, box warning, blackbox warning, blackbox, black boxed warning, bbw, boxed
- key: indications
  name: Indications and Usage
  codes: [34067-9]
  title: '^(indications?( (and|&) usage| for use)?|uses?)$'
  asked: indications and usage, indications, approved indications, approved uses, uses section
  instead: [purpose]
- key: dosage
  name: Dosage and Administration
  codes: [34068-7]
  title: '^(dosage (and|&) administration|directions( for use)?)$'
  asked: dosage and administration, dosing and administration, dosage section, dosing section, directions
- key: forms
  name: Dosage Forms and Strengths
  codes: [43678-2]
  title: '^dosage forms? (and|&) strengths?$'
  asked: dosage forms and strengths, dosage forms
  instead: [supplied, active]
- key: contraindications
  name: Contraindications
  codes: [34070-3]
  title: '^contra-?indications?$'
  asked: contraindications, contra indications
  instead: [do_not_use]
- key: warnings
  name: Warnings and Precautions
  codes: [43685-7, 34071-1, 50566-9, 50567-7, 50568-5, 50569-3, 50570-1, 53414-9]
  title: '^warnings?( (and|&) precautions)?$'
  asked: warnings
  instead: [precautions]
- key: precautions
  name: Precautions
  codes: [42232-9, 34072-9]
  title: '^(general )?precautions$'
  asked: precautions
  instead: [warnings]
- key: adverse
  name: Adverse Reactions
  codes: [34084-4, 90374-0, 90375-7]
  title: '^(adverse (reactions|events|effects)|side effects)$'
  asked: adverse reactions, adverse effects, adverse events, side effects, sideeffects, adrs
  instead: [when_using, stop_use]
- key: postmarketing
  name: Postmarketing Experience
  codes: [90375-7]
  title: 'post-? ?(marketing|approval|introduction)'
  asked: postmarketing experience, post marketing experience
- key: interactions
  name: Drug Interactions
  codes: [34073-7]
  title: '^(drug(-drug)? )?interactions?$'
  asked: drug interactions, drug drug interactions, interactions
  instead: [ask_pharmacist]
- key: populations
  name: Use in Specific Populations
  codes: [43684-0]
  title: '^use in specific populations$'
  asked: use in specific populations, specific populations, special populations
  instead: [pregnancy, lactation, pediatric, geriatric]
- key: pregnancy
  name: Pregnancy
  codes: [42228-7, 34077-8, 34078-6, 53414-9]
  title: '^((use|usage) in )?pregnancy|^if pregnant|fetal (toxicity|risk)'
  asked: pregnancy section, pregnancy subsection
- key: lactation
  name: Lactation
  codes: [77290-5, 34080-2, 53414-9]
  title: '^(lactation|nursing mothers)|breast-? ?feeding'
  asked: lactation section, nursing mothers section, lactation subsection
- key: reproductive
  name: Females and Males of Reproductive Potential
  codes: [77291-3]
  title: 'reproductive potential'
  asked: females and males of reproductive potential
- key: pediatric
  name: Pediatric Use
  codes: [34081-0]
  title: '^(pediatric use|(use|usage) in children)'
  asked: pediatric use
- key: geriatric
  name: Geriatric Use
  codes: [34082-8]
  title: '^(geriatric use|use in (the )?elderly)'
  asked: geriatric use
- key: renal
  name: Renal Impairment
  codes: [88828-9]
  title: 'renal (impairment|insufficiency)|impaired renal'
  asked: renal impairment section
- key: hepatic
  name: Hepatic Impairment
  codes: [88829-7]
  title: 'hepatic (impairment|insufficiency)|impaired hepatic'
  asked: hepatic impairment section
- key: abuse
  name: Drug Abuse and Dependence
  codes: [42227-9, 34085-1, 34086-9, 34087-7]
  title: '^drug abuse (and|&) dependence$'
  asked: drug abuse and dependence, abuse and dependence, drug abuse section
- key: overdosage
  name: Overdosage
  codes: [34088-5]
  title: '^overdos(e|age)'
  asked: overdosage, overdose section, overdose information
- key: description
  name: Description
  codes: [34089-3]
  title: '^description$'
  asked: description
- key: pharmacology
  name: Clinical Pharmacology
  codes: [34090-1]
  title: '^(clinical pharmacology|actions?)$'
  asked: clinical pharmacology, pharmacology
- key: mechanism
  name: Mechanism of Action
  codes: [43679-0]
  title: '^(mechanism|mode) of action'
  asked: mechanism of action section
  instead: [pharmacology]
- key: pharmacodynamics
  name: Pharmacodynamics
  codes: [43681-6]
  title: '^pharmacodynamics'
  asked: pharmacodynamics
  instead: [pharmacology]
- key: pharmacokinetics
  name: Pharmacokinetics
  codes: [43682-4]
  title: '^pharmacokinetics'
  asked: pharmacokinetics
  instead: [pharmacology]
- key: microbiology
  name: Microbiology
  codes: [49489-8]
  title: '^microbiology$'
  asked: microbiology
- key: toxicology
  name: Nonclinical Toxicology
  codes: [43680-8, 34083-6, 34091-9]
  title: '^(nonclinical toxicology|carcinogenesis|animal (toxicology|pharmacology))'
  asked: nonclinical toxicology
- key: studies
  name: Clinical Studies
  codes: [34092-7]
  title: '^clinical (studies|trials)$'
  asked: clinical studies
- key: references
  name: References
  codes: [34093-5]
  title: '^references$'
  asked: references
- key: supplied
  name: How Supplied
  codes: [34069-5]
  title: '^how supplied'
  asked: how supplied, how supplied storage and handling
- key: storage
  name: Storage and Handling
  codes: [44425-7]
  title: '^(storage|other information$)'
  asked: storage and handling, storage section
  instead: [supplied]
- key: counseling
  name: Patient Counseling Information
  codes: [34076-0, 88436-1]
  title: '^(patient counseling information|information for patients)'
  asked: patient counseling information, patient counseling, counseling points, information for patients
- key: leaflet
  name: Medication Guide
  codes: [42231-1, 42230-3, 68498-5, 38056-8]
  title: '^(medication guide|patient (package insert|information))'
  asked: medication guide, med guide, medguide, patient package insert
- key: instructions
  name: Instructions for Use
  codes: [59845-8]
  title: '^instructions for use'
  asked: instructions for use
  instead: [dosage]
- key: changes
  name: Recent Major Changes
  codes: [43683-2]
  title: '^recent major changes$'
  asked: recent major changes
- key: active
  name: Active Ingredient
  codes: [55106-9]
  title: '^active ingredients?\b'
- key: inactive
  name: Inactive Ingredients
  codes: [51727-6]
  title: '^inactive ingredients?$'
- key: purpose
  name: Purpose
  codes: [55105-1]
  title: '^purposes?$'
- key: do_not_use
  name: Do Not Use
  codes: [50570-1]
  title: '^do not use$'
  asked: do not use section
  instead: [contraindications]
- key: ask_doctor
  name: Ask a Doctor
  codes: [50569-3]
  title: '^ask a doctor before use'
- key: ask_pharmacist
  name: Ask a Doctor or Pharmacist
  codes: [50568-5]
  title: '^ask a doctor or pharmacist'
- key: when_using
  name: When Using This Product
  codes: [50567-7]
  title: '^when using this product'
- key: stop_use
  name: Stop Use
  codes: [50566-9]
  title: '^stop use'
- key: panel
  name: Package Label
  codes: [51945-4]
  title: 'principal display panel'
  asked: principal display panel
