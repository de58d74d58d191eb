package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/schemas"
)

// reference is what an undisturbed run ended with, and what each question gets from each version.
type reference struct {
	outcome
	quotes map[string]map[int][]string
}

// checker lists the ways in which an outcome breaks labelwire's promises.
type checker struct {
	outcome
	want     reference
	requests []schemas.Request
	poison   int
	// repliesLost is set when the broker lost its data. Replies that it had taken are then only in the API.
	repliesLost bool
	calm        time.Time
	cohort      int
	poisonLabel bool
	breaches    []string
}

func (c *checker) failf(format string, args ...any) {
	c.breaches = append(c.breaches, fmt.Sprintf(format, args...))
}

func (c *checker) check() []string {
	for what, diff := range map[string]string{
		"versions": cmp.Diff(c.want.Sets, c.Sets), "changes": cmp.Diff(c.want.Changes, c.Changes), "Qdrant's points": cmp.Diff(c.want.Points, c.Points),
	} {
		if diff != "" {
			c.failf("the %s differ from an undisturbed run's:\n%s", what, diff)
		}
	}
	c.checkAlerts()
	c.checkRevisions()
	c.checkReplies()
	for _, request := range c.requests {
		c.checkQuestion(request)
	}
	c.checkCohort()
	if late := c.LastRecall.Sub(c.calm); !c.calm.IsZero() && late > mostOutdated {
		c.failf("an answer was still outdated %s after the last version and fault", late)
	}
	records := slices.DeleteFunc(slices.Clone(c.Dead), isPoisonLabel)
	if labels := len(c.Dead) - len(records); labels > 1 || labels == 1 != c.poisonLabel {
		c.failf("a poison label was sent: %t, and the dead letters are %q", c.poisonLabel, c.Dead)
	}
	if strays := slices.DeleteFunc(slices.Clone(records), func(s string) bool { return strings.HasPrefix(s, "poison-") }); len(strays) > 0 || len(records) != c.poison {
		c.failf("%d poison records were sent, and the dead letters are %q", c.poison, c.Dead)
	}
	if !c.Trail.OK {
		c.failf("the audit chain is broken: %+v", c.Trail.Fault)
	}
	return c.breaches
}

// events returns a topic's events by id. A repeat must be the same event.
func events[T any](c *checker, topic string) map[string]T {
	first, decoded := map[string]kafka.Message{}, map[string]T{}
	for _, record := range c.Topics[topic] {
		id := header(record, "ce_id")
		if header(record, "ce_source") != "/labelwire" {
			continue
		}
		if earlier, repeated := first[id]; repeated && (string(earlier.Value) != string(record.Value) || string(earlier.Key) != string(record.Key)) {
			c.failf("%s has two different events under the id %s", topic, id)
		}
		var event T
		if err := json.Unmarshal(record.Value, &event); err != nil {
			c.failf("%s: %v", topic, err)
		}
		first[id], decoded[id] = record, event
	}
	return decoded
}

// checkAlerts follows each set's alerts from its first version to its current one, on the topic and at the receiver.
func (c *checker) checkAlerts() {
	next := map[string]map[int]int{}
	for _, set := range c.Sets {
		next[set.SetID] = map[int]int{}
	}
	alerts := events[schemas.Change](c, "label.changed")
	for id, bodies := range c.Hooks {
		if len(slices.Compact(slices.Clone(bodies))) > 1 {
			c.failf("the receiver got different bodies under the id %s", id)
		}
	}
	if len(c.Hooks) > len(alerts) {
		c.failf("the receiver got %d messages for %d alerts", len(c.Hooks), len(alerts))
	}
	for _, change := range alerts {
		if change.Event != schemas.EventChanged {
			continue
		}
		if _, twice := next[change.SetID][change.FromVersion]; twice {
			c.failf("the move of %s from version %d alerted under two ids", change.DrugName, change.FromVersion)
		}
		next[change.SetID][change.FromVersion] = change.ToVersion
		ids := 0
		for _, bodies := range c.Hooks {
			if strings.Contains(bodies[0], `"`+change.ID+`"`) {
				ids++
			}
		}
		if ids != 1 {
			c.failf("the receiver got change %s under %d ids", change.ID, ids)
		}
	}
	for _, set := range c.Sets {
		at, steps := 1, 0
		for ; next[set.SetID][at] > at; at = next[set.SetID][at] {
			steps++
		}
		if at != set.Current || steps != len(next[set.SetID]) {
			c.failf("%s is at version %d, and its alerts are %v", set.SetID, set.Current, next[set.SetID])
		}
	}
}

