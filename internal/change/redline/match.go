package redline

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// A link joins units that are the same thing in two versions. A unit without one was added or removed.
type link struct {
	old, new []*item // several on a side where sentences were split or merged
	reworded bool    // the keys differ
	moved    bool
	// departure, if set, is the note of a second edit, in the section that the words left.
	departure string
}

func join(l *link) {
	for _, it := range slices.Concat(l.old, l.new) {
		it.link = l
	}
}

// matchUnits links units, surest first: what stayed, what moved, what was split or merged, and what was reworded.
// Each step looks inside a section before it looks across the label.
func matchUnits(old, new *version, converted bool) {
	inTwins := func(step func(as, bs []*item)) {
		for _, p := range new.parts {
			if p.twin != nil {
				step(unlinked(p.twin.items), unlinked(p.items))
			}
		}
	}
	inTwins(matchInOrder)
	inTwins(matchMoved)
	inTwins(func(as, bs []*item) { matchResplit(as, bs, meaningOf) })
	inTwins(func(as, bs []*item) { matchResplit(as, bs, (*item).letters) })
	matchMoved(unlinked(old.items), unlinked(new.items))
	matchResplit(unlinked(old.items), unlinked(new.items), meaningOf)
	inTwins(matchTitles)
	inTwins(func(as, bs []*item) { matchReworded(as, bs, 0.4, func(_, _ *item) bool { return true }) })
	matchReworded(unlinked(old.items), unlinked(new.items), 0.6, func(a, b *item) bool {
		return a.part.Kind == b.part.Kind && len(a.tokens) > 5 && sameHome(a, b, converted)
	})
	inTwins(matchByPlace)
}

func unlinked(items []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.link != nil })
}

// identity is equal for units that say the same. Images say nothing that we can read, so their text must be equal.
func (it *item) identity() string {
	if it.kind == spl.Image || it.key == "" {
		return "=" + it.text
	}
	return it.key
}

func matchInOrder(as, bs []*item) {
	identities := func(items []*item) []string {
		all := make([]string, len(items))
		for i, it := range items {
			all[i] = it.identity()
		}
		return all
	}
	for _, p := range inOrder(identities(as), identities(bs)) {
		join(&link{old: []*item{as[p.a]}, new: []*item{bs[p.b]}})
	}
}

// realm is where a unit may move to. Highlights repeat the body and panels repeat both, which is not a move.
func (it *item) realm() string {
	if it.topic.is(packagePanel) {
		return packagePanel
	}
	return it.part.Kind
}

func matchMoved(as, bs []*item) {
	// Text that a label repeats is first looked for under its own topic.
	for _, place := range []func(*item) string{func(it *item) string { return it.realm() + it.topic.name }, (*item).realm} {
		waiting := map[[2]string][]*item{}
		for _, a := range unlinked(as) {
			k := [2]string{place(a), a.identity()}
			waiting[k] = append(waiting[k], a)
		}
		for _, b := range unlinked(bs) {
			if k := [2]string{place(b), b.identity()}; len(waiting[k]) > 0 {
				join(&link{old: []*item{waiting[k][0]}, new: []*item{b}, moved: true})
				waiting[k] = waiting[k][1:]
			}
		}
	}
}

const (
	// opening is how many bytes two runs must share before they are followed any further.
	opening = 4
	// longestRun bounds the units on one side of a split or merge.
	longestRun = 60
)

func meaningOf(it *item) string { return it.key }

// letters is a key that keeps cross-references, since one that is cut in two by a line break is not known for one.
// It also ignores the spaces in a run of figures, as in a table that was pasted as text. Before a unit or a fraction
// they count: "1 1/2" is not "11/2".
func (it *item) letters() string {
	if it.spelt == "" {
		it.spelt = keyOf(scan(pattern("spaced-digits").ReplaceAllStringFunc(normalize(it.text), func(run string) string {
			if pattern("quantity-end").MatchString(run) {
				return run
			}
			return strings.Join(strings.Fields(run), "")
		})))
	}
	return it.spelt
}

