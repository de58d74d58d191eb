package casefacts

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// pastMenopause is the age by which nearly all women have reached the menopause.
const pastMenopause = 55

// A limit is where a blood result becomes a finding. The guideline gives no figures for these, so they are common
// adult reference limits, and an answer that rests on one says so.
type limit struct {
	measure, finding, level, unit string
	abnormal                      clinical.Range
}

func limits(c *clinical.Case) []limit {
	hemoglobin := 120.0
	if c.Age != nil && c.Age.Max < 15 {
		hemoglobin = 110
	} else if c.Sex == clinical.Male {
		hemoglobin = 130
	}
	return []limit{
		{"hemoglobin", "anemia", "low", "g/L", clinical.Bounded("<", hemoglobin)},
		{"platelets", "thrombocytosis", "high", "x10^9/L", clinical.Bounded(">", 400)},
		{"white-cells", "leukocytosis", "high", "x10^9/L", clinical.Bounded(">", 11)},
		{"glucose", "hyperglycemia", "high", "mmol/L", clinical.Bounded(">=", 11.1)},
		{"hba1c", "hyperglycemia", "high", "mmol/mol", clinical.Bounded(">=", 48)},
		{"ferritin", "iron-deficiency", "low", "micrograms/L", clinical.Bounded("<", 30)},
		{"transferrin-saturation", "iron-deficiency", "low", "%", clinical.Bounded("<", 16)},
		{"temperature", "fever", "high", "°C", clinical.Bounded(">=", 38)},
	}
}

// InUKUnits converts a result from the American units, which can be told by their size.
func InUKUnits(measure string, value clinical.Range) clinical.Range {
	if value.Min != value.Max {
		return value
	}
	return clinical.Exactly(inUKUnits(measure, value.Min))
}

func inUKUnits(measure string, n float64) float64 {
	switch {
	case measure == "temperature" && n > 50:
		return (n - 32) / 1.8
	case measure == "calcium" && n > 6:
		return n / 4
	case measure == "hemoglobin" && n < 25:
		return n * 10
	case (measure == "platelets" && n > 5000) || (measure == "white-cells" && n > 1000):
		return n / 1000
	case measure == "glucose" && n > 50:
		return n / 18
	case measure == "hba1c" && n < 18:
		return math.Round((n - 2.15) * 10.929) // it is reported in whole numbers, and 6.5% is 48
	}
	return n
}

func inferFindings(c *clinical.Case) {
	has := func(what, where string) *clinical.Finding {
		if found, _ := c.Lookup(clinical.Thing{What: what, Where: where}); found != nil {
			return found[0]
		}
		return nil
	}
	add := func(what string, present clinical.Truth, from clinical.Span, basis string) *clinical.Finding {
		f := newFinding(clinical.Thing{What: what}, present, from)
		f.Inferred, f.Basis = true, basis
		if has(what, "") == nil {
			c.Findings = append(c.Findings, f)
		}
		return f
	}
	for _, l := range limits(c) {
		switch r, known := c.Readings[l.measure]; {
		case known && r.Value == nil:
			add(l.finding, clinical.TruthOf(r.Level == l.level), r.From, "")
		case known:
			value := InUKUnits(l.measure, *r.Value)
			basis := fmt.Sprintf("%s was read as %s, by a common reference limit (%s %s) and not by the guideline.", r.Said, clinical.Label(l.finding), l.abnormal, l.unit)
			if truth := value.Within(l.abnormal); truth != clinical.Unknown {
				add(l.finding, truth, r.From, basis)
			}
		}
	}
	if anemia, iron := has("anemia", ""), has("iron-deficiency", ""); anemia != nil && iron != nil {
		add("iron-deficiency-anemia", clinical.Yes, anemia.From, "Anaemia with iron deficiency was read as iron-deficiency anaemia.").Detail(iron.From.Words())
	}
	if blood := has("hematuria", ""); blood != nil {
		if visible, stated := blood.Qualities["visible"]; stated {
			add(map[bool]string{true: "visible-hematuria", false: "non-visible-hematuria"}[visible], clinical.Yes, blood.From, "").Add(blood)
		}
	}
	placeSpotting(c)
	if bleeding := has("bleeding", "vagina"); bleeding != nil && !c.Denies(clinical.Thing{What: "postmenopausal-bleeding"}) {
		switch _, menopause := c.Lookup(clinical.Thing{What: "menopause"}); {
		case menopause == clinical.Yes:
			add("postmenopausal-bleeding", clinical.Yes, bleeding.From, "Vaginal bleeding after the menopause was read as post-menopausal bleeding.").Add(bleeding)
		case menopause == clinical.Unknown && c.Age != nil && c.Age.Min >= pastMenopause:
			add("postmenopausal-bleeding", clinical.Yes, bleeding.From, "At this age, vaginal bleeding was taken as post-menopausal: say so if it is not.").Add(bleeding)
		case menopause == clinical.Unknown:
			add("postmenopausal-bleeding", clinical.Unknown, bleeding.From, "")
		}
	}
	for i, f := range c.Findings {
		if _, stated := f.Qualities["painless"]; !stated && f.Where != "" && clinical.IsA(f.What, "lump") && has("pain", f.Where) != nil {
			c.Findings[i] = withQuality(f, "painless", false)
		}
	}
	inferOutlasting(c)
}

// placeSpotting reads a woman's "spotting" as vaginal, unless another site was named.
func placeSpotting(c *clinical.Case) {
	for _, f := range c.Findings {
		if c.Sex == clinical.Female && f.Thing == (clinical.Thing{What: "bleeding"}) && strings.Contains(strings.ToLower(f.From.Text), "spotting") {
			placed := *f
			placed.Where, placed.Inferred = "vagina", true
			c.Findings = append(c.Findings, &placed)
		}
	}
}

// inferOutlasting reads "the infection was treated, and the bleeding has come back" as bleeding that outlasts treatment.
func inferOutlasting(c *clinical.Case) {
	isInfection := func(f *clinical.Finding) bool { return clinical.IsA(f.What, "infection") }
	at := slices.IndexFunc(c.Findings, func(f *clinical.Finding) bool {
		return isInfection(f) && (f.Qualities["treated"] || f.Qualities["despite-treatment"] || f.Settled)
	})
	if at < 0 {
		return
	}
	for i, f := range c.Findings {
		_, stated := f.Qualities["despite-treatment"]
		if !stated && f.Present == clinical.Yes && !isInfection(f) && (f.Qualities["persistent"] || f.Qualities["recurrent"] || c.Findings[at].Settled && !f.Settled) {
			c.Findings[i] = withQuality(f, "despite-treatment", true)
		}
	}
}

// withQuality copies a finding, since what was stated must outlive what is inferred from it.
func withQuality(f *clinical.Finding, quality string, holds bool) *clinical.Finding {
	changed := *f
	changed.Qualities = maps.Clone(f.Qualities)
	changed.Qualities[quality] = holds
	return &changed
}
