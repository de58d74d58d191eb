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
		return fmt.Sprintf("%s (%s, %s)", Decision(r.Decision), Reviewer(*r), r.Timestamp.UTC().Format(time.DateOnly))
	}
	return NotReviewed
}

// Reviewer gives the name that was typed, and the key that vouches for it.
func Reviewer(r schemas.Review) string {
	switch r.Key {
	case "":
		return r.Reviewer
	case r.Reviewer:
		return "key " + r.Key
	}
	return "key " + r.Key + ", as " + r.Reviewer
}

// Reviews gives each review of a change with its note, oldest first, and then its assignment.
func Reviews(c schemas.Change) (lines []string) {
	for _, r := range c.Reviews {
		line := fmt.Sprintf("%s (%s, %s)", Decision(r.Decision), Reviewer(r), Time(r.Timestamp))
		if r.ChangeID != c.ID {
			line += ", " + OfWiderChange
		}
		if r.Note != "" {
			line += ": " + r.Note
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		lines = []string{NotReviewed}
	}
	if c.Assignment != nil {
		lines = append(lines, Assignment(c))
	}
	return lines
}

// OfWiderChange is said of a review that followed its change.
const OfWiderChange = "made before a late version split the change"

// Assignment says who has a change and by when, or is "".
func Assignment(c schemas.Change) string {
	switch a := c.Assignment; {
	case a == nil:
		return ""
	case a.Due == "":
		return "assigned to " + a.Assignee
	case a.Due < time.Now().UTC().Format(time.DateOnly) && ReviewState(c) != Decision(schemas.DecisionDone) && ReviewState(c) != Decision(schemas.DecisionNoAction):
		return "assigned to " + a.Assignee + ", overdue since " + a.Due
	default:
		return "assigned to " + a.Assignee + ", due " + a.Due
	}
}
