package criteria

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Threshold limits a test result.
type Threshold struct {
	Measure string
	Limit   clinical.Range
}

// Check implements Criterion.
func (t Threshold) Check(c *clinical.Case) Outcome {
	name := clinical.Label(t.Measure)
	reading, known := c.Readings[t.Measure]
	o := Outcome{Touched: known, Met: []Evidence{{t.String(), reading.Said}}}
	switch {
	case reading.Value != nil:
		o.Truth = reading.Value.Within(t.Limit)
	case reading.Level != "":
		// A normal result lies on the side of the limit that is no worry.
		high := reading.Level == clinical.High || reading.Level == clinical.Normal && clinical.Abnormal(t.Measure) == clinical.Low
		o.Truth = clinical.TruthOf(high == (t.Limit.Max == math.MaxFloat64))
		o.Assumed = []string{fmt.Sprintf("No %s value was given, so the result was taken as %s: check it.", name, t.Limit)}
	}
	if o.Truth == clinical.Unknown || reading.Value == nil {
		o.Open = []Question{{Text: fmt.Sprintf("What is the %s value?", name), Measure: t.Measure}}
	}
	if o.Truth != clinical.Yes {
		o.Met, o.Assumed = nil, nil
	}
	return o
}

func (t Threshold) String() string { return clinical.Label(t.Measure) + " " + t.Limit.String() }

var (
	ageBand   = regexp.MustCompile(`(?i)^(?:(below|under|above|over) (\d+)|(\d+) ?(?:to|-|–) ?(\d+)|(\d+) (?:and|or) (?:over|above|older))(?: years)?$`)
	bandLimit = regexp.MustCompile(`(?i)^(more than|above|over|>|at least|≥) ?(\d+(?:\.\d+)?)$`)
	scoring   = regexp.MustCompile(`(?i)(\d+) points? each`)
)

// byAge reads a table of thresholds. A band without a figure stays unchecked.
func byAge(measure, table string) Criterion {
	var bands []Criterion
	for line := range strings.SplitSeq(table, "\n") {
		ages, limit, _ := strings.Cut(line, " | ")
		m := ageBand.FindStringSubmatch(ages)
		if m == nil {
			continue
		}
		band := clinical.Range{Min: parse(m[3]), Max: parse(m[4])}
		switch strings.ToLower(m[1]) {
		case "below", "under":
			band = clinical.Bounded("<", parse(m[2]))
		case "above", "over":
			band = clinical.Bounded(">", parse(m[2]))
		}
		if m[5] != "" {
			band = clinical.Bounded(">=", parse(m[5]))
		}
		var test Criterion = Unchecked{Text: line}
		if n := bandLimit.FindStringSubmatch(limit); n != nil {
			comparison := ">"
			if strings.EqualFold(n[1], "at least") || n[1] == "≥" {
				comparison = ">="
			}
			test = Threshold{measure, clinical.Bounded(comparison, parse(n[2]))}
		}
		bands = append(bands, all(Age{Range: band}, test))
	}
	return atLeast(1, bands...)
}

func parse(digits string) float64 {
	n, _ := strconv.ParseFloat(digits, 64)
	return n
}

// Checklist limits a score, which the clinician may give or which is added up from the features described.
type Checklist struct {
	Threshold
	Features []Feature
}

// Feature is one line of a checklist: a quality of the lesion, or a measurement.
type Feature struct {
	Text    string
	Points  float64
	Quality string
	Size    *Threshold
}

func (p *parser) checklist(limit Threshold, annex string) Criterion {
	list := Checklist{Threshold: limit}
	points := 0.0
	for line := range strings.SplitSeq(annex, "\n") {
		text, isItem := strings.CutPrefix(line, "- ")
		if m := scoring.FindStringSubmatch(line); m != nil {
			points = parse(m[1])
		} else if isItem {
			f := Feature{Text: strings.TrimSuffix(text, "."), Points: points}
			mentions := lexicon().Scan(f.Text).Mentions
			if size, ok := p.clause(f.Text, nil).(Threshold); ok {
				f.Size = &size
			} else if i := slices.IndexFunc(mentions, func(m clinical.Mention) bool { return m.Kind == clinical.Quality }); i >= 0 {
				f.Quality = mentions[i].Name
			}
			list.Features = append(list.Features, f)
		}
	}
	return list
}

// Check implements Criterion.
func (l Checklist) Check(c *clinical.Case) Outcome {
	if _, given := c.Readings[l.Measure]; given || len(l.Features) == 0 {
		return l.Threshold.Check(c)
	}
	var score clinical.Range
	var have, open []string
	for _, f := range l.Features {
		switch f.check(c) {
		case clinical.Yes:
			score.Min, score.Max, have = score.Min+f.Points, score.Max+f.Points, append(have, f.Text)
		case clinical.Unknown:
			score.Max, open = score.Max+f.Points, append(open, f.Text)
		}
	}
	o := Outcome{Truth: score.Within(l.Limit)}
	if o.Truth == clinical.Yes {
		o.Met = []Evidence{{l.Threshold.String(), fmt.Sprintf("at least %v points: %s", score.Min, strings.Join(have, ", "))}}
	} else {
		o.Open = []Question{{Text: fmt.Sprintf("What is the %s, or does the lesion show any of: %s?", clinical.Label(l.Measure), strings.Join(open, "; "))}}
	}
	return o
}

func (f Feature) check(c *clinical.Case) clinical.Truth {
	if f.Size != nil {
		return f.Size.Check(c).Truth
	}
	lesions, _ := c.Lookup(clinical.Thing{What: "pigmented-lesion"})
	for _, lesion := range lesions {
		if stated, ok := lesion.Qualities[f.Quality]; ok {
			return clinical.TruthOf(stated)
		}
	}
	return clinical.Unknown
}

func (l Checklist) String() string {
	var parts []string
	for _, f := range l.Features {
		meaning := clinical.Label(f.Quality)
		if f.Size != nil {
			meaning = f.Size.String()
		} else if f.Quality == "" {
			meaning = Unchecked{Text: f.Text}.String()
		}
		parts = append(parts, fmt.Sprintf("%s %v", meaning, f.Points))
	}
	return fmt.Sprintf("%s (%s)", l.Threshold, strings.Join(parts, ", "))
}
