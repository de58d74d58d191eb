package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/app/backup"
)

func backupCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write everything that labelwire holds to one file",
		Long: `Write the database, as it is at one moment, to FILE ("-" is standard output). A running server carries on.
The file gets its name only when it is whole. It holds questions and webhook secrets, so only you can read it.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := c.needDatabase(cmd); err != nil {
				return err
			}
			var summary backup.Summary
			write := func(out io.Writer) (err error) {
				summary, err = app.Backup(cmd.Context(), c.config, c.log, out)
				return err
			}
			switch {
			case args[0] != "-":
				err = saveWhole(args[0], write)
			case isTerminal(c.out):
				return usagef("a backup is not text: name a file, or redirect the output")
			default:
				err = write(c.out)
				c.out = c.err
			}
			if err != nil {
				return fmt.Errorf("no backup was made: %w", err)
			}
			return c.printBackup("Backed up", summary)
		},
	}
}

func restoreCommand(c *cli) *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Load a backup into a new data folder or an empty database",
		Long: `Load a backup ("-" reads one from standard input) into a new --data folder or an empty --postgres database,
and upgrade it to this release. It loads all or nothing, and never overwrites data.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := openInput(cmd, args[0])
			if err != nil {
				return err
			}
			defer in.Close()
			if check {
				summary, err := backup.Check(in)
				if err != nil {
					return err
				}
				return c.printBackup("The backup is whole:", summary)
			}
			if err := c.needDatabase(cmd); err != nil {
				return err
			}
			summary, err := app.Restore(cmd.Context(), c.config, c.log, in)
			if err != nil {
				return err
			}
			for _, table := range summary.LeftOut {
				c.notef("left out the table %s, which is not labelwire's", table)
			}
			return c.printBackup("Restored", summary)
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "only read the file through and test its checksum")
	return cmd
}

// needDatabase keeps a command from acting on the local database when the user means that of a remote server.
func (c *cli) needDatabase(cmd *cobra.Command) error {
	if c.server != "" {
		return usagef("%s works on the database, not through --server: run it beside the server, or give --postgres alone", cmd.Name())
	}
	return nil
}

func (c *cli) printBackup(verb string, s backup.Summary) error {
	return c.emit(s, func() {
		c.printf("%s %d rows as of %s (labelwire %s, schema %d).\n", verb, s.Rows, s.TakenAt.Format(time.RFC3339), s.Release, s.Schema)
	})
}