// matchResplit links runs of neighbouring units that spell the same, such as a sentence that became a list.
func matchResplit(as, bs []*item, key func(*item) string) {
	if len(as) == 0 || len(bs) == 0 {
		return
	}
	openingOf := func(it *item) string { return key(it)[:min(len(key(it)), opening)] }
	starts := map[string][]int{}
	for j, b := range bs {
		starts[openingOf(b)] = append(starts[openingOf(b)], j)
	}
	for i, a := range as {
		if a.link != nil || key(a) == "" {
			continue
		}
		all := starts[openingOf(a)]
		middle, _ := slices.BinarySearch(all, i*len(bs)/len(as))
		for _, j := range all[max(0, middle-2*window):min(len(all), middle+2*window)] {
			if n, m := equalRuns(as[i:], bs[j:], key); n > 0 && a.realm() == bs[j].realm() {
				join(&link{old: as[i : i+n], new: bs[j : j+m], moved: a.part.twin != bs[j].part})
				break
			}
		}
	}
}

// equalRuns returns the lengths of the shortest unbroken runs at the start of as and bs that have one key, or zeros.
func equalRuns(as, bs []*item, key func(*item) string) (n, m int) {
	var restA, restB string
	take := func(items []*item, taken *int, rest *string) bool {
		i := *taken
		if i == len(items) || i == longestRun || items[i].link != nil || items[i].kind == spl.Image || items[i].order != items[0].order+i {
			return false
		}
		*taken, *rest = i+1, key(items[i])
		return true
	}
	for {
		if restA == "" && !take(as, &n, &restA) || restB == "" && !take(bs, &m, &restB) {
			return 0, 0
		}
		common := min(len(restA), len(restB))
		if restA[:common] != restB[:common] {
			return 0, 0
		}
		if restA, restB = restA[common:], restB[common:]; restA == "" && restB == "" {
			return n, m
		}
	}
}

func matchTitles(as, bs []*item) {
	if len(as) > 0 && len(bs) > 0 && as[0].kind == titleKind && bs[0].kind == titleKind {
		join(&link{old: as[:1], new: bs[:1], reworded: true})
	}
}

func wordsOf(it *item) features {
	words := it.phrases()
	for _, t := range it.tokens {
		words = append(words, t.text)
	}
	return newFeatures(words)
}

func matchReworded(as, bs []*item, least float64, allowed func(a, b *item) bool) {
	wordsOfEach := func(items []*item) []features {
		all := make([]features, len(items))
		for i, it := range items {
			all[i] = wordsOf(it)
		}
		return all
	}
	fa, fb := wordsOfEach(as), wordsOfEach(bs)
	for _, p := range pairUp(fa, fb, func(i, j int) float64 {
		a, b := as[i], bs[j]
		if s := fa[i].overlap(fb[j]); s >= least && (a.kind == spl.Image) == (b.kind == spl.Image) && allowed(a, b) {
			// Rows are alike but for their first cell, which names them.
			return s + weight(a.kind == spl.TableRow && firstCell(a) == firstCell(b), 0.5)
		}
		return 0
	}) {
		a, b := as[p.a], bs[p.b]
		join(&link{old: []*item{a}, new: []*item{b}, reworded: true, moved: a.part.twin != b.part})
	}
}

func firstCell(it *item) string {
	cell, _, _ := strings.Cut(strings.TrimLeft(it.text, "| "), "|")
	return cell
}

// matchByPlace links what is too short to resemble anything, such as an image or one word, when it took another's place.
func matchByPlace(as, bs []*item) {
	type place struct {
		after *link
		kind  spl.UnitKind
	}
	placeOf := func(it *item) (place, bool) {
		at := place{kind: it.kind}
		i := it.order - it.part.items[0].order
		if it.kind == spl.Image {
			return at, true
		}
		if i > 0 {
			at.after = it.part.items[i-1].link
		}
		return at, len(it.tokens) <= 6 && (i == 0 || at.after != nil)
	}
	waiting := map[place][]*item{}
	for _, a := range as {
		if at, ok := placeOf(a); ok {
			waiting[at] = append(waiting[at], a)
		}
	}
	for _, b := range bs {
		if at, ok := placeOf(b); ok && len(waiting[at]) > 0 {
			join(&link{old: []*item{waiting[at][0]}, new: []*item{b}, reworded: true})
			waiting[at] = waiting[at][1:]
		}
	}
}
