package compat

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"iter"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/compat"
)

const module = "github.com/labelwire/labelwire/"

func TestTheGoAPIOfEachReleaseStillHolds(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.Dir}}",
		"./schemas", "./topics", "./migrations", "./consumers/...", "./producers/...")
	list.Dir, list.Stderr = testenv.Root(t), t.Output()
	listed, err := list.Output()
	must(t, err)
	var packages []*types.Package
	var exports string
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(exports) })
	for line := range strings.Lines(string(listed)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		exports = fields[1]
		p, err := compiled.Import(fields[0])
		must(t, err)
		packages = append(packages, p)
		// The test cache cannot see what `go list` read, but runs this again when a file in an opened folder changes.
		_, err = os.ReadDir(fields[2])
		must(t, err)
	}
	compat.Check(t, "go.txt", goAPI(packages, ""), func(released string) []string { return compat.Lost(released, goAPI(packages, released)) })
}

// exported yields the exported names of packages, as in "topics.Bad".
func exported(packages []*types.Package) iter.Seq2[string, types.Object] {
	return func(yield func(string, types.Object) bool) {
		for _, p := range packages {
			for _, name := range p.Scope().Names() {
				if token.IsExported(name) && !yield(strings.TrimPrefix(p.Path(), module)+"."+name, p.Scope().Lookup(name)) {
					return
				}
			}
		}
	}
}

// goAPI lists what a program can use. It calls each type by the name that a release had for it, if one is given,
// so that it makes no difference which of the type's names is the alias.
func goAPI(packages []*types.Package, released string) string {
	names := typeNames{}
	for name, o := range exported(packages) {
		named, isNamed := types.Unalias(o.Type()).(*types.Named)
		if _, isType := o.(*types.TypeName); isType && isNamed && (released == "" || strings.Contains("\n"+released, "\n"+name+": type ")) {
			if names[named.Obj()] == "" || named.Obj() == o {
				names[named.Obj()] = name
			}
		}
	}
	var facts []string
	for name, o := range exported(packages) {
		switch o := o.(type) {
		case *types.Const:
			facts = append(facts, fmt.Sprintf("%s: const %s = %s", name, names.of(o.Type()), o.Val().ExactString()))
		case *types.Var:
			facts = append(facts, name+": var "+names.of(o.Type()))
		case *types.Func:
			facts = append(facts, name+": "+names.of(o.Type()))
		case *types.TypeName:
			facts = append(facts, name+": type "+names.of(o.Type().Underlying()))
			facts = append(facts, names.fields(name, o.Type())...)
			for receiver, t := range map[string]types.Type{"value": o.Type(), "pointer": types.NewPointer(o.Type())} {
				for method := range types.NewMethodSet(t).Methods() {
					if method.Obj().Exported() {
						facts = append(facts, fmt.Sprintf("%s.%s: method of a %s, %s", name, method.Obj().Name(), receiver, names.of(method.Type())))
					}
				}
			}
		}
	}
	return compat.Lines(facts)
}

type typeNames map[*types.TypeName]string

func (n typeNames) fields(owner string, t types.Type) (facts []string) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if field.Exported() {
				facts = append(facts, owner+"."+field.Name()+": field "+n.of(field.Type()))
			}
			if field.Embedded() {
				facts = append(facts, n.fields(owner, field.Type())...)
			}
		}
	}
	return facts
}

