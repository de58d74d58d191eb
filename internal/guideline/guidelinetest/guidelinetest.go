// Package guidelinetest gives tests an invented guideline, since the real one is not ours to publish.
package guidelinetest

import (
	_ "embed"
	"strings"
)

//go:embed edition1.md
var first string

var revision = strings.NewReplacer(
	"3 March 2021", "9 June 2022",
	"aged 33 and over", "aged 31 and over",
	"1.2.2 Consider a non-urgent referral for people aged under 28 with persistent constipation. **[2021]**\n\n", "",
	"1.2.3 ", "1.2.2 ",
	"## Terms used here", "1.4.3 Telephone anyone who has missed an appointment twice. **[2022]**\n\n## Terms used here",
)

// Edition returns edition 1 or 2 as Markdown. The second lowers the age in 1.1.1 from 33 to 31, drops 1.2.2, so that
// 1.2.3 takes its number, and adds 1.4.3.
func Edition(n int) []byte {
	if n == 2 {
		return []byte(revision.Replace(first))
	}
	return []byte(first)
}
