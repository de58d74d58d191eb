package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/gate"
	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// Planner turns requests into plans. It keeps no state, and is safe for concurrent use.
type Planner struct {
	catalog drug.Catalog
	encoder tagger.Encoder
}

// NewPlanner returns a planner over a catalogue. With a nil encoder it runs no model: it then gates only by rule, and takes
// the first known name for the subject. That is enough to tell which drugs have no label, and not to answer.
func NewPlanner(catalog drug.Catalog, encoder tagger.Encoder) *Planner {
	return &Planner{catalog, encoder}
}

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

// Plan works out what a request asks and which labels should answer it. An error is an outage of the catalogue or the model.
func (p *Planner) Plan(ctx context.Context, request schemas.Request) (Plan, error) {
	w := &planning{Planner: p, plan: Plan{Intent: schemas.IntentProduct}}
	text, codes := takeCodes(w.takeTime(request))
	text = drug.WithoutTrademarks(text)
	reading, err := p.read(ctx, spokenCodes(request.Question))
	if err != nil {
		return Plan{}, err
	}
	reason := gate.Check(request.Question, reading, len(codes) > 0 || strings.TrimSpace(request.Drug+request.SetID) != "")
	if reason == schemas.ReasonEmergency {
		return Plan{Intent: schemas.IntentProduct, Refusal: gated(reason)}, nil
	}
	if text != request.Question {
		if reading, err = p.read(ctx, text); err != nil {
			return Plan{}, err
		}
	}
	if w.plan.Refusal == nil {
		if err := w.run(ctx, request, text, codes, reading); err != nil {
			return Plan{}, fmt.Errorf("look up the question's drug: %w", err)
		}
	}
	if reason != "" && (reason != schemas.ReasonOutOfScope || !w.namesOnlyAProduct()) {
		return w.plan.gatedAs(reason), nil
	}
	if w.plan.Refusal != nil {
		w.plan.Targets, w.plan.Preface = nil, ""
	}
	slices.Sort(w.plan.Subjects)
	return w.plan, nil
}

func (p *Planner) read(ctx context.Context, text string) (tagger.Reading, error) {
	if p.encoder == nil {
		var passes tagger.Reading
		passes.Kinds[tagger.Label] = 1
		return passes, nil
	}
	return tagger.Read(ctx, p.encoder, text)
}

// namesOnlyAProduct reports whether the question is a loaded product's name and no more. "Rapid Repair Balm" is in scope.
func (w *planning) namesOnlyAProduct() bool {
	return len(w.plan.Targets) > 0 && len(w.mentions) > 0 && w.plan.Topic == overviewTopic
}

// gatedAs returns the gate's refusal. Of the plan it keeps only the labels to which a personal question can be pointed.
func (p Plan) gatedAs(reason string) Plan {
	refused := Plan{Intent: schemas.IntentProduct, Refusal: gated(reason)}
	if reason != schemas.ReasonOutOfScope {
		refused.Notes = []string{gate.UrgentNote}
		if p.Refusal == nil {
			refused.Topic, refused.Related = p.Topic, p.Targets
		}
	}
	return refused
}

func (w *planning) run(ctx context.Context, request schemas.Request, text string, codes []code, reading tagger.Reading) (err error) {
	if w.parsed, err = w.parse(ctx, text, reading); err != nil {
		return err
	}
	w.splitCombination()
	if err := w.extendNames(ctx, w.parsed); err != nil {
		return err
	}
	given, givenCodes := takeGivenCodes(request.Drug)
	switch codes = append(givenCodes, codes...); {
	case strings.TrimSpace(request.SetID) != "":
		return w.planSets(ctx, request.SetID)
	case len(codes) > 0:
		return w.planCodes(ctx, codes)
	case len(drug.Tokenize(given)) > 0:
		return w.planGiven(ctx, given)
	}
	s, ok := w.findSubject()
	if !ok {
		s, ok = w.strangeSubject()
	}
	if !ok {
		w.refuseUnnamed()
		return nil
	}
	w.setTopic(s)
	if err := w.planSubject(ctx, s); err != nil || s.partner == nil {
		return err
	}
	return w.planFallback(ctx, s.mentions[0], *s.partner)
}

func (w *planning) planSubject(ctx context.Context, s subject) error {
	w.plan.Intent = s.intent
	if s.intent != schemas.IntentProduct {
		return w.planSeveral(ctx, s)
	}
	outcome, err := w.resolve(ctx, s.mentions[0], s.others, w.criteriaFor(s.mentions[0]))
	if err != nil {
		return err
	}
	return w.accept(ctx, outcome)
}

// planFallback prepares the partner's label: a limit on one drug's dose is often stated only in the other's.
func (w *planning) planFallback(ctx context.Context, asked, partner mention) error {
	refusal := w.plan.Refusal
	if refusal != nil && refusal.Reason != schemas.ReasonDrugNotFound || w.when.Version != 0 {
		return nil
	}
	second, s := &planning{Planner: w.Planner, parsed: w.parsed, when: w.when}, w.about(partner)
	second.setTopic(s)
	if err := second.planSubject(ctx, s); err != nil || second.plan.Refusal != nil {
		return err
	}
	why := fmt.Sprintf("No label is loaded for '%s'.", asked.written)
	if refusal == nil {
		why = fmt.Sprintf("No answer was found in the label of %s.", w.plan.Targets[0].Drug)
	}
	second.plan.Preface = strings.TrimSpace(fmt.Sprintf("%s This is what the label of %s says. %s", why, second.plan.Targets[0].Drug, second.plan.Preface))
	w.lookedUp(second.plan.Subjects...)
	second.plan.Subjects = slices.Sorted(slices.Values(w.plan.Subjects))
	w.plan.Fallback = &Fallback{Plan: second.plan, About: w.words[asked.from:asked.to], Leads: refusal != nil && matches("together", w.words)}
	return nil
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

// criteriaFor returns what a name says of its label, and the question's qualifiers that belong to no name.
func (w *planning) criteriaFor(m mention) criteria {
	wanted := criteria{adjacent: m.product.Qualifiers, details: m.product.Details, elsewhere: slices.Clone(w.elsewhere)}
	for _, q := range drug.FindQualifiers(w.words) {
		inName := func(other mention) bool {
			rival := other.from != m.from && !other.weak && (w.plan.Intent == schemas.IntentComparative || !other.sharesDrug(m))
			return rival && other.start < q.To && q.From < other.end
		}
		if !slices.ContainsFunc(w.mentions, inName) && w.qualifies(q) {
			wanted.elsewhere = append(wanted.elsewhere, q)
		}
	}
	return wanted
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
