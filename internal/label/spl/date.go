package spl

import (
	"cmp"
	"fmt"
	"time"
)

// A label's date is kept as exact as the label gives it: YYYY-MM-DD, YYYY-MM, YYYY, or empty. As text, a month or
// a year sorts just before its first day, and no date before all others.

var dateForms = [...]struct{ written, kept, spoken string }{
	{"20060102", time.DateOnly, "January 2, 2006"},
	{"200601", "2006-01", "January 2006"},
	{"2006", "2006", "2006"},
}

// readDate reads an effectiveTime, which is a point in time or the start of a period, without its time of day.
func readDate(n *node) (string, error) {
	written := cmp.Or(attr(n, "value"), attr(child(n, "low"), "value"))
	if written == "" {
		return "", nil
	}
	for _, form := range dateForms {
		if date, err := time.Parse(form.written, written[:min(len(written), 8)]); err == nil {
			return date.Format(form.kept), nil
		}
	}
	return "", fmt.Errorf("is %.40q, not a date as YYYYMMDD, YYYYMM or YYYY", written)
}

// DateInWords writes an effective date for a citation: "January 15, 2025", "January 2025", "2025" or "date not stated".
func DateInWords(date string) string {
	for _, form := range dateForms {
		if parsed, err := time.Parse(form.kept, date); err == nil {
			return parsed.Format(form.spoken)
		}
	}
	return cmp.Or(date, "date not stated")
}

// FirstDay returns the earliest day that an effective date can mean, or "" if there is no date.
// It is for filing under a day, and is never to be shown as the label's date.
func FirstDay(date string) string {
	for _, form := range dateForms {
		if parsed, err := time.Parse(form.kept, date); err == nil {
			return parsed.Format(time.DateOnly)
		}
	}
	return ""
}
