package plan

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// code is an identifier in a question. It is matched whole, never by its parts.
type code struct {
	written string
	keys    []string
	fetch   string // the arguments of poll that would load it
	rxcui   bool
}

var (
	setIDInText = regexp.MustCompile(`(?i)(?:\bset[ _-]?id[ :=#]*)?\b([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`)
	rxcuiInText = regexp.MustCompile(`(?i)\b(?:rxcui|rxnorm(?: id| code)?)[ :=#]*(\d{1,8})\b`)
	// Unannounced, only a package code is taken for an NDC: "1000-2000" is a range of doses.
	ndcInText = regexp.MustCompile(`(?i)\bndc(?: code| number)?[ :=#]*(\*?\d{4,5}[- ]\*?\d{3,4}(?:[- ]\*?\d{1,2})?|[\d*]{7,10}\d)\b|` +
		`((?:\*|\b)\d{4,5}-\*?\d{3,4}-\*?\d{1,2}|\b(?:\d{10,11}|0\d{3}-\d{4}|\d{5}-\*?\d{3,4}|\d{5} \d{3,4} \d{1,2}|0\d{3} \d{4} \d\d))\b`)
	uuid    = regexp.MustCompile(`^[0-9a-f-]{36}$`)
	hyphens = strings.NewReplacer("‐", "-", "‑", "-", "–", "-")
)

func setCode(id string) code {
	c := code{written: id, keys: []string{drug.SetKey(id)}, fetch: "--set-id SET_ID"}
	if id = strings.ToLower(strings.TrimSpace(id)); uuid.MatchString(id) {
		c.fetch = "--set-id " + id
	}
	return c
}

// takeCodes returns the identifiers in a text, and the text without them.
func takeCodes(text string) (string, []code) { return replaceCodes(text, "") }

// spokenCodes puts words in the place of identifiers, whose digits the gate would take for a patient's figures.
func spokenCodes(text string) string {
	if spoken, codes := replaceCodes(text, "this drug"); len(codes) > 0 {
		return spoken
	}
	return text
}

func replaceCodes(text, with string) (string, []code) {
	var codes []code
	take := func(pattern *regexp.Regexp, read func(string) code) {
		text = pattern.ReplaceAllStringFunc(text, func(found string) string {
			codes = append(codes, read(strings.Join(pattern.FindStringSubmatch(found)[1:], "")))
			return with
		})
	}
	text = hyphens.Replace(text)
	take(setIDInText, setCode)
	take(rxcuiInText, func(id string) code { return code{"RxCUI " + id, []string{drug.RxCUIKey(id)}, "--drug NAME", true} })
	take(ndcInText, ndcCode)
	return text, codes
}

func ndcCode(ndc string) code {
	return code{"NDC " + ndc, drug.NDCKeys(ndc), "--ndc " + shellWord(strings.Replace(ndc, "*", "0", 1)), false}
}

// takeGivenCodes is takeCodes for a field that names a drug. An NDC that fills it needs no announcement, however it is written.
func takeGivenCodes(field string) (string, []code) {
	if field = strings.TrimSpace(hyphens.Replace(field)); drug.NDCKeys(field) != nil {
		return "", []code{ndcCode(field)}
	}
	return takeCodes(field)
}

// planSets answers from the labels in a request's set_id. With several, a comparison keeps the topic that it has without them.
func (w *planning) planSets(ctx context.Context, field string) error {
	var codes []code
	for id := range strings.SplitSeq(field, ",") {
		if id = strings.TrimSpace(id); id != "" {
			codes = append(codes, setCode(id))
		}
	}
	switch {
	case len(codes) == 0:
		return w.planCodes(ctx, []code{setCode(field)})
	case len(codes) > mostMembers:
		w.plan.Refusal = &Refusal{schemas.StatusError, schemas.ReasonBadRequest, fmt.Sprintf("set_id may name at most %d labels.", mostMembers)}
		return nil
	}
	if err := w.planCodes(ctx, codes); err != nil || w.plan.Refusal != nil || len(codes) == 1 {
		return err
	}
	w.plan.Alternatives = nil
	if s, ok := w.findSubject(); ok && s.intent != schemas.IntentProduct {
		w.setTopic(s)
		if slices.ContainsFunc(s.mentions, func(m mention) bool { return m.class }) {
			w.note("Only the labels that were given were searched. The class may have other members.")
		}
	}
	return nil
}

