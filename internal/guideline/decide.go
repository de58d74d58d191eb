package guideline

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/intent"
	"github.com/labelwire/labelwire/internal/guideline/lookup"
	"github.com/labelwire/labelwire/internal/guideline/triage"
	"github.com/labelwire/labelwire/schemas"
)

const (
	// threshold is the confidence under which the assistant asks instead of answering.
	threshold = 0.7
	// offTopic is the confidence under which a lookup is not about the guideline at all.
	offTopic = 0.55
)

// No sentence here holds a fact of the case, because an answer's text is published.
const (
	disclaimer = "This is the guideline's own wording, matched by a program. It is not a diagnosis, and does not replace clinical judgement. " +
		"A patient who is acutely unwell needs care now, whatever it says."
	notReassurance = "That does not rule out cancer or any other illness. If you are concerned, refer or seek specialist advice, and arrange a review."
	needsFacts     = "More is needed before the recommendations can be checked: at least the patient's age and a symptom, sign or test result."
	noneYet        = "No recommendation is met by the facts so far, and the answers to the follow-up questions could change that. " + notReassurance
	noneMet        = "No recommendation matches the facts that were understood. " + notReassurance
	unclear        = "It is not clear which recommendation you mean."
	whichSubject   = "Which cancer, symptom or test is the question about? For one patient, give the age and the symptoms."
	unverified     = "The guideline's wording could not be verified, so no answer is given."
)

var refusals = map[intent.Boundary]struct{ reason, text string }{
	intent.Emergency: {schemas.ReasonEmergency, "This may be an emergency. Call emergency services (999 in the UK) or arrange immediate hospital care now. Do not wait for a cancer referral."},
	intent.Diagnosis: {schemas.ReasonMedicalAdvice, "This assistant gives no diagnosis or prognosis. It can say which of the guideline's criteria for referral or tests a case meets. If you are worried about your own health, see a doctor promptly."},
	intent.Treatment: {schemas.ReasonMedicalAdvice, "This assistant gives no advice on treatment or prescribing. It can say which of the guideline's criteria for referral or tests a case meets, which is no diagnosis."},
	intent.Beyond:    {schemas.ReasonOutOfScope, "This question is outside the guideline, which covers recognising suspected cancer and referring for it. This assistant gives no diagnosis."},
}

func (d *draft) refuse(boundary intent.Boundary) {
	d.Answer.Status, d.Answer.Reason, d.Answer.Answer = schemas.StatusRefused, refusals[boundary].reason, refusals[boundary].text
}

// rejected answers a request that cannot be served. An emergency is escalated all the same.
func (c *Corpus) rejected(ctx context.Context, q corpus.Question, cause error) (d draft, err error) {
	message, err := c.tag(ctx, q.Question, 1, time.Now())
	if intent.Of(message, false).Boundary == intent.Emergency {
		d.refuse(intent.Emergency)
		return d, nil
	}
	d.Answer = schemas.Answer{Status: schemas.StatusError, Reason: schemas.ReasonBadRequest, Answer: cause.Error()}
	return d, err
}

func confidence(retrieval, constraint, specificity, coverage float64) schemas.Confidence {
	round := func(n float64) float64 { return math.Round(n*1000) / 1000 }
	return schemas.Confidence{
		Overall: round(0.4*retrieval + 0.3*constraint + 0.2*specificity + 0.1*coverage), Threshold: threshold,
		Factors: map[string]float64{"retrieval": round(retrieval), "constraint_match": round(constraint), "specificity": round(specificity), "coverage": round(coverage)},
	}
}

func (c *Corpus) lookUp(ctx context.Context, l *loaded, question string, d *draft) error {
	if ids := lookup.Numbers(question); ids != nil {
		d.byNumber(l, ids)
		return nil
	}
	found, err := l.index().Search(ctx, c.Vectors, question)
	d.Found, d.Answer.Confidence = found.IDs, confidence(found.Retrieval, found.Constraint, found.Specificity, found.Coverage)
	d.Answer.Method.Embedder, d.Symptom = c.Vectors.Model(), found.Symptom
	if found.More != nil {
		d.Answer.Notes = []string{fmt.Sprintf("These also bear on the question, and a narrower one will show them: %s.", strings.Join(found.More, ", "))}
	}
	return err
}

func (d *draft) byNumber(l *loaded, ids []string) {
	a := &d.Answer
	for _, id := range ids {
		if l.rule(id) != nil {
			d.Found, a.Confidence = append(d.Found, id), confidence(1, 1, 1, 1)
		} else {
			a.Notes = append(a.Notes, fmt.Sprintf("The loaded copy (%s) has no recommendation %s. Numbers differ between editions.", l.versionName(), id))
		}
	}
	if d.Found == nil {
		a.Status, a.Reason, a.Answer = schemas.StatusClarification, schemas.ReasonLowConfidence, unclear
		a.FollowUpQuestions = []string{whichSubject}
	}
}