func (c *checker) checkRevisions() {
	heard, last := map[string][]int{}, map[string]schemas.Revision{}
	for _, revision := range events[schemas.Revision](c, "answer.revised") {
		heard[revision.AnswerID] = append(heard[revision.AnswerID], revision.Revision)
		if revision.Revision > last[revision.AnswerID].Revision {
			last[revision.AnswerID] = revision
		}
	}
	for id, answer := range c.Answers {
		var want []int
		for revision := 2; revision <= answer.Revision; revision++ {
			want = append(want, revision)
		}
		if !slices.Equal(slices.Sorted(slices.Values(heard[id])), want) || len(want) > 0 && last[id].State != answer.State {
			c.failf("answer %s is %s at revision %d, and subscribers heard of %v", id, answer.State, answer.Revision, heard[id])
		}
	}
}

func (c *checker) checkReplies() {
	replies := map[string]int{}
	for _, answer := range events[schemas.Answer](c, "query.replied") {
		replies[answer.ID]++
	}
	for id := range c.Answers {
		if replies[id] > 1 || replies[id] == 0 && !c.repliesLost && !strings.HasPrefix(id, copyPrefix) {
			c.failf("answer %s was published under %d ids", id, replies[id])
		}
	}
}

func (c *checker) checkCohort() {
	current := 0
	for _, answer := range c.Answers {
		if answer.Ref == cohortRef && answer.SupersededBy == "" && slices.Equal(quotesOf(answer), c.want.quotes[cohortQuestion][lastVersion]) {
			current++
		}
	}
	if current != c.cohort {
		c.failf("of a cohort of %d, %d have the current answer", c.cohort, current)
	}
}

func (c *checker) checkQuestion(request schemas.Request) {
	first := slices.DeleteFunc(slices.Collect(maps.Values(c.Answers)), func(a schemas.Answer) bool { return a.Ref != request.Ref || a.Supersedes != "" })
	if len(first) != 1 {
		c.failf("question %s has %d answers", request.Ref, len(first))
		return
	}
	held := first[0]
	if steps := c.Steps[held.ID]; steps["retrieve"] != 1 || steps["extract"] != 1 || steps["validate"] != 1 {
		c.failf("question %s passed the stages %v times", request.Ref, steps)
	}
	if held.Status == schemas.StatusError || held.Reason == schemas.ReasonValidationFailed || held.Reason == schemas.ReasonDrugNotFound {
		c.failf("question %s got %q, which no version warrants", request.Ref, held.Answer)
	}
	byVersion := c.want.quotes[request.Question]
	for {
		if version := held.LabelChoice.Version; !slices.Equal(quotesOf(held), byVersion[version]) {
			c.failf("question %s got %q from version %d, which says %q", request.Ref, held.Answer, version, byVersion[version])
		}
		if held.SupersededBy == "" {
			break
		}
		held = c.Answers[held.SupersededBy]
	}
	var quotes []string
	if held.State != schemas.StateWithdrawn {
		quotes = quotesOf(held)
	}
	if want := byVersion[lastVersion]; !slices.Equal(quotes, want) && (len(quotes) > 0 || request.Standing) {
		c.failf("question %s (%s) has the stale answer %q; the label now says %q", request.Ref, request.Question, quotes, want)
	}
	if held.State == schemas.StateWithdrawn {
		silent := false
		for version := held.LabelChoice.Version + 1; version <= lastVersion; version++ {
			silent = silent || len(byVersion[version]) == 0
		}
		if !silent {
			c.failf("question %s was withdrawn, though every later version answers it", request.Ref)
		}
	}
}
