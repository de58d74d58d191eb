package schemas

import (
	"slices"
	"time"
)

// Values of Change.Category, highest first.
const (
	CategorySafety    = "safety"
	CategoryUse       = "use"
	CategoryOther     = "other"
	CategoryPackaging = "packaging"
	CategoryEditorial = "editorial"
	CategoryNone      = "none"
)

// Values of Change.Event.
const (
	EventChanged  = "changed"
	EventAdded    = "added"
	EventRemoved  = "removed"
	EventReplaced = "replaced"
)

// Values of SectionChange.Kind and Edit.Kind.
const (
	KindAdded    = "added"
	KindRemoved  = "removed"
	KindModified = "modified"
	KindMoved    = "moved"
)

// Values of Change.Importance, highest first.
const (
	ImportanceMajor   = "major"
	ImportanceMinor   = "minor"
	ImportanceNothing = "nothing"
)

// TitleUnit is the UnitRef.Unit of a section's title.
const TitleUnit = -1

var categories = []string{CategoryNone, CategoryEditorial, CategoryPackaging, CategoryOther, CategoryUse, CategorySafety}

// CategoryRank orders categories, from 0 for none to 5 for safety. It is -1 for anything else.
func CategoryRank(category string) int { return slices.Index(categories, category) }

// CategoriesFrom returns a category and all higher ones. For anything else it returns all.
func CategoriesFrom(lowest string) []string {
	return slices.Clone(categories[max(0, CategoryRank(lowest)):])
}

// Change is what differs between two versions of a label: the value of label.changed.
type Change struct {
	ID          string          `json:"id"`
	Event       string          `json:"event" enum:"changed,added,removed,replaced"`
	SetID       string          `json:"set_id"`
	DrugName    string          `json:"drug_name"`
	GenericName string          `json:"generic_name,omitempty"`
	Labeler     string          `json:"labeler"`
	FromVersion int             `json:"from_version" doc:"0 for a new label"`
	ToVersion   int             `json:"to_version" doc:"0 for a removed or replaced label"`
	FromDate    string          `json:"from_date,omitempty" doc:"effective date of from_version, as exact as the label gives it"`
	ToDate      string          `json:"to_date,omitempty" doc:"effective date of to_version, as exact as the label gives it"`
	Category    string          `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Severity    int             `json:"severity" doc:"0 to 100; higher is more severe"`
	Summary     string          `json:"summary,omitempty" doc:"one line that says where the label changed"`
	Undeclared  bool            `json:"undeclared,omitempty" doc:"some section is undeclared"`
	NotCompared int             `json:"images_not_compared,omitempty" doc:"how many images were replaced, added or removed"`
	Fingerprint string          `json:"fingerprint,omitempty" doc:"equal for changes that make the same edits of substance"`
	Sections    []SectionChange `json:"sections"`

	Importance string     `json:"importance,omitempty" enum:"major,minor,nothing" doc:"how much it seems to matter; unlike category, it can err downwards"`
	Headlines  []Headline `json:"headlines,omitzero" doc:"what is new in a major change, most important first; they are a selection from the edits"`

	SuccessorSetID   string `json:"successor_set_id,omitempty" doc:"for a replaced label, the set that replaces it"`
	SuccessorVersion int    `json:"successor_version,omitempty" doc:"the version of that set with which sections compares it"`
	WithdrawnVersion int    `json:"withdrawn_version,omitempty" doc:"set if the labeler changed nothing: the operator withdrew from_version, which was loaded by mistake"`
	Truncated        bool   `json:"truncated,omitempty" doc:"edits were left out for size; href has them"`
	Href             string `json:"href,omitempty" doc:"the API path of the whole change"`

	Date       string    `json:"date,omitempty" doc:"the day it was announced (UTC), or for backfill the day it took effect: the first of a bare month or year, and with no date the day it was recorded"`
	DetectedAt time.Time `json:"detected_at,omitzero" doc:"when it was recorded"`
	Alerted    bool      `json:"alerted,omitempty" doc:"it was announced, unlike backfill and late versions"`
	ReplacedBy []string  `json:"replaced_by,omitempty" doc:"ids of the changes into which a late version split this one"`
	Retracted  bool      `json:"retracted,omitempty" doc:"a version that it compares has since been withdrawn"`
	Reviews    []Review  `json:"reviews,omitempty" doc:"oldest first, with those of a change that a late version split into this one"`

	Assignment *Assignment `json:"assignment,omitempty"`
}

// Headline is one piece of news, in the label's own words.
type Headline struct {
	Kind      string   `json:"kind" enum:"boxed_warning,contraindication,warning,interaction,adverse_reaction,indication,population,dosage"`
	Action    string   `json:"action" enum:"added,removed,changed"`
	Text      string   `json:"text" doc:"at most 400 characters of the new version, or of the old one if they were removed"`
	CutBefore bool     `json:"cut_before,omitempty" doc:"the sentence, item or row begins before text"`
	CutAfter  bool     `json:"cut_after,omitempty" doc:"it goes on after text"`
	Words     []string `json:"words,omitempty" doc:"where only part of text came or went, that part"`
	Was       []string `json:"was,omitempty" doc:"for a change, the words that gave way"`
	Context   []string `json:"context,omitempty" doc:"what text stands under: a heading, a lead-in, a table's caption and header row"`
	Path      string   `json:"path"`
	Highlight bool     `json:"highlight,omitempty" doc:"the section is part of the Highlights"`
	SectionID string   `json:"section_id,omitempty" doc:"in the version that text is from"`
	Unit      int      `json:"unit" doc:"index in that section's units, or -1 for its title"`
}

// SectionChange is one section that differs.
type SectionChange struct {
	TopLOINCCode string `json:"top_loinc_code"`
	LOINCCode    string `json:"loinc_code"`
	Path         string `json:"path"`
	OldPath      string `json:"old_path,omitempty" doc:"where it differs from path"`
	OldSectionID string `json:"old_section_id,omitempty"`
	NewSectionID string `json:"new_section_id,omitempty"`
	Highlight    bool   `json:"highlight,omitempty" doc:"the section is part of the Highlights"`
	Kind         string `json:"kind" enum:"added,removed,modified,moved"`
	Category     string `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Severity     int    `json:"severity"`
	Undeclared   bool   `json:"undeclared,omitempty" doc:"a safety change that Recent Major Changes would be expected to list, and does not"`
	Edits        []Edit `json:"edits"`
}

