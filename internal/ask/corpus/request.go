package corpus

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

// Limits on a request, in characters.
const (
	MaxQuestion = 4000
	MaxField    = 500
	// maxSetIDs leaves room for the set ids of the largest class answer.
	maxSetIDs = 1000
)

// maxFacts bounds those of one request, each of which is read again for every later message.
const maxFacts = 20

// Check returns what is wrong with a request, if anything. Its messages never repeat the question.
func Check(r schemas.Request) error {
	for name, value := range map[string]string{"ref": r.Ref, "drug": r.Drug, "set_id": r.SetID, "user_id": r.UserID, "session_id": r.SessionID} {
		limit := MaxField
		if name == "set_id" && strings.Contains(value, ",") {
			limit = maxSetIDs
		}
		if utf8.RuneCountInString(value) > limit || strings.ContainsRune(value, 0) {
			return apierr.Invalid("%s must be text of at most %d characters", name, limit)
		}
	}
	_, badDate := time.Parse(time.DateOnly, r.AsOf)
	switch length := utf8.RuneCountInString(r.Question); {
	case strings.TrimSpace(r.Question) == "" && r.Case == nil:
		return apierr.Invalid("the question is empty")
	case length > MaxQuestion:
		return apierr.Invalid("the question has %d characters, and the limit is %d", length, MaxQuestion)
	case strings.ContainsRune(r.Question, 0):
		return apierr.Invalid("the question holds a NUL character")
	case r.AsOf != "" && badDate != nil:
		return apierr.Invalid("as_of must be a date written YYYY-MM-DD")
	case r.Version < 0:
		return apierr.Invalid("version must be a positive number")
	case r.Version != 0 && r.AsOf != "":
		return apierr.Invalid("give either version or as_of, not both")
	case r.Corpus != "" && r.Corpus != schemas.CorpusLabels && r.Corpus != schemas.CorpusGuideline:
		return apierr.Invalid("corpus must be %q or %q", schemas.CorpusLabels, schemas.CorpusGuideline)
	case r.Case != nil && r.Corpus != schemas.CorpusGuideline:
		return apierr.Invalid("case needs the corpus %q", schemas.CorpusGuideline)
	case r.Case != nil:
		return checkUpdate(*r.Case)
	}
	return nil
}

func checkUpdate(u schemas.CaseUpdate) error {
	isText := func(s string) bool {
		return strings.TrimSpace(s) != "" && utf8.RuneCountInString(s) <= MaxField && !strings.ContainsRune(s, 0)
	}
	if len(u.Facts) > maxFacts || len(u.Remove) > 5*maxFacts {
		return apierr.Invalid("one message may state at most %d facts, and remove %d", maxFacts, 5*maxFacts)
	}
	if slices.ContainsFunc(u.Remove, func(id string) bool { return !isText(id) }) {
		return apierr.Invalid("remove must hold ids")
	}
	for i, fact := range u.Facts {
		switch {
		case !isText(fact.Text):
			return apierr.Invalid("fact %d needs a text of 1 to %d characters", i+1, MaxField)
		case !slices.Contains([]string{schemas.FactAge, schemas.FactSex, schemas.FactFinding, schemas.FactResult}, fact.Kind):
			return apierr.Invalid("the kind of fact %d must be age, sex, finding or result", i+1)
		case !slices.Contains([]string{schemas.FactPresent, schemas.FactAbsent, schemas.FactUnsure}, fact.State):
			return apierr.Invalid("the state of fact %d must be present, absent or unsure", i+1)
		}
	}
	return nil
}

// CorpusOf returns the name of the corpus that a request is put to.
func CorpusOf(r schemas.Request) string {
	if r.Corpus == schemas.CorpusGuideline {
		return schemas.CorpusGuideline
	}
	return schemas.CorpusLabels
}

// Corpora holds each corpus by name.
type Corpora map[string]Corpus

// For returns the corpus that serves a question. A faulty request gets one that answers with the fault.
func (c Corpora) For(q Question) Corpus {
	if err := Check(q.Request); err != nil {
		return rejection{err}
	}
	if corpus := c[CorpusOf(q.Request)]; corpus != nil {
		return corpus
	}
	return rejection{apierr.Invalid("the %s corpus is not available", CorpusOf(q.Request))}
}

type rejection struct{ cause error }

func (rejection) Retrieve(context.Context, Question) (Step, error) { return Step{}, nil }

func (rejection) Extract(context.Context, Question, json.RawMessage) (Step, error) {
	return Step{}, nil
}

func (r rejection) Validate(context.Context, Question, json.RawMessage) (Result, error) {
	return Result{
		Answer: schemas.Answer{Status: schemas.StatusError, Reason: schemas.ReasonBadRequest, Answer: r.cause.Error()},
		Trace:  Trace{Detail: map[string]string{"error": r.cause.Error()}},
	}, nil
}