// of writes a type without what a caller cannot depend on: the names of parameters, and those of internal types.
func (n typeNames) of(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, public := n[t.Obj()]
		switch p := t.Obj().Pkg(); {
		case public:
		case p != nil && strings.HasPrefix(p.Path(), module) && (strings.Contains(p.Path(), "/internal/") || !t.Obj().Exported()):
			return "internal"
		default:
			name, _, _ = strings.Cut(strings.TrimPrefix(t.String(), module), "[")
		}
		if t.TypeArgs().Len() > 0 {
			name += "[" + join(t.TypeArgs().Types(), n.of) + "]"
		}
		return name
	case *types.Signature:
		of := func(v *types.Var) string { return n.of(v.Type()) }
		parameters := join(t.Params().Variables(), of)
		if t.Variadic() {
			parameters += "..."
		}
		return fmt.Sprintf("func(%s) (%s)", parameters, join(t.Results().Variables(), of))
	case *types.Interface:
		// Callers may implement it, so a further method is a change too.
		return "interface{" + join(t.Methods(), func(m *types.Func) string { return m.Name() + " " + n.of(m.Type()) }) + "}"
	case *types.Struct:
		return "struct"
	case *types.Pointer:
		return "*" + n.of(t.Elem())
	case *types.Slice:
		return "[]" + n.of(t.Elem())
	case *types.Map:
		return "map[" + n.of(t.Key()) + "]" + n.of(t.Elem())
	case *types.Chan:
		return []string{"chan ", "chan<- ", "<-chan "}[t.Dir()] + n.of(t.Elem())
	case *types.TypeParam:
		return fmt.Sprintf("T%d %s", t.Index(), t.Constraint())
	default:
		return t.String()
	}
}

func join[T any](items iter.Seq[T], text func(T) string) string {
	var all []string
	for item := range items {
		all = append(all, text(item))
	}
	return strings.Join(all, ", ")
}

// imports gives one package, whatever the path.
type imports struct{ *types.Package }

func (i imports) Import(string) (*types.Package, error) { return i.Package, nil }

func TestWhatBreaksTheGoAPI(t *testing.T) {
	const jobs = "type Jobs struct{ Limit int }; func (j Jobs) Run(name string) error"
	const source = "type DB struct{}\n---\n" + jobs + `
		const Prefix = "a"
		var Default []Jobs
		type Source interface{ Next() }
		func Open(db *inner.DB, ids ...int) *Jobs`
	api := func(source, released string) string {
		var inner *types.Package
		hidden, public, _ := strings.Cut(source, "---")
		for _, p := range [][2]string{{"internal/inner", "package inner;" + hidden}, {"outer", `package outer; import "inner"` + public}} {
			files := token.NewFileSet()
			file, err := parser.ParseFile(files, "", p[1], 0)
			must(t, err)
			inner, err = (&types.Config{Importer: imports{inner}, IgnoreFuncBodies: true}).Check(module+p[0], files, []*ast.File{file}, nil)
			must(t, err)
		}
		return goAPI([]*types.Package{inner}, released)
	}
	released := api(source, "")
	for _, c := range []struct{ from, to, want string }{
		{"Limit int", "Limit int; Other bool", ""},
		{"const", "func New() Jobs; const", ""},
		{"name string", "title string", ""},
		{"DB", "Database", ""},
		{"const", "type DB = inner.DB; const", ""},
		{"---\n" + jobs, jobs + "\n---\ntype Jobs = inner.Jobs", ""},
		{"Jobs", "Tasks", "outer.Jobs: type"},
		{"Open", "open", "outer.Open"},
		{"ids ...int", "ids []int", "outer.Open"},
		{"*inner.DB", "inner.DB", "outer.Open"},
		{") *Jobs", ") *inner.DB", "outer.Open"},
		{"Limit int", "Limit int64", "outer.Jobs.Limit"},
		{"Run", "Start", "outer.Jobs.Run"},
		{"j Jobs", "j *Jobs", "outer.Jobs.Run: method of a value"},
		{`"a"`, `"b"`, "outer.Prefix"},
		{"[]Jobs", "[]*Jobs", "outer.Default"},
		{"Next()", "Next(); Close()", "outer.Source"},
	} {
		if !strings.Contains(source, c.from) {
			t.Fatalf("%q is not in the source", c.from)
		}
		wantBreak(t, c.from+" to "+c.to, compat.Lost(released, api(strings.ReplaceAll(source, c.from, c.to), released)), c.want)
	}
}