func (d *draft) assess(l *loaded, dialogue *triage.Dialogue, msg *message) (err error) {
	a, boundary := &d.Answer, msg.Boundary
	if msg.Case && dialogue.Escalated() {
		boundary = intent.Emergency
	}
	if boundary != "" {
		d.refuse(boundary)
	}
	if !msg.Case {
		return nil
	}
	assessment := dialogue.Assess()
	if a.Case, err = assessment.Report(l.Name() + ", " + l.versionName()); err != nil {
		return err
	}
	a.Notes = msg.remarks
	for _, m := range assessment.Met {
		d.Found = append(d.Found, m.Rule.ID)
	}
	for _, f := range assessment.FollowUps() {
		a.FollowUpQuestions = append(a.FollowUpQuestions, f.Text)
	}
	if boundary != "" {
		if d.Found != nil {
			a.Notes = append(a.Notes, "The facts also meet "+strings.Join(d.Found, ", ")+".")
		}
		if boundary == intent.Emergency {
			a.Notes = append(a.Notes, `The escalation stands until you say "not an emergency" or "emergency dealt with".`)
		} else if d.Found != nil {
			a.Notes = append(a.Notes, `Ask "Should I refer?" in this conversation for the wording.`)
		}
		return nil
	}
	if unread := a.Case.Unread; len(unread) > 0 {
		a.Notes = append(a.Notes, "Some of your words were not understood, were set aside or conflict. Check them before you rely on this answer.")
	}
	a.Confidence = confidence(assessment.Factors())
	if !assessment.Complete() {
		a.Status, a.Reason, a.Answer = schemas.StatusClarification, schemas.ReasonIncompleteCase, needsFacts
		if d.Found != nil {
			a.Notes = append(a.Notes, "Do not leave it here: at any age, these facts meet "+strings.Join(d.Found, ", ")+".")
		}
		if msg.Number == 1 {
			a.Notes = append(a.Notes, "This is the conversation's first message. If there were earlier ones, they have expired or were erased.")
		}
		return nil
	}
	a.Notes = append(a.Notes, assessment.Assumptions()...)
	for _, u := range a.Case.Unchecked {
		a.Notes = append(a.Notes, fmt.Sprintf("%s may apply, and this part of it is for you to judge: %q.", u.RuleID, u.Text))
	}
	return nil
}

// decide answers, asks or refuses, by the confidence.
func (d *draft) decide(l *loaded) {
	a := &d.Answer
	switch {
	case a.Confidence.Overall >= threshold:
		a.Status, d.Cited = schemas.StatusValidated, l.citations(d.Found, a.Case)
	case a.Case != nil && len(a.FollowUpQuestions) > 0:
		a.Status, a.Reason, a.Answer = schemas.StatusClarification, schemas.ReasonIncompleteCase, noneYet
	case a.Case != nil:
		a.Status, a.Reason, a.Answer = schemas.StatusRefused, schemas.ReasonNoMatch, noneMet
	case a.Confidence.Overall >= offTopic || d.Symptom:
		a.Status, a.Reason, a.Answer, a.Notes = schemas.StatusClarification, schemas.ReasonLowConfidence, unclear, nil
		a.FollowUpQuestions = []string{whichSubject}
	default:
		d.refuse(intent.Beyond)
		a.Notes = []string{"That the guideline is silent on something does not mean that it is harmless."}
		return
	}
	if a.Case != nil && a.Status != schemas.StatusValidated {
		a.Notes = append(a.Notes, "Only the facts listed were understood. If one is missing, give it in other words.")
		if ids := l.safetyNetting(); ids != nil {
			a.Notes = append(a.Notes, "For safety netting, see "+strings.Join(ids, " and ")+".")
		}
	}
	if len(l.Missing) > 0 {
		a.Notes = append(a.Notes, "The loaded copy lacks "+strings.Join(l.Missing[:min(len(l.Missing), 20)], ", ")+", which could not be considered.")
	}
	for _, r := range l.rules {
		if r.Cut && slices.ContainsFunc(d.Cited, func(c citation) bool { return c.Passage == r.ID }) {
			a.Notes = append(a.Notes, r.ID+" seems to be cut short in the loaded copy.")
		}
	}
}

func (l *loaded) safetyNetting() (ids []string) {
	for _, r := range l.rules {
		if strings.Contains(strings.ToLower(r.Path[0]), "safety net") {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func (l *loaded) rule(id string) *criteria.Rule {
	if i := slices.IndexFunc(l.rules, func(r criteria.Rule) bool { return r.ID == id }); i >= 0 {
		return &l.rules[i]
	}
	return nil
}
