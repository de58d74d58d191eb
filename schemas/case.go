package schemas

// Case is how a patient stands against the guideline. It is returned to the asker, and is never published on a topic.
type Case struct {
	Facts        []Fact          `json:"facts" doc:"all that was understood of the conversation so far"`
	Urgency      string          `json:"urgency,omitempty" doc:"the highest among the recommendations that are met"`
	Met          []MetRule       `json:"met" doc:"most urgent first"`
	Unchecked    []UncheckedRule `json:"unchecked" doc:"wording that may apply, and that the clinician must judge"`
	ReferralNote string          `json:"referral_note,omitempty" doc:"a draft in plain text, where a referral is indicated"`
}

// Values of Fact.Kind.
const (
	FactAge     = "age"
	FactSex     = "sex"
	FactFinding = "finding"
	FactResult  = "result"
)

// Values of Fact.State.
const (
	FactPresent = "present"
	FactAbsent  = "absent"
	FactUnsure  = "unsure"
)

// Fact is one thing that is known of a patient.
type Fact struct {
	Kind  string `json:"kind" enum:"age,sex,finding,result"`
	Text  string `json:"text"`
	State string `json:"state" enum:"present,absent,unsure"`
}

// MetRule is a recommendation whose criteria a case meets.
type MetRule struct {
	RuleID     string         `json:"rule_id"`
	ActionType string         `json:"action_type"`
	Urgency    string         `json:"urgency,omitempty"`
	CancerSite string         `json:"cancer_site,omitempty"`
	Criteria   []MetCriterion `json:"criteria"`
}

// MetCriterion pairs a criterion with the fact that met it.
type MetCriterion struct {
	Criterion string `json:"criterion"`
	Fact      string `json:"fact"`
}

// UncheckedRule is part of a recommendation that could not be turned into a criterion.
type UncheckedRule struct {
	RuleID string `json:"rule_id"`
	Text   string `json:"text"`
}
