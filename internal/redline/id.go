package redline

import "fmt"

// ChangeID names the change between two versions of a set. A new label's change is from version 0.
func ChangeID(setID string, from, to int) string {
	return fmt.Sprintf("%s_v%d_v%d", setID, from, to)
}
