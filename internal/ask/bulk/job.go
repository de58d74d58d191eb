package bulk

import (
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/sheet"
)

// Limits on one job.
const (
	MaxRows  = 1_000_000
	MaxBytes = 512 << 20
	// A matrix holds its drugs and its questions in memory.
	MaxMatrixDrugs     = 10_000
	MaxMatrixQuestions = 1_000
)

// Values of Job.State.
const (
	Running   = "running"
	Done      = "done"
	Cancelled = "cancelled"
	// Previewed is the state of a job that was read and not stored.
	Previewed = "previewed"
)

// Reasons of the error answer of a row that has not been answered.
const (
	ReasonPending   = "pending"
	ReasonCancelled = "cancelled"
)

// Job is a sheet of questions, and how far it has been answered.
type Job struct {
	ID          string     `json:"id"`
	Name        string     `json:"name"`
	State       string     `json:"state" enum:"running,done,cancelled,previewed"`
	Standing    bool       `json:"standing"`
	Rows        int        `json:"rows"`
	BadRows     int        `json:"bad_rows" doc:"rows that could not be read; each gets an error answer"`
	Questions   int        `json:"questions" doc:"distinct questions among the other rows"`
	Settled     int        `json:"settled" doc:"how many of the questions are finished"`
	SecondsLeft int        `json:"seconds_left,omitempty" doc:"at the rate so far"`
	Reading     Reading    `json:"reading"`
	CreatedAt   time.Time  `json:"created_at"`
	FinishedAt  *time.Time `json:"finished_at,omitempty"`
}

// Reading says how a sheet was read.
type Reading struct {
	Columns      []string          `json:"columns" doc:"the sheet's own columns"`
	Used         map[string]string `json:"used" doc:"for question, id, drug, ndc, set_id, version and as_of, the column that gave it"`
	Notes        []string          `json:"notes,omitempty" doc:"what was guessed or passed over"`
	Problems     []string          `json:"problems,omitempty" doc:"what is wrong with the first few bad rows"`
	MissingDrugs []string          `json:"missing_drugs,omitempty" doc:"drugs that had no loaded label when the job was submitted"`
}

// Submission is what comes with a sheet.
type Submission struct {
	Name      string `query:"name" maxLength:"500" doc:"shown in lists, such as the file's name"`
	Standing  bool   `query:"standing" doc:"keep the job live: each fetch gives that day's answers"`
	Preview   bool   `query:"preview" doc:"only say how the sheet would be read"`
	Dates     string `query:"dates" enum:"mdy,dmy" doc:"the order of dates such as 03/04/2025"`
	Encoding  string `query:"encoding" maxLength:"50" doc:"of a text file that is not UTF-8, such as windows-1252"`
	Worksheet string `query:"worksheet" maxLength:"100" doc:"the one to read, if not the first with a question column"`
	// Any of these makes the job a matrix.
	Drugs      []string `query:"drug,explode" maxItems:"10000" doc:"ask each question of this drug: a name, an NDC or a set id"`
	Classes    []string `query:"class,explode" maxItems:"100" doc:"ask each question of each loaded member of this class"`
	Watchlists []string `query:"watchlist,explode" maxItems:"100" doc:"ask each question of each drug on this watchlist"`
}

// Columns of a sheet of questions.
var Columns = slices.Concat([]sheet.Column{
	{Name: "question", Aliases: []string{"questions", "question text", "query"}, Key: true, MaxChars: corpus.MaxQuestion},
	{Name: "id", Aliases: []string{"ref", "question id", "row id"}, Kind: sheet.ID, MaxChars: corpus.MaxField},
}, drug.Columns(false), []sheet.Column{
	{Name: "version", Aliases: []string{"spl version"}, Kind: sheet.Integer},
	{Name: "as_of", Aliases: []string{"as of date"}, Kind: sheet.Date},
})
