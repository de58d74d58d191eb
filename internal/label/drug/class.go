package drug

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

const classPrefix = "class:"

var classNouns = words.NewSet("drug", "agent", "class", "medication", "medicine", "med", "monoclonal")

// ClassKey is the key of one name of a class.
func ClassKey(name string) string { return ClassWordsKey(nameWords(name)) }

// ClassWordsKey ignores plurals, spacing and words like "drug", in which sources and askers differ.
func ClassWordsKey(words []string) string {
	var text strings.Builder
	for _, word := range words {
		if stem, ok := strings.CutSuffix(word, "ies"); ok {
			word = stem + "y"
		} else if len(word) > 3 && !strings.HasSuffix(word, "ss") {
			word = strings.TrimSuffix(word, "s")
		}
		if !classNouns[word] {
			text.WriteString(word)
		}
	}
	return key(classPrefix, text.String())
}

// knownClass is a line of classes.txt.
type knownClass struct {
	name string
	keys []string
}

var knownClasses = sync.OnceValue(func() map[string]knownClass {
	classes := map[string]knownClass{}
	for _, line := range rulefile.Lines(classFile) {
		own, narrower, broad := strings.Cut(line, ">")
		names := rulefile.Split(own, "|")
		class := knownClass{name: names[0]}
		for _, name := range names {
			class.keys = words.AppendNew(class.keys, ClassKey(name))
		}
		ownKeys := slices.Clone(class.keys)
		if broad {
			for _, name := range rulefile.Split(narrower, "|") {
				class.keys = words.AppendNew(words.AppendNew(class.keys, ClassKey(name)), classes[ClassKey(name)].keys...)
			}
		}
		for _, k := range ownKeys {
			classes[k] = class
		}
	}
	return classes
})

// ClassKeys returns the keys of a class under all its known names.
func ClassKeys(name string) []string { return ClassSynonyms(ClassKey(name)) }

// ClassSynonyms returns a class's key with those of its other names and its narrower classes.
func ClassSynonyms(k string) []string {
	return words.AppendNew([]string{k}, knownClasses()[k].keys...)
}

// ClassLink makes an ingredient, as any salt, a member of a class.
func ClassLink(class, ingredient string) Link {
	return Link{From: ClassKey(class), To: IngredientKey(ingredient), Role: RoleClass}
}

// ClassLinks returns what one of FDA's indexing files adds to the catalogue.
func ClassLinks(index *spl.ClassIndex) []Link {
	var links []Link
	for _, class := range index.Classes {
		// A physiologic effect ("Decreased Blood Pressure") is a topic of questions, not a group of drugs.
		if class.Type == "PE" || ClassKey(class.Name) == classPrefix {
			continue
		}
		// The name serves labels that give no code for their moiety.
		links = words.AppendNew(links, ClassLink(class.Name, index.Moiety), Link{ClassKey(class.Name), uniiKey(index.MoietyUNII), RoleClass})
	}
	return links
}

var (
	classStatement = regexp.MustCompile(`(?i)(?:\b(?:is|are)|,) an? ((?:[^.,;:\n]|\.\d){4,120}?),? (?:(?:that|which) (?:is|are) )?(?:indicated|used)\b`)
	bracketed      = regexp.MustCompile(`\s*\(([^()]*)\)`)
)

// statedClasses reads "X is a kinase inhibitor indicated for", the form that FDA prescribes for Highlights.
func statedClasses(label *spl.Label) []string {
	var classes []string
	for _, section := range label.Sections {
		if section.TopLOINCCode != loinc.Indications {
			continue
		}
		if found := classStatement.FindStringSubmatch(section.Text); found != nil {
			classes = words.AppendNew(classes, classNames(found[1])...)
		}
	}
	return classes
}

// isShortName tells "(ACE)" and "(statin)" from an aside such as "(Human)".
func isShortName(text string) bool {
	return IsKnownClass(ClassKey(text)) || text == strings.ToUpper(text)
}

// classNames spells a stated class with and without its abbreviation, and adds the known classes that it ends in.
func classNames(phrase string) []string {
	names := []string{bracketed.ReplaceAllString(phrase, "")}
	if at := bracketed.FindStringSubmatchIndex(phrase); at != nil && isShortName(phrase[at[2]:at[3]]) {
		names = append(names, bracketed.ReplaceAllString(phrase[at[2]:at[3]]+phrase[at[1]:], ""))
	}
	for _, name := range slices.Clone(names) {
		parts := nameWords(name)
		for from := 1; from < len(parts); from++ {
			if class, ok := knownClasses()[ClassWordsKey(parts[from:])]; ok && parts[from-1] != "non" {
				names = words.AppendNew(names, class.name)
				break
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return len(nameWords(name)) > MaxNameWords })
}

// IsKnownClass reports whether a key is that of a class in data/classes.txt, whether or not a member is loaded.
func IsKnownClass(key string) bool {
	_, known := knownClasses()[key]
	return known
}

// IsClassNoun reports whether a word, such as "drug" or "agent", adds nothing to the name of a class.
func IsClassNoun(word string) bool { return classNouns[word] }

// UsualMembers returns the generic names that data/members.txt gives for a class. They are its best known members, not all.
func UsualMembers(class string) (generics []string) {
	keys := ClassKeys(class)
	for _, member := range usualMembers() {
		if len(member.Classes) > 0 && slices.Contains(keys, ClassKey(member.Classes[0])) {
			generics = words.AppendNew(generics, member.Generic)
		}
	}
	return generics
}

var usualMembers = sync.OnceValue(Members)
