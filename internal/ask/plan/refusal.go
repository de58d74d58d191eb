package plan

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/gate"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// notLoaded points to what is nearest, but leaves the step to the asker: it may be another product, with other doses.
func (w *planning) notLoaded(ctx context.Context, m mention) (outcome, error) {
	o := outcome{missing: m.written}
	if near := cmp.Or(m.corrected, m.near); near != "" {
		w.note("If '%s' is a misspelling of '%s', ask again with that name.", m.written, near)
		w.offer(m, []string{near})
	}
	if len(m.product.Found) > 0 {
		w.lookedUp(m.product.Key)
		names, labels, err := w.loadedUnder(ctx, m.product.Key)
		if len(names) > 0 {
			w.note("Labels are loaded for %s. None of them accounts for '%s', which may name another product.",
				words.Series(names, "and"), strings.Join(m.product.Leftover, " "))
		}
		w.offer(m, names)
		o.alternatives = labels
		return o, err
	}
	listed, known := drug.Find(drug.NameOf(m.key))
	if !known || listed.Generic == listed.Name {
		return o, nil
	}
	index, err := drug.LookUp(ctx, w.catalog, []string{drug.NameKey(listed.Generic)})
	if found := index[drug.NameKey(listed.Generic)]; len(found) > 0 && found[0].Role == drug.RoleGeneric {
		w.note("'%s' is listed as a name for a product with %s, and labels for that are loaded.", cmp.Or(m.corrected, m.written), listed.Generic)
		w.offer(m, []string{listed.Generic})
	}
	return o, err
}

// loadedUnder returns the names of a few products that a key leads to, each with a label, the simplest first.
func (w *planning) loadedUnder(ctx context.Context, key string) (names []string, labels []schemas.LabelChoice, err error) {
	groups, err := w.groups(ctx, drug.Filter{Keys: []string{key}})
	slices.SortStableFunc(groups, func(a, b drug.Group) int {
		return cmp.Or(drug.CountIngredients(a.Drug)-drug.CountIngredients(b.Drug), b.Labels-a.Labels)
	})
	for _, g := range groups {
		for _, label := range g.Best {
			name := label.NameFor(key)
			if len(names) < mostOffered && !slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) }) {
				names, labels = append(names, name), append(labels, describe(label))
			}
		}
	}
	return names, labels, err
}

// onlyLongerNames asks before it takes "Zorvax" for "Zorvax Cosmetic".
func (w *planning) onlyLongerNames(ctx context.Context, m mention) (outcome, error) {
	names, labels, err := w.loadedUnder(ctx, m.key)
	w.plan.Fetch = fetchCommand("--drug " + shellWord(m.written))
	return outcome{choices: names, alternatives: labels, mention: m, longer: true}, err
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
	name = cmp.Or(name, current.Name)
	o.alternatives, o.fetch = []schemas.LabelChoice{describe(current)}, "--set-id "+current.SetID+" --history"
	if w.when.Version != 0 {
		o.missing = fmt.Sprintf("%s (version %d)", name, w.when.Version)
		w.note("%s is loaded, but not its version %d. Its latest version here is %d.", name, w.when.Version, current.Version)
	} else {
		o.missing = fmt.Sprintf("%s (as of %s)", name, w.when.AsOf)
		w.note("%s is loaded, but no version that was in effect on %s.", name, w.when.AsOf)
		if current.EffectiveDate == "" {
			w.note("Its latest version gives no effective date, so it is never chosen by date.")
		}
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
	w.plan.Fetch = fetchCommand(cmp.Or(o.fetch, "--drug "+shellWord(o.missing)))
	return err
}

func fetchCommand(arguments string) string { return "labelwire poll --once " + arguments }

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
	if o.longer {
		text = fmt.Sprintf("No label for just '%s' is loaded. Do you mean %s?", o.mention.written, words.Series(shown, "or"))
	} else if more := len(o.choices) - len(shown); more > 0 {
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
			rest := w.text[w.tokens[m.to-1].End:]
			if strings.HasSuffix(m.written, ")") || strings.HasSuffix(m.written, "]") {
				rest = strings.TrimPrefix(rest, m.written[len(m.written)-1:])
			}
			question = strings.TrimSpace(w.text[:w.tokens[m.from].Start] + name + rest)
		}
		w.offered, w.plan.FollowUps = words.AppendNew(w.offered, question), words.AppendNew(w.plan.FollowUps, question)
	}
}

// refuseUnnamed asks which drug a question is about.
func (w *planning) refuseUnnamed() {
	var product *mention
	for i, m := range w.mentions {
		if m.weak && m.role() == drug.RoleBrand && m.to-m.from > 1 {
			product = &w.mentions[i]
		}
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
