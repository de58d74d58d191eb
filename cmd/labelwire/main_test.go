package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

// TestMain puts this test binary on the PATH as labelwire.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"labelwire": main})
}

// TestScripts runs testdata/script. Each script has a data directory of its own, and the sample labels and guideline in its folder.
func TestScripts(t *testing.T) {
	modeltest.Open(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("LABELWIRE_DATA", pgtest.DataDir(t))
			env.Setenv("LABELWIRE_CACHE", pgtest.Cache())
			env.Setenv("TMPDIR", pgtest.DataDir(t))
			env.Setenv("VELTRAZOR", samples.VeltrazorSetID)
			for _, sample := range samples.All() {
				if err := os.WriteFile(filepath.Join(env.WorkDir, sample.Name), sample.XML, 0o600); err != nil {
					return err
				}
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "guideline.md"), guidelinetest.Edition(1), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "field": keepField, "replace": replaceText},
	})
}

// wantStatus is `status N COMMAND...`, which runs a command that must exit with status N.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// replaceText is `replace FILE OLD NEW`, which changes each OLD in a file that must have one.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

// keepField is `field NAME VARIABLE`, which keeps a field of the JSON on stdout in a variable.
func keepField(ts *testscript.TestScript, _ bool, args []string) {
	var value map[string]any
	ts.Check(json.NewDecoder(strings.NewReader(ts.ReadFile("stdout"))).Decode(&value))
	ts.Setenv(args[1], fmt.Sprint(value[args[0]]))
}
