package wording

import (
	"slices"
	"testing"
	"time"

	"github.com/labelwire/labelwire/schemas"
)

func TestWhatHappenedToTheLabel(t *testing.T) {
	for _, c := range []struct {
		event, category      string
		from, to             int
		step, title, summary string
	}{
		{schemas.EventChanged, schemas.CategorySafety, 3, 4, "v3 to v4", "safety change, v3 to v4", "Most severe: Here"},
		{schemas.EventChanged, schemas.CategoryOther, 4, 3, "v4 to v3", "other change, v4 to v3", "Most severe: Here"},
		{schemas.EventChanged, schemas.CategoryPackaging, 3, 4, "v3 to v4", "packaging change, v3 to v4", "Here"},
		{schemas.EventChanged, schemas.CategoryNone, 3, 4, "v3 to v4", "no difference, v3 to v4", "Here"},
		{schemas.EventAdded, schemas.CategoryOther, 0, 2, "new, v2", "new label", "Here"},
		{schemas.EventAdded, schemas.CategoryOther, 2, 2, "listed again", "label listed again", "Here"},
		{schemas.EventRemoved, schemas.CategoryOther, 2, 0, "removed", "label removed", "Here"},
		{schemas.EventReplaced, schemas.CategorySafety, 2, 0, "replaced", "label replaced", "Here"},
	} {
		change := schemas.Change{Event: c.event, Category: c.category, FromVersion: c.from, ToVersion: c.to, DrugName: "Alphex", Labeler: "Acme", Summary: "Here"}
		got, want := []string{Step(change), Title(change), Summary(change)}, []string{c.step, "Alphex (Acme): " + c.title, c.summary}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	east := time.Date(2025, 3, 2, 1, 30, 0, 0, time.FixedZone("east", 5*3600))
	reviewed := schemas.Change{Category: schemas.CategoryUse, Reviews: []schemas.Review{
		{Decision: schemas.DecisionDone, Reviewer: "First"}, {Decision: schemas.DecisionActionNeeded, Reviewer: "Second", Timestamp: east},
	}}
	none, safety := schemas.Change{Category: schemas.CategoryNone}, schemas.Change{Category: schemas.CategorySafety}
	for _, c := range [][2]string{
		{Title(schemas.Change{Event: schemas.EventRemoved, DrugName: "XG1"}), "XG1: label removed"},
		{Effective(schemas.Change{FromDate: "2024-01-05", ToDate: "2025-02-06"}), "effective 2024-01-05 to 2025-02-06"},
		{Effective(schemas.Change{ToDate: "2025-02-06"}), ""},
		{Remarks(schemas.Change{Summary: "Warnings."}), "Warnings"},
		{
			Remarks(schemas.Change{Summary: "Warnings", Undeclared: true, NotCompared: 1}),
			"Warnings. Has a safety edit not declared in Recent Major Changes. 1 changed image not compared",
		},
		{ReviewState(none), "not reviewed"},
		{ReviewState(reviewed), "action needed"},
		{Review(none), "not reviewed"},
		{Review(reviewed), "action needed (Second, 2025-03-01)"},
		{Time(east), "2025-03-01 20:30 UTC"},
		{Tally(nil), "No change was recorded."},
		{Tally([]schemas.Change{reviewed}), "1 change: 1 use. Not yet reviewed: 0."},
		{Tally([]schemas.Change{none, reviewed, safety, none}), "4 changes: 1 safety, 1 use, 2 with no difference. Not yet reviewed: 3."},
		{AndAbove(schemas.CategorySafety), "safety only"},
		{AndAbove(schemas.CategoryUse), "use and above"},
		{AndAbove(schemas.CategoryNone), "every version"},
		{Count(0, "edit"), "0 edits"},
		{Sentence("école"), "École"},
		{Sentence(""), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestImagesAreFlaggedWhereNothingElseDrawsAReviewer(t *testing.T) {
	for category, want := range map[string][]string{
		schemas.CategoryEditorial: {"undeclared", "2 changed images not compared"},
		schemas.CategorySafety:    {"undeclared"},
	} {
		if got := Flags(schemas.Change{Category: category, Undeclared: true, NotCompared: 2}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", category, got, want)
		}
	}
}

func TestSections(t *testing.T) {
	for _, c := range []struct {
		section                  schemas.SectionChange
		heading, parents, former string
		remarks                  []string
	}{
		{schemas.SectionChange{Kind: schemas.KindModified, Path: "A > B > C"}, "C", "A > B", "", nil},
		{schemas.SectionChange{Kind: schemas.KindModified, Path: "A > New", OldPath: "A > Old"}, "New", "A", "", nil},
		{schemas.SectionChange{Kind: schemas.KindModified, Path: "A > C", OldPath: "B > C"}, "C", "A", "was: B > C", nil},
		{schemas.SectionChange{Kind: schemas.KindMoved, Path: "A > 2 C", OldPath: "A > 1 C"}, "2 C", "A", "was: A > 1 C", []string{"section moved"}},
		{schemas.SectionChange{Kind: schemas.KindAdded, Undeclared: true}, "Untitled section", "", "", []string{"section added", Undeclared}},
		{schemas.SectionChange{Kind: schemas.KindRemoved, Path: "HIGHLIGHTS > C", Highlight: true}, "Highlights: C", "", "", []string{"section removed"}},
	} {
		s := c.section
		got := append([]string{SectionHeading(s), SectionParents(s), FormerPath(s)}, SectionRemarks(s)...)
		if want := append([]string{c.heading, c.parents, c.former}, c.remarks...); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
