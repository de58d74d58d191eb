package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// dateFlag is a flag that takes a day as YYYY-MM-DD.
type dateFlag struct{ day *string }

func (d dateFlag) String() string { return *d.day }
func (dateFlag) Type() string     { return "date" }

func (d dateFlag) Set(text string) error {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return errors.New("expected a date written YYYY-MM-DD")
	}
	*d.day = text
	return nil
}

func versionFlags(cmd *cobra.Command, version *int, asOf *string) {
	cmd.Flags().IntVar(version, "version", 0, "use this version of the label")
	cmd.Flags().Var(dateFlag{asOf}, "as-of", "use the highest version effective on or before this day")
	cmd.MarkFlagsMutuallyExclusive("version", "as-of")
}

// oneOf is a flag that takes one of a few words.
type oneOf struct {
	value   *string
	allowed []string
}

func (o oneOf) String() string { return *o.value }
func (oneOf) Type() string     { return "word" }

func (o oneOf) Set(word string) error {
	if !slices.Contains(o.allowed, word) {
		return fmt.Errorf("expected one of %s", strings.Join(o.allowed, ", "))
	}
	*o.value = word
	return nil
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(oneOf{value, allowed}, name, usage+": "+strings.Join(allowed, ", "))
}

// parseIDs reads the ids of things that the command named by listedBy shows.
func parseIDs(args []string, what, listedBy string) ([]int64, error) {
	ids := []int64{}
	for _, arg := range args {
		id, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return nil, usagef("%q is not the id of a %s; `labelwire %s` shows them", arg, what, listedBy)
		}
		ids = append(ids, id)
	}
	return ids, nil
}
