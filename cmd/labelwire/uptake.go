package main

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/uptake"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

func uptakeCommand(c *cli) *cobra.Command {
	var setID string
	var number int
	cmd := &cobra.Command{
		Use:   "uptake CHANGE_ID | uptake SET_ID FROM TO",
		Short: "Show which other labels of the drug have made a change's edits",
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := changePath(args)
			if err != nil {
				return err
			}
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				change, err := findChange(ctx, api, path, len(args) > 1)
				if err != nil {
					return err
				}
				var u uptake.Uptake
				if err := api.Get(ctx, "/changes/"+url.PathEscape(change.ID)+"/uptake", url.Values{"set_id": {setID}}, &u); err != nil {
					return err
				}
				if cmd.Flags().Changed("edit") {
					if number < 1 || number > len(u.Edits) {
						return usagef("there is no edit %d: the change has %d to look for", number, len(u.Edits))
					}
					u.Edits = u.Edits[number-1 : number]
				}
				return c.emit(u, func() { c.printUptake(u, setID != "") })
			})
		},
	}
	cmd.Flags().StringVar(&setID, "set-id", "", "compare this label alone, and show its own words")
	cmd.Flags().IntVar(&number, "edit", 0, "list the labels that have and lack the edit with this number")
	return cmd
}

func (c *cli) printUptake(u uptake.Uptake, oneLabel bool) {
	c.printf("%s, %s, %s\n%s\n", u.DrugName, u.Labeler, wording.Date(u.Date), u.ChangeID)
	switch {
	case len(u.Edits) == 0:
		c.printf("This change has no edit of substance that other labels could share.\n")
		return
	case len(u.Labels) == 0:
		c.printf("No other label of %s (%s) is loaded. `labelwire poll --once --drug NAME` fetches them.\n", u.Ingredient, u.Route)
		return
	case oneLabel:
		c.printUptakeBy(u.Labels[0], u.Edits)
	default:
		c.printf("Other labels of %s (%s): %d\n\n", u.Ingredient, u.Route, len(u.Labels))
		c.printUptakeOfEdits(u.Edits)
		c.printUptakeOfLabels(u)
	}
	if u.LeftOut > 0 {
		c.printf("\nEdits left out, since no wording would show them (product names, images, repeats): %d\n", u.LeftOut)
	}
}

func (c *cli) printUptakeOfEdits(edits []uptake.AdoptedEdit) {
	t := c.table("EDIT", "HAVE", "LACK", "NOT JUDGED", "SECTION", "WORDS")
	for _, e := range edits {
		words := wording.Excerpt(e.Old, e.New)
		if len(edits) > 1 {
			words = shorten(words, 100)
		}
		t.row(e.Number, len(e.Has), len(e.Lacks), len(e.NotJudged), shorten(redline.SectionName(e.Path, e.Highlight), 28), words)
	}
	t.flush()
}

func (c *cli) printUptakeOfLabels(u uptake.Uptake) {
	c.printf("\n")
	otherKinds := map[string]int{}
	t := c.table("UPTAKE", "DATE", "LABELER", "DRUG", "SET ID")
	for _, label := range u.Labels {
		state := fmt.Sprintf("%d of %d", label.Has, label.Has+label.Lacks)
		switch {
		case label.NotJudged == uptake.Stub:
			state = "not judged: stub"
		case label.NotJudged != "":
			otherKinds[label.NotJudged]++
			continue
		case len(u.Edits) == 1:
			state = verdictOn(label, u.Edits[0])
		}
		t.row(state, wording.Date(label.Date), shorten(label.Labeler, 36), shorten(label.DrugName, 24), label.SetID)
	}
	t.flush()
	for _, kind := range slices.Sorted(maps.Keys(otherKinds)) {
		c.printf("Not judged, since their kind is worded differently: %d %s labels. --json lists them.\n", otherKinds[kind], kind)
	}
}

func verdictOn(label uptake.PeerLabel, e uptake.AdoptedEdit) string {
	switch {
	case slices.Contains(e.Has, label.SetID):
		return "has"
	case slices.Contains(e.Lacks, label.SetID):
		return "lacks"
	}
	return "not judged"
}

func (c *cli) printUptakeBy(label uptake.PeerLabel, edits []uptake.AdoptedEdit) {
	c.printf("\n%s, %s, %s\n", label.DrugName, label.Labeler, wording.Version(label.Version, label.Date))
	if label.NotJudged != "" {
		c.printf("This label cannot be judged (%s).\n", label.NotJudged)
		return
	}
	c.printf("It has %d of the edits and lacks %d.\n", label.Has, label.Lacks)
	section := ""
	for _, e := range edits {
		if name := redline.SectionName(e.Path, e.Highlight); name != section {
			section = name
			c.printf("\n## %s\n", name)
		}
		verdict := verdictOn(label, e)
		c.printf("%3d %-5s  %s\n", e.Number, verdict, strings.ReplaceAll(redline.Marked(redline.Words(e.Old, e.New)), "\n", " "))
		if verdict == "lacks" && e.PeerWords != "" && e.PeerWords != e.Old {
			c.printf("           it says: %s\n", strings.ReplaceAll(e.PeerWords, "\n", " "))
		}
	}
}
