package drug

import (
	"context"
	"maps"
	"slices"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Memory is a Catalog for tests and offline evaluation. Fill it first: it may then be read concurrently.
type Memory struct {
	entries map[string]Entry
	dates   map[string]map[int]string // by set and version
	removed map[string]string
	links   map[string][]Link // by source
}

// NewMemory returns an empty catalogue.
func NewMemory() *Memory {
	return &Memory{map[string]Entry{}, map[string]map[int]string{}, map[string]string{}, map[string][]Link{}}
}

// Add files one version of a label. The highest version describes the set.
func (m *Memory) Add(label *spl.Label) {
	if m.dates[label.SetID] == nil {
		m.dates[label.SetID] = map[int]string{}
	}
	m.dates[label.SetID][label.Version] = label.EffectiveDate
	if old, ok := m.entries[label.SetID]; !ok || old.Version < label.Version {
		m.entries[label.SetID] = NewEntry(label)
	}
}

// AddClassIndex files one of FDA's class indexing files.
func (m *Memory) AddClassIndex(index *spl.ClassIndex) { m.SetLinks(index.SetID, ClassLinks(index)) }

// SetLinks replaces the links that came from one source.
func (m *Memory) SetLinks(source string, links []Link) { m.links[source] = links }

// Remove records the day (YYYY-MM-DD) on which a set left DailyMed.
func (m *Memory) Remove(setID, day string) { m.removed[setID] = day }

// Count implements Catalog.
func (m *Memory) Count(context.Context) (int, error) { return len(m.entries), nil }

// Find implements Catalog.
func (m *Memory) Find(_ context.Context, keys []string) ([]Match, error) {
	wanted, linked := words.NewSet(keys...), map[string][]Link{}
	for _, links := range m.links {
		for _, link := range links {
			if wanted[link.From] {
				linked[link.To] = append(linked[link.To], link)
			}
		}
	}
	counts := map[Key]int{}
	for _, entry := range m.entries {
		var found []Key
		for _, k := range entry.Keys {
			if wanted[k.Text] {
				found = words.AppendNew(found, k)
			}
			for _, link := range linked[k.Text] {
				found = words.AppendNew(found, Key{link.From, link.Role, k.Drug})
			}
		}
		for _, k := range found {
			counts[k]++
		}
	}
	var found []Match
	for k, n := range counts {
		found = append(found, Match{k, n})
	}
	return found, nil
}

// Spellings implements Catalog.
func (m *Memory) Spellings(_ context.Context, signatures []string) ([]string, error) {
	wanted, names := words.NewSet(signatures...), map[Key]bool{}
	for _, entry := range m.entries {
		for _, k := range entry.Keys {
			names[Key{Text: k.Text}] = true
		}
	}
	for _, links := range m.links {
		for _, link := range links {
			names[Key{Text: link.From}] = true
		}
	}
	var words []string
	for k := range names {
		if word, ok := SpelledWord(k); ok && slices.ContainsFunc(dictionary.Signatures(word), func(s string) bool { return wanted[s] }) {
			words = append(words, word)
		}
	}
	return words, nil
}

// Groups implements Catalog.
func (m *Memory) Groups(_ context.Context, filter Filter) ([]Group, error) {
	type identity struct {
		drug                string
		kind                Kind
		incomplete, retired bool
	}
	first := []string{filter.Keys[0]}
	for _, links := range m.links {
		for _, link := range links {
			if link.From == filter.Keys[0] {
				first = append(first, link.To)
			}
		}
	}
	members := map[identity][]Candidate{}
	for _, entry := range m.entries {
		if !slices.ContainsFunc(first, entry.has) || slices.ContainsFunc(filter.Keys[1:], func(k string) bool { return !entry.has(k) }) {
			continue
		}
		if c, ok := m.candidate(entry, filter); ok {
			id := identity{c.Drug, c.Kind, c.Incomplete, c.Removed || c.ReplacedBy != ""}
			members[id] = append(members[id], c)
		}
	}
	var groups []Group
	for id, all := range members {
		slices.SortFunc(all, Prefer)
		best := slices.Clone(all[:min(len(all), GroupSize)])
		if i := slices.IndexFunc(all, func(c Candidate) bool { return c.Originator }); i >= GroupSize {
			best = append(best, all[i])
		}
		groups = append(groups, Group{id.drug, id.kind, id.incomplete, id.retired, len(all), best})
	}
	return groups, nil
}

func (m *Memory) candidate(entry Entry, filter Filter) (Candidate, bool) {
	version, ok := m.version(entry.SetID, filter)
	c := Candidate{Entry: entry}
	c.Version, c.EffectiveDate, c.Keys = version, m.dates[entry.SetID][version], nil
	day, removed := m.removed[entry.SetID]
	c.Removed = removed && (filter.AsOf == "" || day <= filter.AsOf)
	for id, other := range m.entries {
		if slices.Contains(other.Replaces, entry.SetID) && id > c.ReplacedBy {
			if _, there := m.version(id, Filter{AsOf: filter.AsOf}); there {
				c.ReplacedBy = id
			}
		}
	}
	return c, ok
}

func (m *Memory) version(setID string, filter Filter) (int, bool) {
	for _, version := range slices.Backward(slices.Sorted(maps.Keys(m.dates[setID]))) {
		date := m.dates[setID][version]
		if (filter.Version == 0 || version == filter.Version) && (filter.AsOf == "" || date != "" && date <= filter.AsOf) {
			return version, true
		}
	}
	return 0, false
}
