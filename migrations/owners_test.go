package migrations_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// owner is the one package that may write some tables. Others may read them where one statement must join two
// owners' tables. If they are private, others may not even name them, and take a subquery from the owner instead.
type owner struct {
	tables  string
	private bool
}

var owners = map[string]owner{
	"internal/platform/backlog":     {tables: "tasks outbox workers", private: true},
	"internal/platform/feed":        {tables: "feed feed_pieces", private: true},
	"internal/platform/audit":       {tables: "audit audit_private", private: true},
	"internal/platform/access":      {tables: "api_keys sign_ins"},
	"internal/platform/idempotency": {tables: "idempotent_requests"},
	"internal/label/store":          {tables: "sources source_fingerprints label_texts label_sets label_versions label_chunks label_withdrawals"},
	"internal/label/catalog":        {tables: "catalog_entries catalog_keys catalog_sources catalog_links catalog_spellings catalog_removals"},
	"internal/label/rxnav":          {tables: "rxnav_lookups rxnav_replies"},
	"internal/label/poll":           {tables: "polls poll_scopes poll_sets poll_items"},
	"internal/label/phrasesearch":   {tables: "search_filters"},
	"internal/semantic/vectors":     {tables: "vectors"},
	"internal/semantic/reindex":     {tables: "index_targets indexed_sets"},
	"internal/change/store":         {tables: "changes change_reviews change_assignments label_replacements"},
	"internal/change/watchlist":     {tables: "watchlists watch_items watch_former_keys"},
	"internal/change/webhook":       {tables: "webhooks webhook_deliveries"},
	"internal/ask/answers":          {tables: "questions answers guideline_turns"},
	"internal/ask/recall":           {tables: "recall_causes cohorts live_answers revisions"},
	"internal/ask/bulk":             {tables: "jobs job_rows"},
	"internal/guideline/store":      {tables: "guideline_editions"},
}

// copiesAllTables is the one exception: backup and restore.
const copiesAllTables = "internal/app/backup"

func TestEachTableHasOneOwner(t *testing.T) {
	for _, breach := range breaches(t, os.DirFS(".."), owners) {
		t.Error(breach)
	}
}

