package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
)

func diffCommand(c *cli) *cobra.Command {
	var all bool
	color := "auto"
	cmd := &cobra.Command{
		Use:   "diff SET_ID FROM TO | diff CHANGE_ID",
		Short: "Show what changed between two versions of a label, word by word",
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := changePath(args)
			if err != nil {
				return err
			}
			colored := color == "always" || color == "auto" && c.wantsColor()
			return c.with(cmd, app.Reading, func(ctx context.Context, api *apiclient.Client) error {
				change, err := findChange(ctx, api, path, len(args) > 1)
				if err != nil {
					return err
				}
				return c.emit(change, func() { redlinePrinter{c, colored, all}.print(change) })
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "also show editorial edits, which are otherwise only counted")
	choiceFlag(cmd, &color, "color", "colour the redline", "auto", "always", "never")
	return cmd
}

// changePath returns the API's path for the change that a command's arguments name.
func changePath(args []string) (string, error) {
	if len(args) == 1 && strings.Contains(args[0], "_") {
		return "/changes/" + url.PathEscape(args[0]), nil
	}
	if len(args) != 3 {
		return "", usagef("give a set id and two versions, or the id of a change")
	}
	var versions [2]int
	for i, arg := range args[1:] {
		n, err := strconv.Atoi(strings.TrimPrefix(arg, "v"))
		if err != nil || n < 1 {
			return "", usagef("%q is not a version number; `labelwire labels %s` lists the versions", arg, args[0])
		}
		versions[i] = n
	}
	return "/changes/" + url.PathEscape(redline.ChangeID(args[0], versions[0], versions[1])), nil
}

// findChange reads the change at a path. Version numbers mean the versions as they are now, where an id may name a retracted change.
func findChange(ctx context.Context, api *apiclient.Client, path string, byNumbers bool) (schemas.Change, error) {
	var named, now schemas.Change
	if err := api.Get(ctx, path, nil, &named); err != nil || !named.Retracted || !byNumbers {
		return named, err
	}
	between := url.Values{"from": {strconv.Itoa(named.FromVersion)}, "to": {strconv.Itoa(named.ToVersion)}}
	err := api.Get(ctx, "/labels/"+named.SetID+"/diff", between, &now)
	return now, err
}

// redlinePrinter marks words with brackets whether or not it colours them.
type redlinePrinter struct {
	*cli
	colored, all bool
}

// Select Graphic Rendition codes.
const (
	sgrBold  = "1"
	sgrFaint = "2"
	sgrRed   = "31"
	sgrGreen = "32"
)

func (p redlinePrinter) paint(code, text string) {
	if text = printable(text); p.colored && code != "" {
		text = "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	fmt.Fprint(p.out, text)
}

func (p redlinePrinter) print(change schemas.Change) {
	p.printChangeHeader(change)
	hidden := 0
	for _, s := range change.Sections {
		var shown []schemas.Edit
		for _, e := range s.Edits {
			if p.shows(change, e.Category) || e.NotCompared {
				shown = append(shown, e)
			}
		}
		hidden += len(s.Edits) - len(shown)
		if len(shown) > 0 || p.shows(change, s.Category) {
			p.printSection(s, shown)
		}
	}
	if hidden > 0 {
		p.paint(sgrFaint, "\n"+wording.Count(hidden, "editorial edit")+" not shown. --all shows every edit.\n")
	}
}

// shows hides editorial edits only where there is something better to read.
func (p redlinePrinter) shows(change schemas.Change, category string) bool {
	return p.all || category != schemas.CategoryEditorial || change.Category == schemas.CategoryEditorial
}

func (p redlinePrinter) printChangeHeader(change schemas.Change) {
	p.paint(sgrBold, change.DrugName+", "+change.Labeler)
	p.printf("\n%s\n%s\n", change.ID, commaSeparated(wording.Step(change), wording.Effective(change)))
	p.paint(sgrBold, strings.ToUpper(wording.Category(change.Category)))
	p.printf(", severity %d, importance %s. %s\n", change.Severity, change.Importance, wording.Summary(change))
	if len(change.ReplacedBy) > 0 {
		p.printf("%s %s.\n", wording.Sentence(wording.SplitInto), strings.Join(change.ReplacedBy, ", "))
	}
	for _, r := range change.Reviews {
		p.printReview(r)
	}
	if assigned := wording.Assignment(change); assigned != "" {
		p.printf("%s.\n", wording.Sentence(assigned))
	}
	for _, h := range change.Headlines {
		p.paint(sgrBold, "\n* ")
		p.printf("%s\n", strings.ReplaceAll(wording.Headline(h), "\n", "\n  "))
	}
}

func (p redlinePrinter) printSection(s schemas.SectionChange, edits []schemas.Edit) {
	p.paint(sgrBold, "\n## "+wording.SectionName(s))
	p.printf("  (%s)\n", commaSeparated(wording.SectionKind(s), wording.Category(s.Category)))
	if s.Undeclared {
		p.paint(sgrBold, "   "+wording.Sentence(wording.Undeclared)+".\n")
	}
	if former := wording.FormerPath(s); former != "" {
		p.paint(sgrFaint, "   "+wording.Sentence(former)+"\n")
	}
	signs := map[string]string{schemas.KindAdded: "+", schemas.KindRemoved: "-", schemas.KindModified: "~", schemas.KindMoved: ">"}
	colors := map[redline.Op]string{redline.Deleted: sgrRed, redline.Inserted: sgrGreen}
	for i, e := range edits {
		for _, line := range redline.NewContext(edits[:i], e) {
			p.paint(sgrFaint, "   "+line+"\n")
		}
		p.printf(" %s ", signs[e.Kind])
		for _, span := range redline.Words(e.Old, e.New) {
			p.paint(colors[span.Op], strings.ReplaceAll(span.Marked(), "\n", "\n   "))
		}
		var notes []string
		if e.Category != s.Category {
			notes = append(notes, wording.Category(e.Category))
		}
		if e.Note != "" {
			notes = append(notes, e.Note)
		}
		if len(notes) > 0 {
			p.paint(sgrFaint, "  ("+strings.Join(notes, "; ")+")")
		}
		p.printf("\n")
	}
}
