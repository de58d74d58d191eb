package drug

import (
	"cmp"
	"context"
	"slices"
)

// Index holds what a catalogue has under some keys: the closest role first, and within it the drug with most labels.
type Index map[string][]Match

var closeness = []Role{RoleGeneric, RolePart, RoleBrand, RoleAlias, RoleFragment, RoleCode, RoleClass, RoleIngredient, RoleLabeler}

// LookUp fetches the matches of keys.
func LookUp(ctx context.Context, catalog Catalog, keys []string) (Index, error) {
	found, err := catalog.Find(ctx, slices.Compact(slices.Sorted(slices.Values(keys))))
	slices.SortFunc(found, func(a, b Match) int {
		return cmp.Or(slices.Index(closeness, a.Role)-slices.Index(closeness, b.Role), b.Labels-a.Labels, cmp.Compare(a.Drug, b.Drug))
	})
	index := Index{}
	for _, match := range found {
		index[match.Text] = append(index[match.Text], match)
	}
	return index, err
}

// Closest returns a key's matches in its closest role.
func (ix Index) Closest(key string) []Match {
	return slices.DeleteFunc(slices.Clone(ix[key]), func(m Match) bool { return m.Role != ix[key][0].Role })
}

// Leads reports whether a key leads to a label of the drug.
func (ix Index) Leads(key, drug string) bool {
	return slices.ContainsFunc(ix[key], func(m Match) bool { return m.Drug == drug })
}
