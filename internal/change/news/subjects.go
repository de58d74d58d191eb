package news

import (
	"slices"
	"strings"
)

// scored is a candidate with its probability of being news, and its claim to come first.
type scored struct {
	*Candidate
	p, score float64
}

// subjectBonus puts a warning with a heading of its own before single sentences. The marked steps cannot teach this,
// since their labels run headings into the text.
const subjectBonus = 2

// bySubject lets the first sentence of each new warning that has a heading stand for all of it. That sentence names
// the risk, where a later one often has more new words and means little alone.
func bySubject(all []scored) (kept []scored) {
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].inRun > 0 && !all[end].isHeading() {
			end++
		}
		heading, body := all[0], all[1:end]
		first := slices.IndexFunc(body, func(c scored) bool { return strings.HasSuffix(c.New, ".") })
		if !heading.isHeading() || heading.Kind != "warning" || heading.came.by[newToKind] == 0 || first < 0 || len(body) < 2 {
			kept, all = append(kept, heading), all[1:]
			continue
		}
		opener := body[first]
		for _, c := range all[:end] {
			opener.p, opener.score = max(opener.p, c.p), max(opener.score, c.score+subjectBonus)
		}
		kept, all = append(kept, opener), all[end:]
	}
	return kept
}

// isHeading holds for a short added unit that is no sentence, lead-in, item or row.
func (c *Candidate) isHeading() bool {
	const mostWords = 14
	return c.Old == "" && c.came.words <= mostWords && !strings.ContainsAny(c.New, "•|") && strings.TrimRight(c.New, ".:;,]") == c.New
}
