package schemas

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

// Change is what differs between two versions of a label: the value of label.changed.
type Change struct {
	ID          string          `json:"id"`
	Event       string          `json:"event" enum:"changed,added,removed,replaced"`
	SetID       string          `json:"set_id"`
	DrugName    string          `json:"drug_name"`
	Labeler     string          `json:"labeler"`
	FromVersion int             `json:"from_version"`
	ToVersion   int             `json:"to_version"`
	Category    string          `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Severity    int             `json:"severity" doc:"higher is more severe"`
	Sections    []SectionChange `json:"sections"`
}

// SectionChange is one section that differs.
type SectionChange struct {
	TopLOINCCode string `json:"top_loinc_code"`
	LOINCCode    string `json:"loinc_code"`
	Path         string `json:"path"`
	Kind         string `json:"kind" enum:"added,removed,modified,moved"`
	Category     string `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Edits        []Edit `json:"edits"`
}

// Edit is a pair of whole units, one of which may be empty.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
}
