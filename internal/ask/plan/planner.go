package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/cue"
	"github.com/labelwire/labelwire/internal/ask/gate"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// Planner turns requests into plans. It keeps no state, and is safe for concurrent use.
type Planner struct{ catalog drug.Catalog }

// NewPlanner returns a planner over a catalogue.
func NewPlanner(catalog drug.Catalog) *Planner { return &Planner{catalog: catalog} }

// planning is the work on one request.
type planning struct {
	*Planner
	*parsed
	plan Plan
	// when holds the date or version asked for.
	when drug.Filter
	// elsewhere holds the qualifiers of a question whose drug was given apart from it.
	elsewhere []drug.Qualifier
	// offered holds the follow-up questions that still make sense after a refusal.
	offered []string
}

// Plan works out what a request asks and which labels should answer it. An error is the catalogue's outage.
func (p *Planner) Plan(ctx context.Context, request schemas.Request) (Plan, error) {
	w := &planning{Planner: p, plan: Plan{Intent: schemas.IntentProduct}}
	if reason := gate.Check(request.Question); reason != "" {
		w.plan.Refusal = gated(reason)
	} else if err := w.run(ctx, request); err != nil {
		return Plan{}, fmt.Errorf("look up the question's drug: %w", err)
	}
	if refusal := w.plan.Refusal; refusal != nil {
		w.plan.Targets, w.plan.Preface = nil, ""
		if refusal.Reason == schemas.ReasonMedicalAdvice || refusal.Reason == schemas.ReasonPatientSpecific {
			w.note(gate.UrgentNote)
			if err := w.relate(ctx, request); err != nil {
				return Plan{}, fmt.Errorf("look up the question's drug: %w", err)
			}
		}
	}
	slices.Sort(w.plan.Subjects)
	return w.plan, nil
}

// relate finds the labels of a personal question. It plans apart, so that no note or subject of that plan joins the refusal.
func (w *planning) relate(ctx context.Context, request schemas.Request) error {
	ungated := &planning{Planner: w.Planner}
	err := ungated.run(ctx, request)
	if ungated.plan.Refusal == nil {
		w.plan.Topic, w.plan.Related = ungated.plan.Topic, ungated.plan.Targets
	}
	return err
}

func (w *planning) run(ctx context.Context, request schemas.Request) (err error) {
	text := w.takeTime(request)
	text, codes := takeCodes(text)
	given, givenCodes := takeCodes(request.Drug)
	if w.parsed, err = w.parse(ctx, text); err != nil || w.plan.Refusal != nil {
		return err
	}
	switch codes = append(givenCodes, codes...); {
	case strings.TrimSpace(request.SetID) != "":
		return w.planCodes(ctx, []code{setCode(request.SetID)})
	case len(codes) > 0:
		return w.planCodes(ctx, codes)
	case len(drug.Tokenize(given)) > 0:
		return w.planGiven(ctx, given)
	}
	s, ok := w.findSubject()
	if !ok {
		s, ok = w.unknownName()
	}
	if !ok {
		w.refuseUnnamed()
		return nil
	}
	w.setTopic(s)
	return w.planSubject(ctx, s)
}

func (w *planning) planSubject(ctx context.Context, s subject) error {
	w.plan.Intent = s.intent
	if s.intent != schemas.IntentProduct {
		return w.planSeveral(ctx, s)
	}
	m := s.mentions[0]
	outcome, err := w.resolve(ctx, m, s.others, w.criteriaFor(m, nil))
	if err != nil {
		return err
	}
	if s.standIn != nil {
		w.lookedUp(s.standIn.key)
		w.preface("No label is loaded for '%s'. This is what the label of %s says.", s.standIn.written, outcome.target.Drug)
	}
	return w.accept(ctx, outcome)
}

