package criteria

import (
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// A run is signs that share their qualities, as in "a persistent neck lump, ulcer or pain". An article or
// a quality after an "or" starts the next run.
type run struct {
	things    []clinical.Thing
	qualities [][]string
	suggests  string
	days      *clinical.Range
	without   []Criterion
}

// signs reads alternatives that are symptoms or reports. It returns nil for anything that it does not follow.
func (c *clause) signs(s []clinical.Mention, carry *bool) Criterion {
	runs := []*run{{}}
	if *carry && s[0].Kind == clinical.Sign {
		runs[0].qualities = [][]string{{"unexplained"}}
	}
	for i := 0; i < len(s); i++ {
		m, r := s[i], runs[len(runs)-1]
		afterJoin := i > 0 && s[i-1].Is("or", "comma")
		if afterJoin && r.things != nil && (m.Is("article") || m.Kind == clinical.Quality && s[max(0, i-2)].Kind != clinical.Quality || r.suggests != "") {
			r = &run{}
			runs = append(runs, r)
		}
		next := slices.IndexFunc(s[i+1:], func(m clinical.Mention) bool { return !m.Is("article") }) + i + 1
		switch {
		case m.Denied:
			return nil
		case m.Kind == clinical.Quality && afterJoin && s[i-1].Is("or") && i > 1 && s[i-2].Kind == clinical.Quality:
			last := len(r.qualities) - 1
			r.qualities[last] = append(r.qualities[last], m.Name)
		case m.Kind == clinical.Quality, m.Is("normal"):
			r.qualities = append(r.qualities, []string{m.Name})
		case m.Kind == clinical.Site && r.things == nil:
			r.things = []clinical.Thing{{What: "examination-finding", Where: m.Name}}
		case m.Kind == clinical.Sign && r.things != nil && !afterJoin && !s[i-1].Is("article", "and") && s[i-1].Kind != clinical.Quality:
			// Two signs side by side are one thing named twice, as in "symptoms of discharge", or are not understood.
			if last := len(r.things) - 1; r.things[last].What == "symptom" {
				r.things = r.things[:last]
				r.add(m)
				continue
			}
			return nil
		case m.Kind == clinical.Sign:
			r.add(m)
		case m.Is("suggests") && next > i && (s[next].Kind == clinical.Condition || s[next].Kind == clinical.Sign):
			r.suggests, i = s[next].Name, next
		case m.Is("without") && next > i && s[next].Kind == clinical.Sign:
			r.without, i = append(r.without, Without{Thing: clinical.Thing{What: s[next].Name, Where: s[next].Places()[0]}}), next
		case m.Is("excluded") && len(runs) == 1 && len(r.things) == 1:
			return Without{Thing: r.things[0], Proven: true}
		case m.Is("lasting"):
			r.days = c.duration(m)
		case !m.Is("or", "comma", "article", "and"):
			return nil
		}
	}
	*carry = len(runs) == 1 && len(runs[0].qualities) == 1 && slices.Equal(runs[0].qualities[0], []string{"unexplained"}) && runs[0].things != nil
	return c.alternatives(runs)
}

func (r *run) add(m clinical.Mention) {
	for _, place := range m.Places() {
		r.things = append(r.things, clinical.Thing{What: m.Name, Where: place})
	}
}

func (c *clause) duration(m clinical.Mention) *clinical.Range {
	comparison := ">"
	if c.text.Tokens[m.End-3].Word == "least" {
		comparison = ">="
	}
	days := clinical.Bounded(comparison, m.Numbers[0]*clinical.DaysIn[c.text.Tokens[m.End-1].Word[:1]])
	return &days
}

func (c *clause) alternatives(runs []*run) Criterion {
	var parts []Criterion
	for _, r := range runs {
		if r.things == nil {
			return nil
		}
		for _, thing := range r.things {
			sign := Sign{Thing: thing, Qualities: r.qualities, Suggests: r.suggests, Days: r.days}
			for _, alternatives := range c.inherited {
				if !slices.ContainsFunc(sign.Qualities, func(q []string) bool { return slices.Equal(q, alternatives) }) {
					sign.Qualities = append(slices.Clone(sign.Qualities), alternatives)
				}
			}
			parts = append(parts, all(append([]Criterion{sign}, r.without...)...))
		}
	}
	return atLeast(1, parts...)
}
