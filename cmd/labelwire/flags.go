package main

import (
	"errors"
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