// planGiven serves a request that names its drug apart from the question, as a sheet's drug column does.
func (w *planning) planGiven(ctx context.Context, name string) error {
	asked := w.parsed
	given, err := w.parse(ctx, name)
	if err != nil {
		return err
	}
	s, ok := given.findSubject()
	// The field holds nothing but a name, so a word left over means another product than the one found.
	if !ok || s.intent == schemas.IntentProduct && given.leavesName(s) {
		s = subject{intent: schemas.IntentProduct, mentions: []mention{given.span(0, len(given.tokens))}}
	}
	w.setTopic(asked.subjectLike(func(m mention) bool {
		return slices.ContainsFunc(s.mentions, func(g mention) bool { return g.key == m.key || !g.class && g.sharesDrug(m) })
	}))
	w.parsed = given
	w.elsewhere = drug.FindQualifiers(asked.words)
	return w.planSubject(ctx, s)
}

// leavesName reports whether the text names a drug besides the subject.
func (r *parsed) leavesName(s subject) bool {
	return slices.ContainsFunc(r.mentions, func(m mention) bool {
		return !m.weak && !m.guessed && !m.class && m.from != s.mentions[0].from && !m.sharesDrug(s.mentions[0]) && r.text[max(0, r.tokens[m.from].Start-1)] != '('
	})
}

// subjectLike collects the names that stand for a drug which was chosen by other means.
func (r *parsed) subjectLike(same func(mention) bool) subject {
	var s subject
	for _, m := range r.mentions {
		if same(m) && (!m.weak || r.meantAsName(m)) {
			s.others = append(s.others, m)
		}
	}
	return s
}

var otherTopics = []string{"dosage", "contraindications", "warnings", "adverse reactions", "drug interactions"}

func (w *planning) setTopic(s subject) {
	topic := w.topic(s)
	w.plan.Topic = cmp.Or(topic, overviewTopic)
	if topic != "" || len(s.mentions) == 0 {
		return
	}
	var names []string
	for _, m := range s.mentions {
		names = append(names, cmp.Or(m.corrected, m.written))
	}
	w.note("The question names no topic, so the indications were searched.")
	for _, topic := range otherTopics {
		format := "What does the labeling say about the %s of %s?"
		if s.intent == schemas.IntentComparative {
			format = "Compare the %s of %s"
		}
		w.plan.FollowUps = append(w.plan.FollowUps, fmt.Sprintf(format, topic, words.Series(names, "and")))
	}
}

// criteriaFor sorts the question's qualifiers into those beside a name and the rest, leaving out those beside its rivals.
func (w *planning) criteriaFor(m mention, rivals []mention) criteria {
	wanted := criteria{elsewhere: slices.Clone(w.elsewhere)}
	qualifiers := drug.FindQualifiers(w.words)
	for _, q := range qualifiers {
		besideOther := func(other mention) bool {
			return other.from != m.from && !other.weak && (rivals != nil || !other.sharesDrug(m)) && w.beside(q, other)
		}
		switch {
		case q.Aspect != drug.AspectHint && w.beside(q, m):
			wanted.adjacent = append(wanted.adjacent, q)
		case !slices.ContainsFunc(w.mentions, besideOther) && !cue.Has("not_qualifier", strings.Join(w.words[q.From:min(q.To+1, len(w.words))], " ")):
			wanted.elsewhere = append(wanted.elsewhere, q)
		}
	}
	return wanted
}

// beside reports whether only strengths and other qualifiers part a qualifier from a name.
func (r *parsed) beside(q drug.Qualifier, m mention) bool {
	from, to := min(q.To, m.to), max(q.From, m.from)
	if from > to {
		return true
	}
	crosses := slices.ContainsFunc(r.tokens[from:to+1], func(t drug.Token) bool { return t.Opens })
	between := r.words[from:to]
	return !crosses && len(drug.BareWords(between)) == 0 && !slices.Contains(between, "for") &&
		!cue.Has("not_qualifier", strings.Join(r.words[q.From:min(q.To+1, len(r.words))], " "))
}

func (w *planning) note(format string, args ...any) {
	w.plan.Notes = words.AppendNew(w.plan.Notes, fmt.Sprintf(format, args...))
}

func (w *planning) preface(format string, args ...any) {
	w.plan.Preface = strings.TrimSpace(w.plan.Preface + " " + fmt.Sprintf(format, args...))
}

func (w *planning) lookedUp(keys ...string) {
	w.plan.Subjects = words.AppendNew(w.plan.Subjects, keys...)
}