// planCodes answers from the labels that identifiers pick, whatever drugs the question names.
func (w *planning) planCodes(ctx context.Context, codes []code) error {
	var drugs []string
	for _, c := range codes[:min(len(codes), mostMembers)] {
		w.lookedUp(c.keys...)
		index, err := drug.LookUp(ctx, w.catalog, c.keys)
		if err != nil {
			return err
		}
		var m mention
		for _, k := range c.keys {
			m.found = append(m.found, index[k]...)
		}
		o, err := w.resolveCode(ctx, c, m)
		if err != nil {
			return err
		}
		if err := w.accept(ctx, o); err != nil || w.plan.Refusal != nil {
			return err
		}
		drugs = append(drugs, m.drugs()...)
	}
	if w.dropRepeats(); len(w.plan.Targets) > 1 {
		w.plan.Intent = schemas.IntentComparative
	}
	own := func(m mention) bool {
		return !m.class && slices.ContainsFunc(drugs, func(coded string) bool {
			return slices.Contains(m.drugs(), coded) || w.index.Leads(m.key, coded) || w.index.Leads(m.product.Key, coded)
		})
	}
	s := w.subjectLike(own)
	s.intent, s.own = w.plan.Intent, words.Set{}
	for _, target := range w.plan.Targets {
		for _, token := range drug.Tokenize(strings.Join(target.Names, " ")) {
			s.own[token.Word] = true
		}
	}
	w.setTopic(s)
	if asked, ok := w.findSubject(); ok && len(s.others) == 0 && asked.intent == schemas.IntentProduct {
		w.checkSameDrug(asked.mentions[0], drugs[0])
	}
	return nil
}

// checkSameDrug stops a question about one drug from being answered out of another's label, picked by a wrong code.
func (w *planning) checkSameDrug(m mention, coded string) {
	if m.guessed || m.weak || m.role() != drug.RoleGeneric && m.role() != drug.RoleBrand || w.isObject(m) || matches("together", w.words) {
		return
	}
	w.plan.Refusal = &Refusal{schemas.StatusClarification, schemas.ReasonAmbiguousDrug,
		"The question is about " + m.written + ", but the label given is for " + coded + ". Which drug do you mean?"}
	w.offer(m, []string{coded})
}

func (w *planning) resolveCode(ctx context.Context, c code, m mention) (outcome, error) {
	if !m.loaded() {
		return outcome{missing: c.written, fetch: c.fetch}, nil
	}
	if drugs := m.drugs(); len(drugs) > 1 {
		return outcome{choices: drugs, mention: mention{written: c.written}}, nil
	}
	match := m.found[0]
	wanted := criteria{elsewhere: drug.FindQualifiers(w.words), named: !c.rxcui}
	if c.rxcui {
		w.note("RxNorm gives %s as %s.", c.written, match.Drug)
		return w.choose(ctx, match.Drug, []string{match.Text}, wanted)
	}
	if match.Labels > 1 {
		w.note("%s appears in %d labels.", c.written, match.Labels)
	}
	return w.choose(ctx, "", []string{match.Text}, wanted)
}

var (
	asOfInText    = regexp.MustCompile(`(?i),? ?\bas of (\d{4}-\d\d-\d\d|[a-z]+ \d{1,2},? \d{4}|\d{1,2} [a-z]+ \d{4}|[a-z]+ \d{4}|\d{4})\b,?`)
	versionInText = regexp.MustCompile(`(?i)\b(?:(?:in|from) (?:label )?version|label version) (\d{1,9})\b(?: of\b)?`)
)

// takeTime sets the date or version to answer from, and returns the question without the words that gave it.
func (w *planning) takeTime(request schemas.Request) string {
	text := request.Question
	w.when = drug.Filter{AsOf: request.AsOf, Version: request.Version}
	given := w.when.AsOf != "" || w.when.Version != 0
	if _, err := time.Parse(time.DateOnly, request.AsOf); err != nil && request.AsOf != "" {
		w.plan.Refusal = &Refusal{schemas.StatusError, schemas.ReasonBadRequest, "as_of must be a date in the form YYYY-MM-DD."}
	}
	if found := asOfInText.FindStringSubmatch(text); found != nil {
		if day, ok := lastDayOf(found[1]); ok {
			if text = strings.Replace(text, found[0], " ", 1); !given {
				w.when.AsOf, given = day, true
				w.note("Read as asking for the labeling in effect on %s.", day)
			}
		}
	}
	if found := versionInText.FindStringSubmatch(text); found != nil {
		if text = strings.Replace(text, found[0], " ", 1); !given {
			w.when.Version, _ = strconv.Atoi(found[1])
		}
	}
	return text
}

// lastDayOf reads a day, a month or a year.
func lastDayOf(period string) (string, bool) {
	period = strings.ReplaceAll(period, ",", "")
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{
		{time.DateOnly, 0, 0, 0}, {"January 2 2006", 0, 0, 0}, {"Jan 2 2006", 0, 0, 0}, {"2 January 2006", 0, 0, 0},
		{"January 2006", 0, 1, -1}, {"Jan 2006", 0, 1, -1}, {"2006", 1, 0, -1},
	} {
		if start, err := time.Parse(form.layout, period); err == nil {
			return start.AddDate(form.years, form.months, form.days).Format(time.DateOnly), true
		}
	}
	return "", false
}
