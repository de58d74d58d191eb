package drug

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/words"
)

// A combination of more ingredients than this is found by its brand, its written generic name or its parts.
const mostPermuted = 3

// shortSetID is how much of a set id people quote for short.
const shortSetID = 8

func (e *Entry) fileUnderKeys(label *spl.Label) {
	e.file(SetKey(e.SetID), RoleCode)
	e.file(SetKey(e.SetID[:min(len(e.SetID), shortSetID)]), RoleCode)
	e.file(DrugKey(e.Drug), RoleCode)
	if e.Variant == "" {
		e.file(PlainKey, RoleCode)
	}
	labeler := Tokenize(e.Labeler)
	for n := range labeler {
		for _, k := range LabelerKeys(e.Labeler, labeler[:n+1]) {
			e.file(k, RoleLabeler)
		}
	}
	for _, class := range e.Classes {
		e.file(ClassKey(class), RoleClass)
	}
	diluentOnly := isCompanion(mainIngredients(label))
	for _, product := range label.Products {
		for _, code := range append([]string{product.NDC}, product.PackageNDCs...) {
			for _, k := range NDCKeys(code) {
				e.file(k, RoleCode)
			}
		}
		if active := activeIngredients(product); diluentOnly || !isCompanion(active) {
			e.fileIngredients(active)
			e.fileGeneric(product.GenericName)
			e.fileBrand(product)
			e.fileDetails(product, active)
		}
	}
	e.fileBrand(spl.Product{Name: label.DrugName})
}

// file adds a key, unless the label has it already: the first role given is the closest.
func (e *Entry) file(text string, role Role) {
	if !e.has(text) && !strings.HasSuffix(text, ":") {
		e.Keys = append(e.Keys, Key{Text: text, Role: role, Drug: e.Drug})
	}
}

func (e *Entry) has(text string) bool {
	return slices.ContainsFunc(e.Keys, func(k Key) bool { return k.Text == text })
}

func (e *Entry) addName(name string) {
	name = strings.TrimSpace(name)
	if name != "" && !slices.ContainsFunc(e.Names, func(n string) bool { return strings.EqualFold(n, name) }) {
		e.Names = append(e.Names, name)
	}
}

func (e *Entry) fileIngredients(active []spl.Ingredient) {
	role := RoleGeneric
	if len(active) > 1 {
		role = RolePart
	}
	var spelled [][]string
	for _, ingredient := range active {
		base, full := baseName(ingredient.Name, ingredient.Moiety), strings.Join(hydrates.Strip(nameWords(ingredient.Name)), " ")
		names := words.AppendNew(nil, base, full)
		// In a combination's name, "clavulanic acid" serves for "clavulanate".
		spelled = append(spelled, words.AppendNew(slices.Clone(names), cmp.Or(baseName(ingredient.Moiety, ""), base)))
		for _, name := range names {
			e.file(NameKey(name), role)
			e.addName(name)
		}
		if words := strings.Fields(base); !IsOrdinary(words[0]) && !radicals[words[0]] && role == RoleGeneric {
			for n := 1; n < len(words); n++ {
				e.file(NameWordsKey(words[:n]), RoleFragment)
			}
		}
		e.Keys = words.AppendNew(e.Keys, Key{key("ingredient:", base), RoleIngredient, base})
		for _, unii := range []string{ingredient.MoietyUNII, ingredient.UNII} {
			if unii != "" && !e.has(uniiKey(unii)) {
				e.Keys = append(e.Keys, Key{uniiKey(unii), RoleIngredient, base})
			}
		}
	}
	if len(active) > 1 && len(active) <= mostPermuted {
		for _, name := range orderings(spelled) {
			e.file(NameKey(name), RoleGeneric)
		}
	}
}

// orderings returns a combination's name in every order and with every spelling of each ingredient.
func orderings(ingredients [][]string) []string {
	if len(ingredients) == 0 {
		return []string{""}
	}
	var names []string
	for i, spellings := range ingredients {
		for _, rest := range orderings(slices.Delete(slices.Clone(ingredients), i, i+1)) {
			for _, spelling := range spellings {
				names = append(names, spelling+" "+rest)
			}
		}
	}
	return names
}

// fileGeneric files the generic name as the labeler typed it. That is free text, with typos, so it ranks as a brand.
func (e *Entry) fileGeneric(name string) {
	e.addName(name)
	if words := BareWords(nameWords(name)); !companions[strings.Join(words, " ")] {
		role := RoleBrand
		if len(e.Ingredients) == 0 {
			role = RoleGeneric
		}
		e.file(NameWordsKey(words), role)
		e.file(ExactKey(NameWordsKey(words)), RoleCode)
	}
}

// runTogether finds the join in a name such as "Mix75/25", where askers put a space.
var runTogether = regexp.MustCompile(`(\pL{3})(\d)`)

func (e *Entry) fileBrand(product spl.Product) {
	e.addName(product.Name)
	whole := nameWords(product.Name)
	bare := BareWords(whole)
	own := words.NewSet(nameWords(strings.Join(e.Ingredients, " ") + " " + product.GenericName)...)
	// "Metformin ER 500 mg" is no brand: it would hide the same drug's other labels from whoever types it.
	if len(salts.Strip(own.Strip(bare))) == 0 {
		e.file(NameWordsKey(bare), RoleBrand)
		e.file(ExactKey(NameWordsKey(bare)), RoleCode)
		return
	}
	category := strings.ToUpper(product.MarketingCategory)
	e.Originator = e.Originator || (category == "NDA" || category == "BLA") && !AllOrdinary(own.Strip(bare))
	for _, name := range []string{NameWordsKey(whole), NameKey(runTogether.ReplaceAllString(product.Name, "$1 $2"))} {
		e.file(name, RoleBrand)
		e.file(ExactKey(name), RoleCode)
	}
	e.file(NameWordsKey(bare), RoleBrand)
	if len(bare) == 2 && !AllOrdinary(bare) {
		e.file(namePrefix+bare[0]+bare[1], RoleBrand)
	}
	for i, word := range bare {
		if listed, known := Find(word); !own[word] && !IsOrdinary(word) && len(word) > 3 && (!known || listed.Generic != word) {
			e.file(key(namePrefix, word), RoleFragment)
			if i == 0 {
				e.addName(word)
			}
		}
		if !own[bare[0]] && (i > 0 || IsOrdinary(word)) {
			e.file(NameWordsKey(bare[:i+1]), RoleFragment)
		}
	}
}

// fileDetails files what tells a product from the others of its drug.
func (e *Entry) fileDetails(product spl.Product, active []spl.Ingredient) {
	for _, ingredient := range active {
		for _, k := range strengthKeys(ingredient.Strength) {
			e.file(k, RoleCode)
		}
	}
	own := words.NewSet(nameWords(e.Drug)...)
	for _, word := range BareWords(own.Strip(nameWords(strings.Join([]string{product.Name, product.GenericName, product.Form}, "; ")))) {
		e.file(wordKey(word), RoleCode)
	}
	for _, word := range nameWords(strings.Join(product.Routes, "; ")) {
		e.file(wordKey(word), RoleCode)
	}
}
