package rank

import "strings"

// ReportsTrial reports whether a unit gives figures from a clinical trial.
func (d *Document) ReportsTrial(ref Ref) bool {
	u := d.at(ref)
	return (u.declared.has("studies") || u.declared.has("adverse")) && strings.ContainsAny(tidy(u.text), "0123456789")
}

// TrialsWith returns the units that report a trial and name a drug, themselves or in their caption, header or lead-in.
func (d *Document) TrialsWith(name string) map[Ref]bool {
	found, named := map[Ref]bool{}, newForm(name, 1)
	if len(named.stems) == 0 {
		return found
	}
	for i, level := range d.locate(concept{forms: []form{named}}).framed {
		if ref := d.units[i].Ref; level > 0 && d.ReportsTrial(ref) {
			found[ref] = true
		}
	}
	return found
}
