package rank

import (
	"regexp"
	"slices"
	"strings"
)

var (
	adjective = regexp.MustCompile(`(ic|al|ive|ous|ary|ory|ar|ile|oid|acute)$`)
	// setting words may stand in a heading far from what they qualify, as a route does above its doses.
	setting = regexp.MustCompile(`^(intra|sub|oral|topical|rectal|nasal|vaginal|ophthalmic|transdermal|parenteral)`)
)

// compound returns the condition that an adjective and its noun make together. Finding both words is not enough:
// a label that treats of multiple sclerosis under "Systemic Use" has said nothing of systemic sclerosis.
func compound(modifier, head concept) (c concept, is bool) {
	if modifier.role != binding || head.role != binding || modifier.number != nil || head.number != nil ||
		strings.Contains(modifier.said, " ") || !adjective.MatchString(modifier.said) || setting.MatchString(modifier.said) {
		return c, false
	}
	// Further apart in one sentence, the words may still belong together: "bleeding, which can be fatal".
	const sentence, apart = 60, 0.6
	c = concept{said: modifier.said + " " + head.said, role: binding, from: modifier.from, to: head.to}
	for _, m := range modifier.forms {
		for _, h := range head.forms {
			both, level := slices.Concat(h.stems, m.stems), min(m.level, h.level)
			c.forms = append(c.forms, form{stems: both, level: level}, form{stems: both, level: apart * level, slack: sentence})
		}
	}
	return c, true
}
