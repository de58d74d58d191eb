package casefacts

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// stopWords carry no finding, so passing over them loses nothing.
var stopWords = strings.Fields(`a about advice after again ago all also am an any anything are around as at attends be been before being both by came can case comes
	complaining complains could criteria day days describes did do does draft else exam examination feeling feels few for from get getting gets got guideline had has
	have having he her here him his history how hx i if in is it its kg last letter like me meet meets month months my need needs next ng nice no not note noted
	noticed o/e of off old on one our over past pathway patient please present presented presenting presents pt qualify quite recommend refer referral referred reports result
	say says seen seeing she should side sided since so some still thank thanks that the their them there these they this those times to too twice urgent urgently very wait was we week weeks well were
	what when which who would write ww x year years yes you`)

// Unread returns the stretches of the patient's messages of which nothing was made, in the clinician's words.
func (r *Record) Unread() []string { return r.unread }

// noteUnread keeps each run of words that no known phrase covers. A site with no sign is no fact, so it is kept too.
func (m *reading) noteUnread() {
	read := make([]bool, len(m.Tokens))
	for at, t := range m.Tokens {
		named := at > 0 && slices.Contains([]string{"called", "named", "mr", "mrs", "ms", "miss", "dr"}, m.Tokens[at-1].Word)
		read[at] = named || isJoiner(t) || slices.Contains([]string{"with", "called", "named"}, t.Word)
	}
	for _, mention := range m.Mentions {
		if mention.Kind != clinical.Site || mention.Linked {
			for at := mention.Start; at < mention.End; at++ {
				read[at] = read[at] || mention.Uses(at)
			}
		}
	}
	for at := 0; at < len(read); at++ {
		first, last := -1, -1
		for ; at < len(read) && !read[at]; at++ {
			if t := m.Tokens[at]; len(t.Word) > 1 && !t.IsNumber && !slices.Contains(stopWords, t.Word) {
				if last = at; first < 0 {
					first = at
				}
			}
		}
		if first >= 0 && !slices.Contains(m.unread, m.Words(first, last+1)) {
			m.unread = append(m.unread, m.Words(first, last+1))
		}
	}
}
