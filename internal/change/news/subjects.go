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

// subjectBonus puts a warning with a box or a heading of its own before single sentences. The marked steps
// cannot teach this: few have a new box, and their labels run headings into the text.
const subjectBonus = 2

// bySubject lets the first sentence of each new passage that has a heading stand for the heading and, in a warning, for all of it. That sentence names
// the subject, where a later one often has more new words and means little alone.
func bySubject(all []scored) (kept []scored) {
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].inRun > 0 && !all[end].isHeading() {
			end++
		}
		heading, body := all[0], all[1:end]
		first := slices.IndexFunc(body, func(c scored) bool { return strings.HasSuffix(c.New, ".") })
		if !heading.isHeading() || first < 0 {
			kept, all = append(kept, heading), all[1:]
			continue
		}
		opener, bonus := body[first], 0.0
		if heading.Kind == "warning" && heading.came.by[newToKind] > 0 && len(body) > 1 {
			bonus = subjectBonus
		}
		for i, c := range all[:end] {
			if bonus > 0 || i <= first {
				opener.p, opener.score = max(opener.p, c.p), max(opener.score, c.score+bonus)
			}
		}
		if kept = append(kept, opener); bonus == 0 {
			kept = append(kept, body[first+1:]...)
		}
		all = all[end:]
	}
	return kept
}

// isHeading holds for a short added unit that is no sentence, lead-in, item or row.
func (c *Candidate) isHeading() bool {
	const mostWords = 14
	return c.Old == "" && c.came.words <= mostWords && !strings.ContainsAny(c.New, "•|") && strings.TrimRight(c.New, ".:;,]") == c.New
}
