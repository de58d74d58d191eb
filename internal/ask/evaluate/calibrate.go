package evaluate

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/learn"
	"github.com/labelwire/labelwire/internal/ask/rank"
)

// judge marks the units that meet a need, with what would be quoted beside them.
func (row GoldRow) judge(r labelqa.Retrieval) *learn.Search {
	label := r.Document.Label
	search := learn.Judge(r.Ranked, func(ref rank.Ref) bool {
		text := r.Document.Quoted(ref)
		return !row.misleads(label.Sections[ref.Section].UnitText(ref.Unit)) &&
			slices.ContainsFunc(row.Evidence, func(need GoldNeed) bool { return need.metBy(label.SetID, text) })
	})
	return &search
}

// WriteCalibration fits the confidence to the grades' searches, and writes it as rank.ReadCalibration reads it.
func WriteCalibration(w io.Writer, grades []Grade) error {
	const fewestWith, fewestWithout = 75, 25
	var searches []learn.Search
	var reranker string
	answerable := 0
	for _, g := range grades {
		if g.Search == nil {
			continue
		}
		searches, reranker = append(searches, *g.Search), g.Answer.Method.Reranker
		if slices.ContainsFunc(g.Search.Units, func(u learn.JudgedUnit) bool { return u.Right }) {
			answerable++
		}
	}
	if without := len(searches) - answerable; answerable < fewestWith || without < fewestWithout {
		return fmt.Errorf("calibration needs %d rows whose search of one label finds the evidence and %d whose search does not, and there are %d and %d",
			fewestWith, fewestWithout, answerable, without)
	}
	by := learn.Calibrate(searches, rank.CalibrationFor(reranker))
	by.Reranker = reranker
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(by)
}
