package quote

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// AddRenderer adds a label's renderer to those that a method names. After an upgrade, one answer may quote labels
// that were stored by different ones.
func AddRenderer(method *schemas.Method, label *spl.Label) {
	names := strings.FieldsFunc(method.Renderer+","+label.Renderer, func(r rune) bool { return r == ',' })
	slices.Sort(names)
	method.Renderer = strings.Join(slices.Compact(names), ",")
}

// Renderers returns those by which an answer's sources must be read to verify it.
// The present one stands in for any that this release lacks.
func Renderers(answer schemas.Answer) []string {
	names := strings.Split(answer.Method.Renderer, ",")
	for i, name := range names {
		if !spl.HasRenderer(name) {
			names[i] = spl.Renderer
		}
	}
	return names
}

// asRendered keeps the sources that were read by the answer's renderers. Where that leaves several texts of one
// file, the one that bears out the file's quotes comes first, and all of them are then held against it.
func asRendered(answer schemas.Answer, sources []*spl.Label) []*spl.Label {
	names := Renderers(answer)
	sources = slices.DeleteFunc(slices.Clone(sources), func(l *spl.Label) bool {
		return !slices.Contains(names, l.Renderer) ||
			!slices.ContainsFunc(answer.Quotes, func(q schemas.Quote) bool { return q.Metadata.SetID == l.SetID })
	})
	faults := func(l *spl.Label) int {
		own := slices.DeleteFunc(slices.Clone(answer.Quotes), func(q schemas.Quote) bool { return q.Metadata.SourceSHA256 != l.SourceSHA256 })
		return len(Faults(Verify(own, []*spl.Label{l})))
	}
	if len(names) > 1 {
		slices.SortStableFunc(sources, func(a, b *spl.Label) int { return cmp.Compare(faults(a), faults(b)) })
	}
	return sources
}
