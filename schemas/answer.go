package schemas

import (
	"fmt"
	"strings"
	"time"
)

// Values of Answer.Status. Only a validated answer has quotes.
const (
	StatusValidated     = "validated"
	StatusRefused       = "refused"
	StatusClarification = "clarification"
	StatusError         = "error"
)

// Values of Answer.Reason.
const (
	ReasonDrugNotFound     = "drug_not_found"
	ReasonSectionNotFound  = "section_not_found"
	ReasonLowConfidence    = "low_confidence"
	ReasonValidationFailed = "validation_failed"
	ReasonMedicalAdvice    = "medical_advice"
	ReasonPatientSpecific  = "patient_specific"
	ReasonOutOfScope       = "out_of_scope"
	ReasonEmergency        = "emergency"
	ReasonAmbiguousDrug    = "ambiguous_drug"
	ReasonDrugMissing      = "drug_missing"
	ReasonIncompleteCase   = "incomplete_case"
	ReasonNoMatch          = "no_match"
	ReasonBadRequest       = "bad_request"
	ReasonInternal         = "internal_error"
)

// Values of Answer.Intent.
const (
	IntentProduct       = "product_specific"
	IntentClass         = "class_based"
	IntentComparative   = "comparative"
	IntentLookup        = "guideline_lookup"
	IntentTriage        = "case_triage"
	IntentDocumentation = "documentation"
)

// Values of Answer.State.
const (
	StateLive        = "live"
	StateReconfirmed = "reconfirmed"
	StateSuperseded  = "superseded"
	StateWithdrawn   = "withdrawn"
)

// Values of Quote.Role.
const (
	RoleEvidence = "evidence"
	RoleContext  = "context"
)

// Answer is the outcome of a question: the value of query.replied and answer.validated.
type Answer struct {
	ID                string        `json:"id"`
	Ref               string        `json:"ref"`
	Question          string        `json:"question"`
	Timestamp         time.Time     `json:"timestamp"`
	Corpus            string        `json:"corpus"`
	Status            string        `json:"status" enum:"validated,refused,clarification,error"`
	Reason            string        `json:"reason"`
	Intent            string        `json:"intent"`
	State             string        `json:"state" enum:"live,reconfirmed,superseded,withdrawn"`
	Revision          int           `json:"revision" doc:"rises with each change of state"`
	Supersedes        string        `json:"supersedes,omitempty"`
	SupersededBy      string        `json:"superseded_by,omitempty"`
	LiveUntil         *time.Time    `json:"live_until,omitempty" doc:"when rechecks stop, if the operator set a limit"`
	Answer            string        `json:"answer" doc:"the quotes, each with its source line, or the refusal sentence"`
	Quotes            []Quote       `json:"quotes"`
	Metadata          Citation      `json:"metadata" doc:"that of the first evidence quote"`
	Confidence        Confidence    `json:"confidence"`
	LabelChoice       LabelChoice   `json:"label_choice"`
	LabelChoices      []LabelChoice `json:"label_choices,omitempty" doc:"each label searched, for a class or a comparison"`
	Alternatives      []LabelChoice `json:"alternatives" doc:"other labels that could be asked instead"`
	SeeAlso           []Pointer     `json:"see_also,omitempty" doc:"on a refusal, up to three sections that may bear on the question"`
	FetchCommand      string        `json:"fetch_command,omitempty" doc:"the command that would fetch a label which is not loaded"`
	Case              *Case         `json:"case,omitempty" doc:"for a guideline case; never on a topic"`
	FollowUpQuestions []string      `json:"follow_up_questions"`
	Notes             []string      `json:"notes"`
	Method            Method        `json:"method"`
	Disclaimer        string        `json:"disclaimer"`
	Truncated         bool          `json:"truncated,omitempty" doc:"on a topic, the answer was too large and has no quotes; fetch it by its id"`
	Currency          *Currency     `json:"currency,omitempty" doc:"how it stands to today's labels; never on a topic"`
}

// Currency says how a stored answer stands to the labels at the moment that it is read.
type Currency struct {
	Rechecking  bool         `json:"rechecking,omitempty" doc:"a label has changed, and the answer may be out of date until its recheck ends"`
	RevisedAt   time.Time    `json:"revised_at,omitzero" doc:"when it came to its present state"`
	ChangeID    string       `json:"change_id,omitempty" doc:"the change that brought it there"`
	ConfirmedBy []SetVersion `json:"confirmed_by,omitempty" doc:"for a reconfirmed answer, the versions that still support it"`
	Pinned      bool         `json:"pinned,omitempty" doc:"it was asked of one version or date, and is never rechecked"`
	AsOf        string       `json:"as_of,omitempty" doc:"the date that it is pinned to"`
	Newer       []SetVersion `json:"newer,omitempty" doc:"for a pinned answer, the current version of each of its labels that has a later one"`

	SourceWithdrawn bool `json:"source_withdrawn,omitempty" doc:"it came to its present state because a version that was loaded by mistake was withdrawn"`
}

// SetVersion names one version of a label.
type SetVersion struct {
	SetID   string `json:"set_id"`
	Version int    `json:"version"`
}

// Quote is bytes Start to End (UTF-8, End excluded) of a section's text.
type Quote struct {
	Role      string   `json:"role" enum:"evidence,context"`
	Text      string   `json:"text"`
	SectionID string   `json:"section_id"`
	Start     int      `json:"start"`
	End       int      `json:"end"`
	Metadata  Citation `json:"metadata"`
	// MoreRows is absent from the answers of the first release, whether or not it holds.
	MoreRows bool `json:"more_rows,omitempty" doc:"the quote ends inside a table whose next row is not quoted"`
}

