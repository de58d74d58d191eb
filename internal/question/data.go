package question

import (
	"embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed data
var dataFiles embed.FS

// dataLines returns a data file's lines, without comments and blank ones.
func dataLines(name string) []string {
	text, err := dataFiles.ReadFile("data/" + name)
	if err != nil {
		panic(err)
	}
	var lines []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func splitTrim(text, separator string) []string {
	parts := strings.Split(text, separator)
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

type wordSet map[string]bool

var (
	salts           = wordList("salt")
	hydrates        = wordList("hydrate")
	radicals        = wordList("radical")
	companions      = wordList("companion")
	everyday        = wordList("everyday")
	families        = wordList("family")
	variants        = wordList("variant")
	joiners         = wordList("joiner")
	grammar         = wordList("grammar")
	fillers         = wordList("filler")
	compareWords    = wordList("compare")
	repackagerWords = wordList("repackager")
	companyWords    = wordList("company")
	drugStems       = wordList("stem")
	medicalEndings  = wordList("medical")

	spellings = func() map[string]string {
		read := map[string]string{}
		for _, line := range dataLines("spellings.txt") {
			from, to, _ := strings.Cut(line, " ")
			read[from] = to
		}
		return read
	}()
)

func wordList(name string) wordSet {
	set, inside := wordSet{}, false
	for _, line := range dataLines("words.txt") {
		if line[0] == '[' {
			inside = line == "["+name+"]"
		} else if inside {
			for word := range strings.FieldsSeq(line) {
				set[strings.ReplaceAll(word, "_", " ")] = true
			}
		}
	}
	return set
}

// ends reports whether a word of the set is a proper ending of this one.
func (s wordSet) ends(word string) bool {
	for i := 2; i < len(word); i++ {
		if s[word[i:]] {
			return true
		}
	}
	return false
}

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	sources := map[string]string{}
	reference := regexp.MustCompile(`\{[a-z_]+\}`)
	var name string
	for _, line := range append(dataLines("gate-patterns.txt"), dataLines("patterns.txt")...) {
		line = reference.ReplaceAllStringFunc(line, func(ref string) string {
			source, ok := sources[strings.Trim(ref, "{}")]
			if !ok {
				panic("pattern " + ref + " is not defined above its use")
			}
			return source
		})
		if line[0] == ' ' {
			sources[name] += "|" + strings.TrimSpace(line)
			continue
		}
		name, line, _ = strings.Cut(line, " = ")
		sources[name] = line
	}
	compiled := map[string]*regexp.Regexp{}
	for name, source := range sources {
		compiled[name] = regexp.MustCompile(`(?:^| )(?:` + source + `)(?: |$)`)
	}
	return compiled
})

func matches(pattern, text string) bool { return patterns()[pattern].MatchString(text) }
