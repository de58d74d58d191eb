// Package schemas holds the JSON values that labelwire reads and publishes on its topics and its HTTP API.
// Later releases add fields, and rename or remove none.
package schemas

// The bodies of text that a question can be put to.
const (
	CorpusLabels    = "labels"
	CorpusGuideline = "guideline"
)

// Request is a question: the value of query.requested and the body of POST /v1/questions.
type Request struct {
	Question  string      `json:"question" required:"false" doc:"the question, at most 4,000 characters"`
	Ref       string      `json:"ref,omitempty" doc:"the caller's own id, returned in the answer"`
	Drug      string      `json:"drug,omitempty" doc:"the drug, where the question does not name it"`
	SetID     string      `json:"set_id,omitempty" doc:"answer from this label, or from each of up to 20 that are parted by commas"`
	Version   int         `json:"version,omitempty" doc:"answer from this version of the label"`
	AsOf      string      `json:"as_of,omitempty" doc:"answer from the versions in effect on this day, YYYY-MM-DD"`
	Standing  bool        `json:"standing,omitempty" doc:"keep the question alive if it is refused"`
	Corpus    string      `json:"corpus,omitempty" doc:"labels (the default) or guideline"`
	UserID    string      `json:"user_id,omitempty"`
	SessionID string      `json:"session_id,omitempty" doc:"for the guideline, the conversation"`
	Case      *CaseUpdate `json:"case,omitempty" doc:"for the guideline, facts from a form; the question may then be empty"`
}
