package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/schemas"
)

// outcome is the label that a name led to, or the reason why it led to none.
type outcome struct {
	target       Target
	alternatives []schemas.LabelChoice
	// missing is the name for which nothing is loaded, and fetch the arguments of poll that would load it.
	missing, fetch string
	// choices are the drugs between which the asker must choose, for the words of mention.
	choices []string
	mention mention
	// longer is set if the choices are products whose names say more than the asker did.
	longer bool

	label drug.Candidate
	// unmet holds the details of the name that the label lacks.
	unmet []drug.Detail
}

func (o outcome) found() bool { return o.target.Choice.SetID != "" }

// resolve finds the label for one name. others are further names given for the same product.
func (w *planning) resolve(ctx context.Context, m mention, others []mention, wanted criteria) (outcome, error) {
	w.lookedUp(m.key)
	if len(m.lookAlikes) > 0 {
		return outcome{choices: m.lookAlikes, mention: m}, nil
	}
	if !m.loaded() {
		return w.notLoaded(ctx, m)
	}
	name := cmp.Or(m.corrected, m.written)
	if m.corrected != "" {
		w.note("'%s' was read as '%s'.", m.written, m.corrected)
	}
	drugs := m.drugs()
	for _, other := range others {
		if shared := slices.DeleteFunc(slices.Clone(drugs), func(d string) bool { return !slices.Contains(other.drugs(), d) }); len(shared) > 0 {
			drugs = shared
		}
	}
	switch {
	case m.role() == drug.RolePart:
		slices.SortStableFunc(drugs, func(a, b string) int { return drug.CountIngredients(a) - drug.CountIngredients(b) })
		w.preface("No label for %s alone is loaded. This is from the label of the combination %s.", name, drugs[0])
		name = drugs[0]
		w.offer(m, drugs[1:])
	case len(drugs) > 1 && m.role() != drug.RoleGeneric:
		return outcome{choices: drugs, mention: m}, nil
	case m.role() == drug.RoleAlias:
		w.preface("No label named '%s' is loaded. RxNorm gives it as a brand of %s, and this is from another label of that drug.", name, drugs[0])
		name = drugs[0]
	}
	o, exact, err := w.chooseNamed(ctx, name, m, others, drugs[0], wanted)
	if err != nil || !o.found() {
		return o, err
	}
	return w.disclose(ctx, o, m, others, exact)
}

// chooseNamed tries the labels that have all that was named, and then fewer. Exact reports whether the label that it chose
// has just the name asked for, and no longer one.
func (w *planning) chooseNamed(ctx context.Context, name string, m mention, others []mention, meant string, wanted criteria) (o outcome, exact bool, err error) {
	required := append([]string{m.key, drug.DrugKey(meant)}, m.product.Also...)
	var preferred []string
	for _, other := range others {
		if other.role() == drug.RoleBrand || other.role() == drug.RoleFragment {
			preferred = append(preferred, other.key)
		}
	}
	if from, to := w.labelerOf(m); to > from {
		keys := drug.LabelerKeys(w.text, w.tokens[from:to])
		preferred = append(preferred, slices.DeleteFunc(keys, func(k string) bool { return !w.index.Leads(k, meant) })...)
	}
	attempts := [][]string{required}
	if m.role() == drug.RoleBrand {
		attempts = slices.Insert(attempts, 0, append(slices.Clone(required), drug.ExactKey(m.key)))
	}
	if len(preferred) > 0 {
		attempts = slices.Insert(attempts, 0, slices.Concat(attempts[0], preferred), slices.Concat(required, preferred))
	}
	notes := w.plan.Notes
	for _, keys := range attempts {
		wanted.named = len(keys) > len(required) || len(m.product.Also) > 0 || m.role() == drug.RoleBrand || m.role() == drug.RoleFragment
		wanted.plain = !wanted.named
		w.plan.Notes = notes
		if o, err = w.choose(ctx, name, keys, wanted); err != nil || o.found() {
			return o, slices.Contains(keys, drug.ExactKey(m.key)), err
		}
	}
	return o, false, nil
}

// disclose says wherever the chosen label is not plainly the product that was named, or asks if it may well be another.
func (w *planning) disclose(ctx context.Context, o outcome, m mention, others []mention, exact bool) (outcome, error) {
	label, name := o.label, cmp.Or(m.corrected, m.written)
	unqualified := len(m.product.Also) == 0 && !slices.ContainsFunc(others, mention.loaded)
	variant := m.role() == drug.RoleGeneric && unqualified && label.VariantBeyond(m.key)
	switch {
	case m.role() == drug.RoleFragment && unqualified && len(label.Beyond(m.key)) > 0, variant && label.Encapsulated():
		return w.onlyLongerNames(ctx, m)
	case variant:
		w.preface("'%s' was taken to mean %s.", name, label.Variant)
	case m.role() == drug.RoleFragment, m.role() == drug.RoleBrand && !exact && drug.NameKey(label.Name) != m.key:
		o.target.Drug = label.Name
		w.preface("'%s' was taken to mean %s (%s).", name, label.Name, label.Drug)
	}
	for _, d := range m.product.Details {
		if d.Strength != "" {
			o.target.Names = append(slices.Clip(o.target.Names), d.Strength)
		}
	}
	brand := m.product.Unloaded
	if i := slices.IndexFunc(others, func(other mention) bool { return !other.loaded() }); i >= 0 {
		brand = others[i].written
	}
	if brand != "" {
		w.preface("No label named '%s' is loaded. This is from another label of %s.", brand, label.Drug)
	}
	for _, d := range o.unmet {
		if d.Bare && m.role() != drug.RoleGeneric {
			whole := w.span(m.start, m.end)
			whole.product = drug.Product{Key: m.key, Found: m.found, Leftover: []string{d.Strength}}
			return w.notLoaded(ctx, whole)
		}
		w.preface("No loaded label for this kind of %s lists %s, so this may be another product's.", name, d.Written)
	}
	for _, q := range m.product.Qualifiers {
		if q.Aspect == drug.AspectForm && !q.Fits(label.Kind) && (q.Value == "tablet" || q.Value == "capsule") {
			w.preface("The form that this label is for is %s, not %s.", label.Form, q.Value)
		}
	}
	for _, word := range m.doubts {
		w.preface("'%s' was not read as a part of the product's name. This is from the label of %s.", word, label.Name)
	}
	return o, nil
}

// accept makes an outcome the plan's one target, or its refusal.
func (w *planning) accept(ctx context.Context, o outcome) error {
	w.plan.Alternatives = append(w.plan.Alternatives, o.alternatives...)
	switch {
	case o.found():
		w.plan.Targets = append(w.plan.Targets, o.target)
	case len(o.choices) > 0:
		w.askWhich(o)
	default:
		return w.refuseMissing(ctx, o)
	}
	return nil
}
