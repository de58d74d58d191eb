package wording

import (
	"fmt"
	"strings"
	"time"

	"github.com/labelwire/labelwire/schemas"
)

// NotReviewed is the state of a change that has no review.
const NotReviewed = "not reviewed"

// Decisions lists the values of a review's decision, in the order in which they are offered.
var Decisions = []string{schemas.DecisionNoAction, schemas.DecisionActionNeeded, schemas.DecisionEscalated, schemas.DecisionDone}

// Decision names a decision.
func Decision(decision string) string { return strings.ReplaceAll(decision, "_", " ") }

// LatestReview returns the review that stands, or nil.
func LatestReview(c schemas.Change) *schemas.Review {
	if len(c.Reviews) == 0 {
		return nil
	}
	return &c.Reviews[len(c.Reviews)-1]
}

// ReviewState names the decision that stands.
func ReviewState(c schemas.Change) string {
	if r := LatestReview(c); r != nil {
		return Decision(r.Decision)
	}
	return NotReviewed
}

// Review is ReviewState with who decided, and when.
func Review(c schemas.Change) string {
	if r := LatestReview(c); r != nil {
		return fmt.Sprintf("%s (%s, %s)", Decision(r.Decision), r.Reviewer, r.Timestamp.UTC().Format(time.DateOnly))
	}
	return NotReviewed
}
