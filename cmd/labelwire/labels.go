package main

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
)

func labelsCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "labels [NAME]",
		Short: "List the loaded labels",
		RunE: func(cmd *cobra.Command, name []string) error {
			t := c.table("SET ID", "DRUG", "LABELER", "EFFECTIVE", "VERSIONS")
			t.ifEmpty = "No loaded label matches. `labelwire poll --once --drug NAME` fetches a drug's labels."
			return list(c, cmd, "/labels", url.Values{"name": {strings.Join(name, " ")}}, t, func(s labelstore.Set) {
				t.row(s.SetID, shorten(s.DrugName, 40), shorten(s.Labeler, 32), wording.Date(s.EffectiveDate), strings.Trim(fmt.Sprint(s.Versions), "[]"))
			})
		},
	}
}

func labelCommand(c *cli) *cobra.Command {
	var version int
	var asOf string
	cmd := &cobra.Command{
		Use:   "label SET_ID",
		Short: "Print one version of a label",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			query := url.Values{"version": {strconv.Itoa(version)}, "as_of": {asOf}}
			return get(c, cmd, "/labels/"+url.PathEscape(args[0]), query, c.printLabel)
		},
	}
	versionFlags(cmd, &version, &asOf)
	return cmd
}

func (c *cli) printLabel(label *spl.Label) {
	c.printf("%s (%s)\n%s\nset %s, version %d, %s\n", label.DrugName, label.GenericName, label.Labeler, label.SetID, label.Version, wording.EffectiveOn(label.EffectiveDate))
	for _, section := range label.Sections {
		if section.Title != "" || section.Text != "" {
			c.printf("\n## %s\n", section.Path)
		}
		if section.Text != "" {
			c.printf("\n%s\n", section.Text)
		}
	}
}
