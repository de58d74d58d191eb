package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func guidelineFactsCommand(c *cli) *cobra.Command {
	var update schemas.CaseUpdate
	var age, sex string
	var present, absent, unsure []string
	cmd := &cobra.Command{
		Use:   "facts CONVERSATION",
		Short: "List a case's facts with their ids, or state, remove or confirm them",
		Example: `  labelwire guideline facts room-4
  labelwire guideline facts room-4 --age 54 --add "left breast lump, 2 cm" --remove finding:cough
  labelwire guideline facts room-4 --confirm`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			add := func(kind, state string, texts ...string) {
				for _, text := range texts {
					update.Facts = append(update.Facts, schemas.Fact{Kind: kind, Text: text, State: state})
				}
			}
			if cmd.Flags().Changed("age") {
				add(schemas.FactAge, schemas.FactPresent, age)
			}
			if cmd.Flags().Changed("sex") {
				add(schemas.FactSex, schemas.FactPresent, sex)
			}
			add(schemas.FactFinding, schemas.FactPresent, present...)
			add(schemas.FactFinding, schemas.FactAbsent, absent...)
			add(schemas.FactFinding, schemas.FactUnsure, unsure...)
			if update.Facts == nil && update.Remove == nil && !update.Confirm && !update.NewPatient && !update.ClearEmergency {
				return c.listFacts(cmd, args[0])
			}
			request := schemas.Request{Corpus: schemas.CorpusGuideline, SessionID: args[0], Case: &update}
			if err := corpus.Check(request); err != nil {
				return usageError{err}
			}
			return c.with(cmd, app.Asking, func(ctx context.Context, api *apiclient.Client) error {
				_, err := c.askGuideline(ctx, api, request)
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&age, "age", "", `state the age, such as 54 or "18 months"`)
	flags.StringVar(&sex, "sex", "", "state the sex: female or male")
	flags.StringArrayVar(&present, "add", nil, "state a finding or a result; may be repeated")
	flags.StringArrayVar(&absent, "absent", nil, "state that a finding is absent; may be repeated")
	flags.StringArrayVar(&unsure, "unsure", nil, "state that a finding may be present; may be repeated")
	flags.StringArrayVar(&update.Remove, "remove", nil, "remove a fact, or dismiss unread words, by id; may be repeated")
	flags.BoolVar(&update.Confirm, "confirm", false, "accept the facts as they are shown")
	flags.BoolVar(&update.NewPatient, "new-patient", false, "set the earlier facts aside")
	flags.BoolVar(&update.ClearEmergency, "clear-emergency", false, "end the escalation")
	return cmd
}

func (c *cli) listFacts(cmd *cobra.Command, id string) error {
	return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
		var conversation store.Conversation
		if err := api.Get(ctx, conversationPath(id), nil, &conversation); err != nil {
			return err
		}
		report := conversation.Latest().Case
		if report == nil {
			return errors.New("the conversation holds no case")
		}
		return c.emit(report, func() {
			for _, fact := range report.Facts {
				c.printf("%-32s %-8s %s\n", fact.ID, fact.State, fact.Text)
			}
			for _, unread := range report.Unread {
				c.printf("%-32s %-8s %q: %s\n", unread.ID, "unread", unread.Text, unread.Why)
			}
		})
	})
}

func guidelineCasesCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "cases",
		Short: "List your open cases, latest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				none := true
				err := apiclient.Each(ctx, api, "/guideline/conversations", nil, func(open store.OpenCase) error {
					none = false
					return c.emit(open, func() {
						c.printf("%s  %s  %s\n    %s\n", open.ID, wording.Time(open.UpdatedAt), open.Standing(), open.Summary)
					})
				})
				if err == nil && none && !c.json {
					c.notef("You have no open case.")
				}
				return err
			})
		},
	}
}

// printCase shows what was understood of a patient and what was not, and which facts met which criteria.
func (c *cli) printCase(report *schemas.Case) {
	if report == nil {
		return
	}
	for _, alarm := range report.Emergency {
		c.printf("Alarm: %q: %s\n", alarm.Text, alarm.Why)
	}
	byState := map[string][]string{"": report.Background}
	for _, fact := range report.Facts {
		byState[fact.State] = append(byState[fact.State], fact.Text)
	}
	for _, line := range [][2]string{{"Facts: ", schemas.FactPresent}, {"Not:   ", schemas.FactAbsent}, {"Maybe: ", schemas.FactUnsure}, {"Aside: ", ""}} {
		if facts := byState[line[1]]; facts != nil {
			c.printf("%s%s\n", line[0], strings.Join(facts, "; "))
		}
	}
	for _, unread := range report.Unread {
		c.printf("Check: %q: %s\n", unread.Text, unread.Why)
	}
	for _, met := range report.Met {
		c.printf("Met:   %s, %s\n", met.RuleID, commaSeparated(strings.ReplaceAll(met.ActionType, "_", " "), met.CancerSite))
		for _, pair := range met.Criteria {
			c.printf("         %s  <-  %s\n", pair.Criterion, pair.Fact)
		}
	}
}
