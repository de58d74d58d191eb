package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
)

func parseCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "parse FILE...",
		Short: "Print SPL files as labelwire reads them, without storing them",
		Long:  "Print SPL XML files as labelwire reads them. Folders and ZIPs are read too. Nothing is stored, and no database is needed.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			printed, failed := 0, 0
			for entry := range archive.Walk(paths...) {
				for file := range entry.Files() {
					if err := cmd.Context().Err(); err != nil {
						return err
					}
					label, err := c.parse(file)
					if err != nil {
						c.notef("%s: %v", file.Name, err)
						failed++
						continue
					}
					if printed++; printed > 1 && !c.json {
						c.printf("\n")
					}
					if err := c.emit(label, func() { c.printLabel(label) }); err != nil {
						return err
					}
				}
			}
			if failed > 0 {
				return fmt.Errorf("%d of the files could not be read", failed)
			}
			return nil
		},
	}
}

// parse renders documents that are not labels too, with a note, so that the output has one entry for each good file.
func (c *cli) parse(file archive.File) (*spl.Label, error) {
	if file.Err != nil {
		return nil, file.Err
	}
	doc, err := spl.Read(file.Data)
	if err != nil || doc.Label != nil {
		return doc.Label, err
	}
	c.notef("%s: not a product label: its type is %q", file.Name, doc.TypeName)
	return spl.Render(file.Data)
}
