package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/audit"
)

func auditExportCommand(c *cli) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the whole trail as JSON lines, with the questions that have not been erased",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				trail, err := api.Do(ctx, http.MethodGet, "/audit/export", nil, "", nil)
				if err != nil {
					return err
				}
				defer trail.Close()
				if path == "" || path == "-" {
					_, err = io.Copy(c.out, trail)
				} else {
					// The start of a trail verifies too, so half a file must never get the name.
					err = saveWhole(path, func(file io.Writer) error { _, err := io.Copy(file, trail); return err })
				}
				if err != nil {
					return fmt.Errorf("the export is not complete: %w", err)
				}
				return nil
			})
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "write to this file, which only you can read")
	return cmd
}

func auditVerifyCommand(c *cli) *cobra.Command {
	var head string
	cmd := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check the stored trail, or an export, and print its head",
		Long: `Check the stored trail, or an export ("-" reads one from standard input), and print its head.
The status is 1 if a record is altered, missing or reordered. An export needs no database.

A trail whose end was cut off, or that was rewritten from some record on, is sound in itself.
Keep the head somewhere else, and give it to --head later, to catch those too.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			kept, err := audit.ParseHead(head)
			if err != nil {
				return usageError{err}
			}
			// A script whose saved head has gone missing must not pass with the weaker check.
			if head == "" && cmd.Flags().Changed("head") {
				return usagef("--head is empty")
			}
			var v audit.TrailCheck
			if len(args) == 1 {
				v, err = verifyExport(cmd, args[0], kept)
			} else {
				err = c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
					return api.Get(ctx, "/audit/verify", url.Values{"head": {head}}, &v)
				})
			}
			if err != nil {
				return err
			}
			if err := c.emit(v, func() { c.printTrailCheck(v, head != "") }); err != nil || v.OK {
				return err
			}
			return fmt.Errorf("the audit trail is broken: %w", v.Fault)
		},
	}
	cmd.Flags().StringVar(&head, "head", "", "a head that was printed earlier, which the trail must pass through")
	return cmd
}

func verifyExport(cmd *cobra.Command, path string, kept audit.Head) (audit.TrailCheck, error) {
	file, err := openInput(cmd, path)
	if err != nil {
		return audit.TrailCheck{}, err
	}
	defer file.Close()
	return audit.VerifyExport(file, kept)
}

func (c *cli) printTrailCheck(v audit.TrailCheck, headKept bool) {
	switch {
	case !v.OK:
	case v.Records == 0:
		c.printf("The trail is empty.\n")
	case headKept:
		c.printf("The trail is sound, and passes through the kept head. Records: %d, with text erased: %d.\nhead %s\n", v.Records, v.Erased, v.Head)
	default:
		c.printf("The trail is sound. Records: %d, with text erased: %d.\nhead %s\n", v.Records, v.Erased, v.Head)
	}
}
