package bench

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

// corpus is the labels and questions that are measured on.
type corpus struct {
	// release is a ZIP laid out as DailyMed's are.
	release string
	// files are those of labels/, and versions has each set's, oldest first.
	files    []string
	versions map[string][]string
	gold     []goldQuestion
}

type goldQuestion struct {
	schemas.Request
	Kind     string
	Evidence []need
}

// need is met by a text, from one of the sets, that holds any of the phrases.
type need struct {
	Any    []string
	SetIDs []string `json:"set_ids"`
}

func (q goldQuestion) label() string { return q.Evidence[0].SetIDs[0] }

// answerRoom is the most characters that a gold answer may have.
const answerRoom = 1500

// metBy judges the text that was quoted from each set, by the gold set's own rule.
func (q goldQuestion) metBy(quoted map[string]string) bool {
	length := 0
	for _, text := range quoted {
		length += len([]rune(text))
	}
	return length <= answerRoom && !slices.ContainsFunc(q.Evidence, func(n need) bool {
		return !slices.ContainsFunc(n.SetIDs, func(setID string) bool {
			return slices.ContainsFunc(n.Any, func(phrase string) bool { return strings.Contains(fold(quoted[setID]), fold(phrase)) })
		})
	})
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

func (r *run) corpus(b *testing.B) *corpus {
	if r.data != nil {
		return r.data
	}
	c := &corpus{versions: map[string][]string{}}
	if r.tiny {
		c.invent(b, filepath.Join(r.dir, "corpus"))
	} else {
		c.read(b, testenv.Shared(b, "."))
	}
	numbers := map[string]int{}
	for _, file := range c.files {
		content, err := os.ReadFile(file)
		must(b, err)
		document, err := spl.Read(content)
		must(b, err)
		if label := document.Label; label != nil {
			c.versions[label.SetID], numbers[file] = append(c.versions[label.SetID], file), label.Version
		}
	}
	for _, files := range c.versions {
		slices.SortFunc(files, func(x, y string) int { return cmp.Compare(numbers[x], numbers[y]) })
	}
	asked := sample(c.askedSets(), r.asked)
	c.gold = slices.DeleteFunc(c.gold, func(q goldQuestion) bool { return !slices.Contains(asked, q.label()) })
	r.data = c
	return c
}

// read keeps the gold questions that one passage of one label answers, which is all that the peer can do.
func (c *corpus) read(b *testing.B, data string) {
	var err error
	c.release = filepath.Join(data, "spl/release.zip")
	c.files, err = filepath.Glob(filepath.Join(data, "spl/labels/*.xml"))
	must(b, err)
	lines, err := os.ReadFile(filepath.Join(data, "gold/questions.jsonl"))
	must(b, err)
	for line := range strings.Lines(string(lines)) {
		var q goldQuestion
		must(b, json.Unmarshal([]byte(line), &q))
		if slices.Contains([]string{"fact", "table", "lay"}, q.Kind) {
			c.gold = append(c.gold, q)
		}
	}
}

func (c *corpus) invent(b *testing.B, dir string) {
	for n := range 3 {
		for version := 1; version <= 2; version++ {
			c.files = append(c.files, writeFile(b, dir, fmt.Sprintf("%d-v%d.xml", n, version), invent(n, version, 1).XML()))
		}
		for topic := range 2 {
			c.gold = append(c.gold, goldQuestion{Request: inventedQuestion(n, topic), Evidence: []need{
				{Any: []string{inventedTopics[topic].phrase}, SetIDs: []string{invent(n, 1, 1).SetID}},
			}})
		}
	}
	c.release = inventedRelease(b, dir, 100, 160, 1)
}

func (c *corpus) askedSets() (sets []string) {
	for _, q := range c.gold {
		sets = append(sets, q.label())
	}
	slices.Sort(sets)
	return slices.Compact(sets)
}

func (c *corpus) askedFiles() (files []string) {
	for _, set := range c.askedSets() {
		files = append(files, c.versions[set][len(c.versions[set])-1])
	}
	return files
}

// sample draws n items, the same on every run.
func sample[T any](items []T, n int) []T {
	items = slices.Clone(items)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(n, len(items))]
}

// prescriptions unpacks a sample of the release's prescription labels.
func (c *corpus) prescriptions(b *testing.B, n int) (files []string) {
	var names []string
	for entry := range archive.Walk(c.release) {
		if strings.Contains(entry.Name, "prescription/") {
			names = append(names, entry.Name)
		}
	}
	names, dir := sample(names, n), b.TempDir()
	for entry := range archive.Walk(c.release) {
		if slices.Contains(names, entry.Name) {
			for file := range entry.Files() {
				must(b, file.Err)
				files = append(files, writeFile(b, dir, fmt.Sprintf("%04d.xml", len(files)), file.Data))
			}
		}
	}
	if len(files) < n {
		b.Fatalf("%s has %d prescription labels, and %d are needed", c.release, len(files), n)
	}
	return files
}

// inventedRelease writes the invented labels from first up to end as a ZIP.
func inventedRelease(b *testing.B, dir string, first, end, paragraphs int) string {
	file, err := os.Create(filepath.Join(dir, fmt.Sprintf("invented-%d.zip", first)))
	must(b, err)
	defer file.Close()
	release := zip.NewWriter(file)
	for n := first; n < end; n++ {
		member, err := release.Create(fmt.Sprintf("prescription/%d.xml", n))
		must(b, err)
		_, err = member.Write(invent(n, 1, paragraphs).XML())
		must(b, err)
	}
	must(b, release.Close())
	return file.Name()
}