func TestBreachesAreFound(t *testing.T) {
	owners := map[string]owner{"queue": {tables: "tasks", private: true}, "pad": {tables: "notes"}}
	goFile := func(value string) string { return "package p\nvar _ = " + value }
	const writes, names = "other/a.go writes notes, which belongs to pad", "other/a.go names tasks, which is private to queue"
	for _, c := range []struct{ file, text, want string }{
		{"other/a.go", goFile(`"SELECT FROM notes WHERE kind = 'tasks' FOR UPDATE " + wait`), ""},
		{"other/a.go", goFile(`"could not update notes or count tasks"`), ""},
		{"other/a_test.go", goFile(`"DELETE FROM tasks"`), ""},
		{copiesAllTables + "/a.go", goFile(`"COPY " + table + " FROM STDIN"`), ""},
		{"other/a.go", goFile(`"INSERT INTO notes VALUES (1)"`), writes},
		{"other/a.go", goFile("`WITH gone AS (DELETE\n\tFROM notes) SELECT`"), writes},
		{"other/a.go", goFile(`"update public.notes n set text = ''"`), writes},
		{"other/a.go", goFile(`"TRUNCATE " + "notes"`), writes},
		{"other/a.go", goFile(`pgx.Identifier{"notes"}`), writes},
		{"other/a.go", goFile(`"DELETE FROM " + table`), "other/a.go writes a table whose name is computed"},
		{"other/a.go", goFile(`"SELECT FROM notes, tasks"`), names},
		{"other/a.go", goFile(`"select from tasks"`), names},
		{"other/a.go", goFile(`"notes JOIN tasks USING (id)"`), names},
		{"migrations/002.sql", "CREATE TABLE IF NOT EXISTS drafts ();", "drafts has no owner"},
		{"migrations/001.sql", "CREATE TABLE tasks ();", "pad owns notes, which no migration creates"},
		{"pad/a.go", goFile(`"SELECT FROM notes"`), "pad owns notes, but never writes it"},
	} {
		tree := fstest.MapFS{
			"migrations/001.sql": {Data: []byte("CREATE UNLOGGED TABLE tasks ();\nCREATE TABLE notes ();")},
			"queue/a.go":         {Data: []byte(goFile(`"DELETE FROM tasks"`))},
			"pad/a.go":           {Data: []byte(goFile(`"UPDATE notes SET text = ''"`))},
		}
		tree[c.file] = &fstest.MapFile{Data: []byte(c.text)}
		if got := strings.Join(breaches(t, tree, owners), "; "); got != c.want {
			t.Errorf("with %s as\n%s\ngot %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

// computed stands in SQL for whatever is not a literal.
const computed = "%s"

var (
	created = regexp.MustCompile(`(?im)^CREATE (?:UNLOGGED )?TABLE (?:IF NOT EXISTS )?(\w+)`)
	// isSQL keeps out prose, which has words such as "update" and "feed" too.
	isSQL   = regexp.MustCompile(`\b(SELECT|INSERT|UPDATE|DELETE|TRUNCATE|COPY|FROM|JOIN|WHERE)\b|^\s*(select (.* )?from|insert into|delete from|update .* set) `)
	ignored = regexp.MustCompile(`(?i)'[^']*'|"|\bpublic\.|\b(FOR|KEY|DO)\s+UPDATE\b`)
	written = regexp.MustCompile(`(?i)\b(?:INTO|UPDATE|DELETE\s+FROM|TRUNCATE(?:\s+TABLE)?|COPY)\s+(?:ONLY\s+)?(\w+|` + computed + `)`)
	word    = regexp.MustCompile(`\w+`)
)

// breaches compares a source tree with the owners that its tables should have.
func breaches(t *testing.T, tree fs.FS, owners map[string]owner) []string {
	found := map[string]bool{}
	report := func(format string, args ...any) { found[fmt.Sprintf(format, args...)] = true }
	ownerOf := map[string]string{}
	for pkg, o := range owners {
		for _, table := range strings.Fields(o.tables) {
			if ownerOf[table] != "" {
				report("%s has two owners", table)
			}
			ownerOf[table] = pkg
		}
	}
	inUse := map[string]bool{}
	for file, statements := range sqlByFile(t, tree) {
		pkg := path.Dir(file)
		if pkg == copiesAllTables {
			continue
		}
		for _, sql := range statements {
			sql = strings.ToLower(ignored.ReplaceAllString(sql, ""))
			for _, match := range written.FindAllStringSubmatch(sql, -1) {
				switch table := match[1]; {
				case table == computed:
					report("%s writes a table whose name is computed", file)
				case ownerOf[table] == pkg:
					inUse[table] = true
				case ownerOf[table] != "":
					report("%s writes %s, which belongs to %s", file, table, ownerOf[table])
				}
			}
			for _, table := range word.FindAllString(sql, -1) {
				if owners[ownerOf[table]].private && ownerOf[table] != pkg {
					report("%s names %s, which is private to %s", file, table, ownerOf[table])
				}
			}
		}
	}
	tables := tablesOf(t, tree)
	for _, table := range tables {
		if ownerOf[table] == "" {
			report("%s has no owner", table)
		}
	}
	for table, pkg := range ownerOf {
		if !slices.Contains(tables, table) {
			report("%s owns %s, which no migration creates", pkg, table)
		} else if !inUse[table] {
			report("%s owns %s, but never writes it", pkg, table)
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func tablesOf(t *testing.T, tree fs.FS) (tables []string) {
	files, err := fs.Glob(tree, "migrations/*.sql")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		text, err := fs.ReadFile(tree, file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range created.FindAllStringSubmatch(string(text), -1) {
			tables = append(tables, match[1])
		}
	}
	return tables
}

// sqlByFile returns the SQL in each Go file that is not a test.
func sqlByFile(t *testing.T, tree fs.FS) map[string][]string {
	found := map[string][]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err == nil {
			found[name] = sqlIn(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func sqlIn(file *ast.File) (statements []string) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.BasicLit, *ast.BinaryExpr:
			if text := textOf(node); isSQL.MatchString(text) {
				statements = append(statements, text)
			}
		case *ast.CompositeLit:
			// CopyFrom takes its table as a pgx.Identifier.
			if kind, ok := node.Type.(*ast.SelectorExpr); ok && kind.Sel.Name == "Identifier" && len(node.Elts) > 0 {
				statements = append(statements, "COPY "+textOf(node.Elts[len(node.Elts)-1]))
			}
		}
	}
	return statements
}

// textOf returns the value of a string literal, or of a sum of them.
func textOf(node ast.Node) string {
	if sum, ok := node.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return textOf(sum.X) + textOf(sum.Y)
	}
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return text
	}
	return computed
}
