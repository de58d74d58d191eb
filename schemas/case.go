package schemas

// Case is how a patient stands against the guideline. It is returned to the asker, and is never published on a topic.
type Case struct {
	Facts        []Fact          `json:"facts" doc:"all that was understood of the conversation so far"`
	Urgency      string          `json:"urgency,omitempty" doc:"the highest among the recommendations that are met"`
	Met          []MetRule       `json:"met" doc:"most urgent first"`
	Unchecked    []UncheckedRule `json:"unchecked" doc:"wording that may apply, and that the clinician must judge"`
	ReferralNote string          `json:"referral_note,omitempty" doc:"a draft in plain text, where a referral is indicated"`
	Unread       []Unread        `json:"unread,omitzero" doc:"the user's words that were not accounted for, were set aside or conflict; empty when all was understood"`
	Emergency    []Alarm         `json:"emergency,omitempty" doc:"why the case is escalated; it stays so until the clinician clears it"`
	Background   []string        `json:"background,omitempty" doc:"conditions, medicines and normal findings that were not checked against any recommendation"`
	Confirmed    bool            `json:"confirmed,omitempty" doc:"the clinician has confirmed the facts, and none has changed since"`
}

// CaseUpdate is what a clinician states outright. It is applied in the order of its fields, with any message before Facts.
type CaseUpdate struct {
	NewPatient     bool     `json:"new_patient,omitempty" doc:"set the earlier facts aside"`
	ClearEmergency bool     `json:"clear_emergency,omitempty" doc:"end the escalation"`
	Remove         []string `json:"remove,omitempty" doc:"ids of facts to remove, or of unread words to dismiss"`
	Facts          []Fact   `json:"facts,omitempty" doc:"at most 20 facts to add; one with an id replaces that fact"`
	Confirm        bool     `json:"confirm,omitempty" doc:"accept the facts as they are shown, which also dismisses all unread words"`
}

// Span is some of the clinician's words.
type Span struct {
	Message int    `json:"message" doc:"the message's place in the conversation, from 1"`
	Entry   int    `json:"entry,omitempty" doc:"if they came in a CaseUpdate, their place among its facts, from 1"`
	Start   int    `json:"start" doc:"in bytes of UTF-8"`
	End     int    `json:"end"`
	Text    string `json:"text"`
}

// Unread is words that the clinician is asked about.
type Unread struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Why      string `json:"why"`
	FactID   string `json:"fact_id,omitempty" doc:"the fact that they put in doubt"`
	Source   *Span  `json:"source,omitempty"`
	Conflict bool   `json:"conflict,omitempty" doc:"it cannot be dismissed: state the right value, or confirm the one that is shown"`
}

// Alarm is a reason to treat a case as an emergency.
type Alarm struct {
	Why  string `json:"why"`
	Text string `json:"text" doc:"the clinician's words that show it"`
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
	Kind   string `json:"kind" enum:"age,sex,finding,result"`
	Text   string `json:"text"`
	State  string `json:"state" enum:"present,absent,unsure" doc:"an unsure finding counts towards a referral, and never against one"`
	ID     string `json:"id,omitempty"`
	Term   string `json:"term,omitempty" doc:"the clinical term that a finding was read as"`
	Source *Span  `json:"source,omitempty" doc:"the words that it came from"`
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
