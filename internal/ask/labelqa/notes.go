package labelqa

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// annotate adds what a reader must know beside a label's quotes or its refusal. It uses no model, and its notes
// hold no label text but section titles. It returns the other labels that the notes depend on.
func (c *Corpus) annotate(ctx context.Context, topic string, v *verdict) (consulted []corpus.Version, err error) {
	v.Notes = slices.Clone(v.Notes)
	if v.reason != "" {
		v.Notes = append(v.Notes, v.IfRefused...)
	}
	if err := c.noteDates(ctx, v); err != nil {
		return nil, err
	}
	switch v.reason {
	case "":
		// Each labeler's products have their own data, so the brand's is no check on it.
		if slices.ContainsFunc(v.Choice.Units, v.doc.InProductData) {
			return nil, nil
		}
		if partial := partialLists(v.doc.Label, v.quotes); len(partial) > 0 && len(v.Whole) == 0 {
			v.note("Only some items of a list are quoted from %s.", strings.Join(partial, "; "))
		}
	case schemas.ReasonSectionNotFound:
		if caveat := v.doc.Caveat(v.Missing); caveat != "" {
			v.Notes = append(v.Notes, caveat)
		}
		return c.nameSibling(ctx, v)
	case schemas.ReasonLowConfidence:
		if unmet := v.doc.Search(topic, v.target.Names).Unmet(); len(unmet) > 0 {
			v.note("No match in this label for: %s. It may use other words.", strings.Join(unmet, ", "))
		}
	default:
		return nil, nil
	}
	if v.target.Brand == nil {
		return nil, nil
	}
	return []corpus.Version{versionOf(*v.target.Brand)}, c.compareBrand(ctx, topic, v)
}

func (v *verdict) note(format string, args ...any) {
	v.Notes = append(v.Notes, fmt.Sprintf(format, args...))
}

func (c *Corpus) nameSibling(ctx context.Context, v *verdict) (consulted []corpus.Version, err error) {
	siblings := v.target.Siblings
	if v.target.Brand != nil {
		siblings = append([]schemas.LabelChoice{*v.target.Brand}, siblings...)
	}
	for _, sibling := range siblings {
		doc, err := c.document(ctx, versionOf(sibling))
		if err != nil {
			return nil, err
		}
		if consulted = append(consulted, versionOf(sibling)); doc.Has(v.Missing) {
			v.note("Another label of this drug has a %s section: %s. Ask that label instead.", v.Missing, describe(sibling))
			v.instead = &sibling
			break
		}
	}
	return consulted, nil
}

func (c *Corpus) compareBrand(ctx context.Context, topic string, v *verdict) error {
	brand := *v.target.Brand
	doc, err := c.document(ctx, versionOf(brand))
	if err != nil {
		return err
	}
	quoted := v.Choice.Units
	if v.reason != "" {
		quoted = nil
	}
	path, differs := v.doc.Search(topic, v.target.Names).Differs(quoted, doc.Search(topic, v.target.Names), v.target.Names)
	if !differs {
		return nil
	}
	if path != "" {
		path = ", in " + path
	}
	verb := "differs on this point"
	if v.reason != "" {
		verb = "may answer this"
	}
	v.note("The brand's label %s: %s%s. Ask that label too.", verb, describe(brand), path)
	v.instead = &brand
	return nil
}

func describe(label schemas.LabelChoice) string {
	kind := slices.DeleteFunc([]string{strings.ToLower(label.Route), strings.ToLower(label.Form), label.Status, label.Labeler},
		func(part string) bool { return part == "" })
	kind = append(kind, fmt.Sprintf("set %s version %d", label.SetID, label.Version))
	return fmt.Sprintf("%s (%s)", label.DrugName, strings.Join(kind, ", "))
}

// partialLists names the sections in which only some items of a list are quoted, so that no one takes them for all.
func partialLists(label *spl.Label, quotes []schemas.Quote) (paths []string) {
	quoted := map[string][]int{}
	for _, q := range quotes {
		units, _ := quote.Units(q, label.Section(q.SectionID))
		quoted[q.SectionID] = append(quoted[q.SectionID], units...)
	}
	for _, section := range label.Sections {
		some, all := map[int]bool{}, true
		for _, i := range quoted[section.ID] {
			some[section.Units[i].Block] = some[section.Units[i].Block] || section.Units[i].Kind == spl.ListItem
		}
		for i, u := range section.Units {
			all = all && (u.Kind != spl.ListItem || !some[u.Block] || slices.Contains(quoted[section.ID], i))
		}
		if !all {
			paths = append(paths, section.Path)
		}
	}
	return slices.Compact(paths)
}
