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
	text := fmt.Sprintf("%s %s %d (%.40s), tries: %d; %s", g.SetID, what, g.Version, g.Title, g.Attempts, g.Error)
	if g.AcknowledgedAt != nil {
		text += "; " + g.Acknowledgement()
	}
	return text
}

// Acknowledgement says who accepted a gap, when and why, or is "".
func (g PollGap) Acknowledgement() string {
	if g.AcknowledgedAt == nil {
		return ""
	}
	return fmt.Sprintf("acknowledged by %s on %s: %s", g.AcknowledgedBy, g.AcknowledgedAt.UTC().Format(time.DateOnly), g.Reason)
}
