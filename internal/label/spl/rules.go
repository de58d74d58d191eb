package spl

// Renderer names the rules that make a section's text and units. Stored quotes are byte ranges of that text, so
// whatever gives a different result for some label needs a new name, and a switch in rules that keeps the old result.
const Renderer = "spl-2"

// rules holds all that differs between renderers.
type rules struct {
	name string
	// joinsUnderlines reads the pieces of an underline as one. Otherwise each element is judged alone.
	joinsUnderlines bool
	// endsPaths keeps a section's own title in a path that is too long.
	endsPaths bool
	// ownContext gives a row its parent rows, and ends a heading, caption or lead-in where another takes its place.
	// It changes what units need, and at times their kind, but never the text or where a unit starts or ends.
	ownContext bool
	// nesting is how many lists are indented, and how many tables or scripts are read, one inside another.
	nesting int
}

var (
	current   = rules{name: Renderer, joinsUnderlines: true, endsPaths: true, ownContext: true, nesting: 32}
	renderers = map[string]rules{"spl-1": {name: "spl-1", nesting: 256}, Renderer: current}
)

// HasRenderer reports whether ParseBy knows a renderer: the present one, or that of an earlier release.
func HasRenderer(name string) bool {
	_, ok := renderers[name]
	return ok
}