// Pointer names a section that may bear on a refused question. It holds none of the section's text.
type Pointer struct {
	SetID       string `json:"set_id"`
	Version     int    `json:"version"`
	SectionID   string `json:"section_id"`
	SectionPath string `json:"section_path"`
	DrugName    string `json:"drug_name,omitempty"`
	Form        string `json:"form,omitempty"`
	Start       int    `json:"start,omitempty" doc:"with end, the bytes of the section's text where to start reading"`
	End         int    `json:"end,omitempty"`
}

// Label names the pointer's label for a reader.
func (p Pointer) Label() string {
	if p.Form == "" {
		return fmt.Sprintf("%s, version %d", p.DrugName, p.Version)
	}
	return fmt.Sprintf("%s, %s, version %d", p.DrugName, strings.ToLower(p.Form), p.Version)
}

// Citation says where a quote comes from. A label's quote and a guideline's fill different fields.
type Citation struct {
	DrugName         string   `json:"drug_name,omitempty"`
	Labeler          string   `json:"labeler,omitempty"`
	RxCUI            string   `json:"rxcui"`
	SetID            string   `json:"set_id,omitempty"`
	RootID           string   `json:"root_id,omitempty" doc:"the document id"`
	Version          int      `json:"version,omitempty"`
	EffectiveDate    string   `json:"effective_date,omitempty" doc:"YYYY-MM-DD; YYYY-MM or YYYY if the source says no more, and absent if it gives no date"`
	LastUpdated      string   `json:"last_updated,omitempty"`
	LOINCCode        string   `json:"loinc_code"`
	LOINCSection     string   `json:"loinc_section"`
	SectionPath      string   `json:"section_path"`
	SourceChunkIDs   []string `json:"source_chunk_ids,omitempty"`
	ValidationScore  int      `json:"validation_score,omitempty"`
	SourceSHA256     string   `json:"source_sha256,omitempty"`
	URL              string   `json:"url,omitempty"`
	Guideline        string   `json:"guideline,omitempty"`
	GuidelineVersion string   `json:"guideline_version,omitempty"`
	RuleID           string   `json:"rule_id,omitempty"`
	ActionType       string   `json:"action_type,omitempty"`
}

// Confidence is the score that decided between answering and refusing.
type Confidence struct {
	Overall   float64            `json:"overall"`
	Threshold float64            `json:"threshold"`
	Factors   map[string]float64 `json:"factors"`
}

// LabelChoice describes a label, and why it was the one searched.
type LabelChoice struct {
	SetID       string `json:"set_id,omitempty"`
	Version     int    `json:"version,omitempty"`
	DrugName    string `json:"drug_name,omitempty"`
	Route       string `json:"route,omitempty"`
	Form        string `json:"form,omitempty"`
	Release     string `json:"release,omitempty"`
	Status      string `json:"status,omitempty" doc:"Rx, OTC, or another type of label"`
	Labeler     string `json:"labeler,omitempty"`
	Why         string `json:"why,omitempty"`
	OtherLabels int    `json:"other_labels"`
	OtherKinds  int    `json:"other_kinds"`
	Warning     string `json:"warning,omitempty"`
}

// Values of Method.DecidedBy and Method.Calibration.
const (
	DecidedByConfidence = "confidence"
	DecidedByLLM        = "llm"
	CalibrationFitted   = "fitted"
	CalibrationGeneral  = "general"
)

// Method names what made an answer.
type Method struct {
	Embedder    string `json:"embedder,omitempty"`
	Reranker    string `json:"reranker,omitempty"`
	Tagger      string `json:"tagger,omitempty" doc:"the network that gated the question and found its drug, or that read a message to the guideline"`
	Index       string `json:"index,omitempty"`
	Extractor   string `json:"extractor,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	DecidedBy   string `json:"decided_by,omitempty" doc:"what decided whether a search found an answer: confidence, against the threshold, or llm"`
	Calibration string `json:"calibration,omitempty" doc:"fitted if the confidence was calibrated for this reranker, and general if it only ranks answers"`
	Renderer    string `json:"renderer,omitempty" doc:"several, parted by commas, if the labels were stored by different ones"`
	Vectors     string `json:"vectors,omitempty" doc:"says so when only some of the label's vectors were there"`
}

// Revision is the value of answer.revised: an answer's state has changed.
type Revision struct {
	AnswerID     string    `json:"answer_id"`
	Ref          string    `json:"ref"`
	Revision     int       `json:"revision"`
	State        string    `json:"state" enum:"live,reconfirmed,superseded,withdrawn"`
	SupersededBy string    `json:"superseded_by,omitempty"`
	SetIDs       []string  `json:"set_ids"`
	OldQuotes    []Quote   `json:"old_quotes"`
	NewQuotes    []Quote   `json:"new_quotes"`
	Cause        string    `json:"cause" doc:"changed, added, removed, replaced, version_withdrawn, expired or erased"`
	ChangeID     string    `json:"change_id,omitempty" doc:"the change that caused it"`
	Timestamp    time.Time `json:"timestamp"`
	Truncated    bool      `json:"truncated,omitempty" doc:"the quotes were too large, and are left out; fetch the answers by their ids"`
}
