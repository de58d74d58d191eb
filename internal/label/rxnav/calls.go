package rxnav

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// RxNorm's term types.
const (
	ingredientType  = "IN"
	saltType        = "PIN"
	combinationType = "MIN"
	brandType       = "BN"
)

type concept struct {
	RxCUI string `json:"rxcui"`
	Name  string `json:"name"`
	TTY   string `json:"tty"`
}

func conceptPath(rxcui, call string) string {
	return "/rxcui/" + url.PathEscape(rxcui) + "/" + call + ".json"
}

// ping tells a wrong address, where every call would look like a miss or a rejection, from RxNav.
func (c *client) ping(ctx context.Context) error {
	var reply struct{ Version string }
	if err := c.get(ctx, "/version.json", nil, &reply); err != nil {
		return err
	}
	if reply.Version == "" {
		return fmt.Errorf("%w: /version.json names no release", ErrUnavailable)
	}
	return nil
}

// ingredient returns the RxCUI of the one ingredient with exactly this name, or "" if there is none or several.
// A normalised search is not used, since it can absorb a typo into another drug.
func (c *client) ingredient(ctx context.Context, name string) (string, error) {
	var reply struct {
		IDGroup struct{ RxnormID []string }
	}
	if err := c.get(ctx, "/rxcui.json", url.Values{"name": {name}, "search": {"0"}}, &reply); err != nil {
		return "", err
	}
	var found []string
	for _, id := range reply.IDGroup.RxnormID {
		var about struct{ Properties concept }
		if err := c.get(ctx, conceptPath(id, "properties"), nil, &about); err != nil {
			return "", err
		}
		switch about.Properties.TTY {
		case ingredientType:
			found = append(found, id)
		case saltType:
			ids, err := c.ingredientsOf(ctx, id)
			if err != nil {
				return "", err
			}
			found = append(found, ids...)
		}
	}
	slices.Sort(found)
	if found = slices.Compact(found); len(found) != 1 {
		return "", nil
	}
	return found[0], nil
}

func (c *client) related(ctx context.Context, rxcui string, types ...string) ([]concept, error) {
	var reply struct {
		RelatedGroup struct {
			ConceptGroup []struct{ ConceptProperties []concept }
		}
	}
	// The types are parted by spaces, which go out as "+". An escaped plus draws a 400.
	err := c.get(ctx, conceptPath(rxcui, "related"), url.Values{"tty": {strings.Join(types, " ")}}, &reply)
	var concepts []concept
	for _, group := range reply.RelatedGroup.ConceptGroup {
		concepts = append(concepts, group.ConceptProperties...)
	}
	return slices.DeleteFunc(concepts, func(c concept) bool { return !slices.Contains(types, c.TTY) }), err
}

// ingredientsOf returns the sorted RxCUIs of a concept's ingredients. A discontinued brand has them only in its history.
func (c *client) ingredientsOf(ctx context.Context, rxcui string) ([]string, error) {
	concepts, err := c.related(ctx, rxcui, ingredientType)
	var ids []string
	for _, ingredient := range concepts {
		ids = append(ids, ingredient.RxCUI)
	}
	if err == nil && len(ids) == 0 {
		var reply struct {
			RxcuiStatusHistory struct {
				DerivedConcepts struct {
					IngredientConcept []struct{ IngredientRxcui string }
				}
			}
		}
		err = c.get(ctx, conceptPath(rxcui, "historystatus"), nil, &reply)
		for _, ingredient := range reply.RxcuiStatusHistory.DerivedConcepts.IngredientConcept {
			ids = append(ids, ingredient.IngredientRxcui)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// classRelations are memberships. Others, such as ci_with, tie a drug to a disease.
var classRelations = []string{"has_epc", "has_moa", "has_chemical_structure"}

// classes returns the names of an ingredient's own classes, without those of the products that contain it.
func (c *client) classes(ctx context.Context, rxcui string) ([]string, error) {
	var reply struct {
		RxclassDrugInfoList struct {
			RxclassDrugInfo []struct {
				MinConcept            concept
				RxclassMinConceptItem struct{ ClassName string }
				Rela                  string
			}
		}
	}
	query := url.Values{"rxcui": {rxcui}, "relaSource": {"DAILYMED"}, "relas": {strings.Join(classRelations, " ")}}
	err := c.get(ctx, "/rxclass/class/byRxcui.json", query, &reply)
	var names []string
	for _, row := range reply.RxclassDrugInfoList.RxclassDrugInfo {
		if row.MinConcept.RxCUI == rxcui && slices.Contains(classRelations, strings.ToLower(row.Rela)) {
			names = append(names, row.RxclassMinConceptItem.ClassName)
		}
	}
	return names, err
}

// product returns the RxCUI of the product that an 11-digit NDC stands for, or "".
func (c *client) product(ctx context.Context, ndc string) (string, error) {
	var reply struct {
		NDCStatus struct{ NDC11, Status, RxCUI string }
	}
	err := c.get(ctx, "/ndcstatus.json", url.Values{"ndc": {ndc}}, &reply)
	if found := reply.NDCStatus; found.NDC11 == ndc && (found.Status == "ACTIVE" || found.Status == "OBSOLETE") {
		return found.RxCUI, err
	}
	return "", err
}
