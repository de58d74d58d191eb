// Command labelwire follows FDA drug labels, reports what changed, and answers questions in the label's own words.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/memory"
)

var commands = []func(*cli) *cobra.Command{
	askCommand, assignCommand, answerCommand, auditCommand, backupCommand, restoreCommand, bulkCommand, changesCommand, demoCommand,
	diffCommand, digestCommand, dlqCommand, evalCommand, gapsCommand, guidelineCommand, ingestCommand, keysCommand, labelsCommand,
	labelCommand, notifyCommand, parseCommand, pollCommand, reindexCommand, reviewCommand, searchCommand, setupCommand,
	statusCommand, versionCommand, upCommand, uptakeCommand, verifyCommand, watchCommand, withdrawCommand,
}

// usageError is a fault in the command line, which exits with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	memory.TuneCollector()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)

	c := &cli{out: os.Stdout, err: os.Stderr}
	cmd, err := newRoot(c).ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !c.started || errors.As(err, new(usageError)):
		fmt.Fprintf(c.err, "labelwire: %s\nSee `%s --help`.\n", printable(err.Error()), cmd.CommandPath())
		return 2
	case ctx.Err() != nil:
		fmt.Fprintln(c.err, "labelwire: interrupted")
	default:
		fmt.Fprintln(c.err, "labelwire:", printable(err.Error()))
	}
	return 1
}

func newRoot(c *cli) *cobra.Command {
	root := &cobra.Command{
		Use:           "labelwire",
		Short:         "Follow FDA drug labels, see what changed, and get answers in the label's own words",
		Version:       app.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			// Cobra checks these only after this hook, and they are faults of usage too.
			if err := errors.Join(applyEnvironment(cmd), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			c.started = true
			return c.openLog()
		},
	}
	c.bind(root)
	for _, command := range commands {
		root.AddCommand(command(c))
	}
	return root
}

// group returns a command that only holds others.
func group(use, short string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return usagef("%s needs a subcommand", cmd.Name())
	}}
	cmd.AddCommand(members...)
	return cmd
}
