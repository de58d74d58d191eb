package poll

import (
	"fmt"
	"time"
)

// String describes a scope in one line, for people.
func (s PollScope) String() string {
	text := s.Scope + ": no good poll"
	if s.LastGood != nil {
		text = s.Scope + ": last good poll " + s.LastGood.UTC().Format(time.DateTime) + " UTC"
	}
	switch {
	case s.Since != "":
		text += ", covers " + s.Since + " to " + s.Through
	case s.Through != "":
		text += ", covers up to " + s.Through
	}
	if s.LastError != "" {
		text += "; the latest failed: " + s.LastError
	}
	return text
}

// String describes a gap in one line, for people.
func (g PollGap) String() string {
	what := "version"
	if g.History {
		what = "versions before"
	}
	return fmt.Sprintf("%s %s %d (%.40s), tries: %d; %s", g.SetID, what, g.Version, g.Title, g.Attempts, g.Error)
}
