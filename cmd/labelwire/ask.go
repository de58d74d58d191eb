package main

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/schemas"
)

func askCommand(c *cli) *cobra.Command {
	var request schemas.Request
	cmd := &cobra.Command{
		Use:     "ask QUESTION",
		Short:   "Answer a question with the label's own words, or refuse",
		Example: `  labelwire ask "What are the contraindications of lisinopril?"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			request.Question = strings.Join(words, " ")
			if err := corpus.Check(request); err != nil {
				return usageError{err}
			}
			return send(c, cmd, app.Asking, http.MethodPost, "/questions", request, c.printAnswer)
		},
	}
	cmd.Flags().StringVar(&request.SetID, "set-id", "", "answer from this label, or from each of several parted by commas")
	versionFlags(cmd, &request.Version, &request.AsOf)
	cmd.Flags().BoolVar(&request.Standing, "standing", false, "if it is refused, keep it alive until a label answers it")
	cmd.Flags().StringVar(&request.Ref, "ref", "", "your own id for the question, returned in the answer")
	cmd.Flags().StringVar(&request.UserID, "user", "", "who is asking, for the audit trail")
	return cmd
}

func answerCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "answer ID",
		Short: "Print a stored answer, with its present state",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return get(c, cmd, "/answers/"+url.PathEscape(args[0]), nil, c.printAnswer)
		},
	}
}

func (c *cli) printAnswer(a schemas.Answer) {
	switch a.State {
	case schemas.StateSuperseded:
		c.printf("SUPERSEDED: this answer is out of date. See `labelwire answer %s`.\n", a.SupersededBy)
		if a.Currency != nil && a.Currency.ChangeID != "" {
			c.printf("It was superseded on %s, by `labelwire diff %s`.\n", a.Currency.RevisedAt.Format(time.DateOnly), a.Currency.ChangeID)
		}
		c.printf("\n")
	case schemas.StateWithdrawn:
		c.printf("WITHDRAWN: %s\n\n", answers.WhyWithdrawn(a))
	default:
		if standing := cmp.Or(answers.Caution(a), answers.Confirmation(a)); standing != "" {
			c.printf("%s\n\n", standing)
		}
	}
	c.printf("%s\n\n", a.Answer)
	c.printCase(a.Case)
	if choice := a.LabelChoice; choice.SetID != "" && len(a.LabelChoices) < 2 {
		c.printf("Label: %s\n", commaSeparated(choice.DrugName, choice.Form, choice.Route, choice.Status, choice.Labeler))
		c.printf("       set %s, version %d. %s\n", choice.SetID, choice.Version, choice.Why)
		if choice.Warning != "" && !slices.Contains(a.Notes, choice.Warning) {
			c.printf("Note:  %s\n", choice.Warning)
		}
	}
	for _, note := range a.Notes {
		c.printf("Note:  %s\n", note)
	}
	for _, p := range a.SeeAlso {
		c.printf("See:   %s, in %s\n       labelwire label %s --version %d\n", p.SectionPath, p.Label(), p.SetID, p.Version)
	}
	if a.FetchCommand != "" {
		c.printf("Fetch: %s\n", a.FetchCommand)
	}
	for _, other := range a.Alternatives {
		c.printf("Also:  --set-id %s  %s\n", other.SetID, commaSeparated(other.DrugName, other.Form, other.Route, other.Status))
	}
	for _, next := range a.FollowUpQuestions {
		c.printf("Next:  %s\n", next)
	}
	switch {
	case a.Status != schemas.StatusValidated:
		c.printf("Answer %s: %s (%s)\n", a.ID, a.Status, a.Reason)
	case a.Method.DecidedBy == schemas.DecidedByLLM:
		c.printf("Answer %s: %s, chosen by an LLM\n", a.ID, a.State)
	default:
		c.printf("Answer %s: %s, confidence %.2f\n", a.ID, a.State, a.Confidence.Overall)
	}
	if a.Disclaimer != "" {
		c.printf("\n%s\n", a.Disclaimer)
	}
}
