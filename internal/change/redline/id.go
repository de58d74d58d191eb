package redline

import (
	"fmt"
	"regexp"
	"strconv"
)

// ChangeID names the change between two versions of a set. A new label's change is from version 0.
func ChangeID(setID string, from, to int) string {
	return fmt.Sprintf("%s_v%d_v%d", setID, from, to)
}

var changeID = regexp.MustCompile(`^(.+)_v(\d{1,18})_v(\d{1,18})(?:_r\d+)?$`)

// ParseChangeID undoes ChangeID, with or without the suffix of a change that took a retracted one's place.
func ParseChangeID(id string) (setID string, from, to int, ok bool) {
	parts := changeID.FindStringSubmatch(id)
	if parts == nil {
		return "", 0, 0, false
	}
	// Eighteen digits always fit.
	from, _ = strconv.Atoi(parts[2])
	to, _ = strconv.Atoi(parts[3])
	return parts[1], from, to, true
}
