// Command news fits the models of package news to the marked steps in steps.jsonl.
//
//	news show ARCHIVE   prints each step's candidates, to be marked
//	news fit ARCHIVE    prints scores by cross-validation, and writes the model
//
// A step is marked with its importance and, if that is major, with the keys of the edits that tell each piece of news,
// most important first. The marks are model-labelled.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
)

// A step is the change between two neighbouring versions.
type step struct {
	id         string
	candidates []*news.Candidate
}

func main() {
	if len(os.Args) < 3 || os.Args[1] != "show" && os.Args[1] != "fit" {
		log.Fatal("usage: news show|fit ARCHIVE...")
	}
	steps, err := readSteps(os.Args[2:])
	if err == nil && os.Args[1] == "fit" {
		err = fit(steps)
	} else {
		show(steps)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func readSteps(paths []string) (steps []step, err error) {
	sets := map[string][]*spl.Label{}
	for entry := range archive.Walk(paths...) {
		for file := range entry.Files() {
			label, err := spl.Parse(file.Data)
			if err = cmp.Or(file.Err, err); err != nil {
				return nil, fmt.Errorf("%s: %w", file.Name, err)
			}
			sets[label.SetID] = append(sets[label.SetID], label)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(sets)) {
		versions := slices.SortedFunc(slices.Values(sets[id]), func(a, b *spl.Label) int { return a.Version - b.Version })
		for i, new := range versions[1:] {
			change := redline.Compare(versions[i], new)
			if candidates := news.Candidates(&change, versions[i], new); len(candidates) > 0 {
				steps = append(steps, step{redline.ChangeID(id[:8], versions[i].Version, new.Version), candidates})
			}
		}
	}
	return steps, nil
}

// shown is how many of a step's candidates are marked: the longer steps' others are left out of training.
const shown = 70

// toMark returns the candidates that bring or take most, in the label's order.
func (s step) toMark() []*news.Candidate {
	novelty := func(c *news.Candidate) float64 {
		f := c.Features
		return f["came2"] + f["came3"] + f["came4"] + f["came1"]/2 + (f["went2"]+f["went4"])/2 + f["turns"] + f["heading"] - f["place"]/2 - 2*f["came figures"] - 2*f["went figures"]
	}
	best := slices.SortedStableFunc(slices.Values(s.candidates), func(a, b *news.Candidate) int { return cmp.Compare(novelty(b), novelty(a)) })
	return slices.DeleteFunc(slices.Clone(s.candidates), func(c *news.Candidate) bool { return slices.Index(best, c) >= shown })
}

func show(steps []step) {
	clip := func(text string, n int) string {
		if runes := []rune(text); len(runes) > n {
			return string(runes[:n*2/3]) + "…" + string(runes[len(runes)-n/3:])
		}
		return text
	}
	for _, s := range steps {
		fmt.Printf("## %s\n", s.id)
		for _, c := range s.toMark() {
			var text strings.Builder
			for _, span := range redline.Words(c.Old, c.New) {
				switch {
				case strings.TrimSpace(span.Text) == "" && span.Op != redline.Same:
					text.WriteString(" ")
				case span.Op == redline.Same:
					text.WriteString(clip(span.Text, 110))
				default:
					text.WriteString(redline.Span{Op: span.Op, Text: clip(span.Text, 260)}.Marked())
				}
			}
			lead := "old"
			if c.Features["any came2"] > 0 || c.Features["any went2"] > 0 {
				lead = "new"
			}
			fmt.Printf("%s %s %s: %s\n", c.Key(), c.Kind, lead, strings.ReplaceAll(clip(text.String(), 520), "\n", " "))
		}
	}
}
