package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func init() { register(labelsCommand, labelCommand) }

func labelsCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "labels [NAME]",
		Short: "List the loaded labels",
		RunE: func(cmd *cobra.Command, name []string) error {
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				list := c.table("SET ID", "DRUG", "LABELER", "EFFECTIVE", "VERSIONS")
				err := apiclient.Each(ctx, api, "/labels", url.Values{"name": {strings.Join(name, " ")}}, func(s labelstore.Set) error {
					return c.emit(s, func() {
						list.row(s.SetID, shorten(s.DrugName, 40), shorten(s.Labeler, 32), s.EffectiveDate, strings.Trim(fmt.Sprint(s.Versions), "[]"))
					})
				})
				list.flush()
				if err == nil && list.rows == 0 && !c.json {
					c.notef("No loaded label matches. `labelwire poll --once --drug NAME` fetches a drug's labels.")
				}
				return err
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
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				var label spl.Label
				query := url.Values{"version": {strconv.Itoa(version)}, "as_of": {asOf}}
				if err := api.Get(ctx, "/labels/"+url.PathEscape(args[0]), query, &label); err != nil {
					return err
				}
				return c.emit(&label, func() { c.printLabel(&label) })
			})
		},
	}
	versionFlags(cmd, &version, &asOf)
	return cmd
}

func (c *cli) printLabel(label *spl.Label) {
	c.printf("%s (%s)\n%s\nset %s, version %d, effective %s\n", label.DrugName, label.GenericName, label.Labeler, label.SetID, label.Version, label.EffectiveDate)
	for _, section := range label.Sections {
		if section.Title != "" || section.Text != "" {
			c.printf("\n## %s\n", section.Path)
		}
		if section.Text != "" {
			c.printf("\n%s\n", section.Text)
		}
	}
}