// Edit is a pair of whole units, one of which may be empty. Where sentences were split or merged, a side holds
// several units, a line each.
type Edit struct {
	Old         string    `json:"old"`
	New         string    `json:"new"`
	Kind        string    `json:"kind" enum:"added,removed,modified,moved"`
	Category    string    `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Severity    int       `json:"severity"`
	Note        string    `json:"note,omitempty" doc:"what the two texts do not show, such as where the words came from"`
	Context     []string  `json:"context,omitempty" doc:"what the words stand under: a heading, a lead-in, a table's caption and header row"`
	NotCompared bool      `json:"not_compared,omitempty" doc:"an image, whose content was not compared"`
	Fingerprint string    `json:"fingerprint,omitempty" doc:"equal for the same edit in another labeler's label"`
	OldUnits    []UnitRef `json:"old_units,omitempty" doc:"where old stands in from_version"`
	NewUnits    []UnitRef `json:"new_units,omitempty" doc:"where new stands in to_version"`
}

// UnitRef names one unit of one version.
type UnitRef struct {
	SectionID string `json:"section_id"`
	Unit      int    `json:"unit" doc:"index in the section's units, or -1 for its title"`
}

// Values of Review.Decision.
const (
	DecisionNoAction     = "no_action"
	DecisionActionNeeded = "action_needed"
	DecisionEscalated    = "escalated"
	DecisionDone         = "done"
)

// Review is one person's assessment of a change. It is never edited: a later review takes its place.
type Review struct {
	ChangeID  string    `json:"change_id"`
	Reviewer  string    `json:"reviewer"`
	Key       string    `json:"key,omitempty" doc:"the name of the API key that made it; reviewer is only what was typed"`
	Decision  string    `json:"decision" enum:"no_action,action_needed,escalated,done"`
	Note      string    `json:"note,omitempty"`
	Timestamp time.Time `json:"timestamp"`
}

// Assignment says who is to review a change.
type Assignment struct {
	Assignee  string    `json:"assignee"`
	Due       string    `json:"due,omitempty" doc:"a day"`
	Timestamp time.Time `json:"timestamp"`
}
