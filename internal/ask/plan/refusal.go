package plan

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/gate"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// notLoaded points from a trade name to its ingredient, but leaves the step to the asker: the brand's own label may differ.
func (w *planning) notLoaded(ctx context.Context, m mention, name string) (outcome, error) {
	o := outcome{missing: name}
	listed, known := drug.Find(drug.NameOf(m.key))
	if !known || listed.Generic == listed.Name {
		return o, nil
	}
	index, err := w.find(ctx, []string{drug.NameKey(listed.Generic)})
	if found := index[drug.NameKey(listed.Generic)]; len(found) > 0 && found[0].Role == drug.RoleGeneric {
		w.note("'%s' is listed as a name for a product with %s, and labels for that are loaded.", name, listed.Generic)
		w.offer(m, []string{listed.Generic})
	}
	return o, err
}

// notAtThatTime explains that labels are loaded, but not for the date or version asked.
func (w *planning) notAtThatTime(ctx context.Context, name string, keys []string, err error) (outcome, error) {
	o := outcome{missing: name}
	if err != nil || w.when.AsOf == "" && w.when.Version == 0 {
		return o, err
	}
	now, err := w.groups(ctx, drug.Filter{Keys: keys})
	if len(now) == 0 {
		return o, err
	}
	current := now[0].Best[0]
	o.missing, o.fetch = cmp.Or(name, current.Name), "--set-id "+current.SetID+" --history"
	o.alternatives = []schemas.LabelChoice{describe(current)}
	if w.when.Version != 0 {
		w.note("%s is loaded, but not its version %d.", o.missing, w.when.Version)
	} else {
		w.note("%s is loaded, but no version that was in effect on %s.", o.missing, w.when.AsOf)
	}
	return o, nil
}

func (w *planning) wrongKind(name, unmet string, groups []drug.Group) outcome {
	o := outcome{missing: name + " (" + unmet + ")", fetch: "--drug " + shellWord(name)}
	var kinds []string
	for _, g := range groups[:min(len(groups), mostAlternatives)] {
		kinds, o.alternatives = words.AppendNew(kinds, g.Kind.String()), append(o.alternatives, describe(g.Best[0]))
	}
	w.note("The labels loaded for %s are of another kind: %s. To search one all the same, give its set id.", name, strings.Join(kinds, "; "))
	return o
}

func (w *planning) refuseMissing(ctx context.Context, o outcome) error {
	count, err := w.catalog.Count(ctx)
	w.plan.Refusal = &Refusal{schemas.StatusRefused, schemas.ReasonDrugNotFound, fmt.Sprintf("No FDA labeling found for '%s'.", o.missing)}
	w.plan.FollowUps = w.offered
	loaded := fmt.Sprintf("%d labels are loaded.", count)
	if count == 1 {
		loaded = "1 label is loaded."
	}
	w.note("%s", loaded)
	w.plan.Fetch = "labelwire poll --once " + cmp.Or(o.fetch, "--drug "+shellWord(o.missing))
	return err
}

var (
	unsafeInShell = regexp.MustCompile(`[^\pL\pN ./,-]+`)
	bareWord      = regexp.MustCompile(`^[\pL\pN-]+$`)
)

// shellWord makes a name safe to paste into any shell, as one argument.
func shellWord(name string) string {
	name = strings.TrimLeft(strings.Join(strings.Fields(unsafeInShell.ReplaceAllString(name, " ")), " "), "-")
	if bareWord.MatchString(name) {
		return name
	}
	return `"` + name + `"`
}

func (w *planning) askWhich(o outcome) {
	shown := o.choices[:min(len(o.choices), mostOffered)]
	text := fmt.Sprintf("'%s' could mean %s. Which drug do you mean?", o.mention.written, words.Series(shown, "or"))
	if more := len(o.choices) - len(shown); more > 0 {
		text = fmt.Sprintf("'%s' could mean %s, or %d others. Which drug do you mean?", o.mention.written, strings.Join(shown, ", "), more)
	}
	w.plan.Refusal = &Refusal{schemas.StatusClarification, schemas.ReasonAmbiguousDrug, text}
	w.offer(o.mention, shown)
	w.plan.FollowUps = w.offered
}

// offer proposes the question again with other names in place of one.
func (w *planning) offer(m mention, names []string) {
	for _, name := range names[:min(len(names), mostOffered)] {
		question := name
		if m.to > 0 {
			question = strings.TrimSpace(w.text[:w.tokens[m.from].Start] + name + w.text[w.tokens[m.to-1].End:])
		}
		w.offered, w.plan.FollowUps = words.AppendNew(w.offered, question), words.AppendNew(w.plan.FollowUps, question)
	}
}

// refuseUnnamed tells a question about some drug, which it fails to name, from one about something else.
func (w *planning) refuseUnnamed() {
	var product *mention
	for i, m := range w.mentions {
		if m.weak && m.role() == drug.RoleBrand && m.to-m.from > 1 {
			product = &w.mentions[i]
		}
	}
	if reason := gate.CheckUnnamed(w.text); product == nil && reason != "" {
		w.plan.Refusal = gated(reason)
		return
	}
	w.plan.Refusal = &Refusal{schemas.StatusClarification, schemas.ReasonDrugMissing,
		"Which drug is the question about? Give its brand or generic name, an NDC or a set id."}
	if product != nil {
		w.note("'%s' is also the name of a loaded product. If you mean that, write it with capitals or name its ingredient.", product.written)
		w.offer(*product, product.drugs())
	}
	w.plan.FollowUps = append(w.plan.FollowUps, "Which drug do you mean?")
}

func gated(reason string) *Refusal {
	return &Refusal{Status: schemas.StatusRefused, Reason: reason, Text: gate.Sentence(reason)}
}
