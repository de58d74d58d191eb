package main

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/compat"
)

func TestTheCommandsOfEachReleaseStillWork(t *testing.T) {
	now := compat.Lines(append(commandFacts(newRoot(&cli{})), variablesRead(t, os.DirFS(testenv.Root(t)))...))
	compat.Check(t, "commands.txt", now, func(released string) []string { return compat.Lost(released, now) })
}

// machineDefaults are the flags whose defaults depend on the user or the machine.
var machineDefaults = []string{"data", "cache", "workers"}

// commandFacts lists what a script can rely on in a command and those under it.
func commandFacts(cmd *cobra.Command) (facts []string) {
	fact := func(format string, args ...any) {
		facts = append(facts, cmd.CommandPath()+fmt.Sprintf(format, args...))
	}
	fact(": command")
	for _, alias := range cmd.Aliases {
		fact(": alias %s", alias)
	}
	cmd.InitDefaultVersionFlag()
	var own []*pflag.Flag
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains(machineDefaults, flag.Name) {
			fact(" --%s: %s", flag.Name, flag.Value.Type())
		} else {
			fact(" --%s: %s, default %q", flag.Name, flag.Value.Type(), flag.DefValue)
		}
		if flag.Shorthand != "" {
			fact(" --%s: shorthand -%s", flag.Name, flag.Shorthand)
		}
		if _, isSetting := flag.Annotations[settingAnnotation]; isSetting {
			fact(" --%s: variable %s", flag.Name, variableOf(flag))
		}
		if choice, ok := flag.Value.(oneOf); ok {
			for _, word := range choice.allowed {
				fact(" --%s: takes %s", flag.Name, word)
			}
		}
		if cmd.PersistentFlags().Lookup(flag.Name) != nil {
			fact(" --%s: inherited", flag.Name)
		} else {
			own = append(own, flag)
		}
	})
	for _, member := range cmd.Commands() {
		facts = append(facts, commandFacts(member)...)
	}
	if !cmd.Runnable() {
		return facts
	}

	for _, n := range []int{0, 1, 2, 3, 4, 100} {
		args := slices.Repeat([]string{"1"}, n)
		if n == 1 {
			args[0] = "set_v1_v2"
		}
		// These two count their arguments only when they run.
		if _, err := changePath(args); err != nil && (cmd.Name() == "diff" || cmd.Name() == "uptake") {
			continue
		}
		if cmd.ValidateArgs(args) == nil {
			fact(": argument count %d", n)
		}
	}
	// A flag that becomes required, or that comes to exclude another, takes away one of these sets.
	try := func(flags ...*pflag.Flag) {
		var names []string
		for _, flag := range flags {
			flag.Changed, names = true, append(names, "--"+flag.Name)
			defer func() { flag.Changed = false }()
		}
		if cmd.ValidateRequiredFlags() == nil && cmd.ValidateFlagGroups() == nil {
			fact(": flag set %v", names)
		}
	}
	try()
	for i, a := range own {
		try(a)
		for _, b := range own[i+1:] {
			try(a, b)
		}
	}
	return facts
}

var variableRead = regexp.MustCompile(`(?:Getenv|LookupEnv)\("(LABELWIRE_\w+)"\)`)

// variablesRead lists the variables that the code reads by name, and not through a flag.
func variablesRead(t *testing.T, source fs.FS) (facts []string) {
	err := fs.WalkDir(source, "internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		code, err := fs.ReadFile(source, path)
		for _, match := range variableRead.FindAllStringSubmatch(string(code), -1) {
			if !strings.HasPrefix(match[1], "LABELWIRE_TEST_") {
				facts = append(facts, match[1]+": variable")
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func TestWhatBreaksACommand(t *testing.T) {
	facts := func(change func(*cobra.Command)) string {
		cmd := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Args: cobra.MaximumNArgs(1), Run: func(*cobra.Command, []string) {}}
		cmd.Flags().IntP("limit", "n", 10, "")
		choiceFlag(cmd, new(string), "order", "", "oldest", "newest")
		asSettings(cmd.Flags(), "limit")
		cmd.Flag("limit").Hidden = true
		change(cmd)
		return compat.Lines(commandFacts(group("labelwire", "", cmd)))
	}
	released := facts(func(*cobra.Command) {})
	for want, change := range map[string]func(*cobra.Command){
		"": func(c *cobra.Command) {
			c.Aliases, c.Args = append(c.Aliases, "l"), cobra.ArbitraryArgs
			c.Flag("order").Value = oneOf{new(string), []string{"oldest", "newest", "random"}}
			c.Flags().Bool("all", false, "")
			c.MarkFlagsMutuallyExclusive("all", "limit")
		},
		"list: command":              func(c *cobra.Command) { c.Use = "show" },
		"alias ls":                   func(c *cobra.Command) { c.Aliases = nil },
		"argument count 0":           func(c *cobra.Command) { c.Args = cobra.ExactArgs(1) },
		"--order: word":              func(c *cobra.Command) { c.ResetFlags() },
		"--limit: int":               func(c *cobra.Command) { c.Flag("limit").Value = dateFlag{new(string)} },
		`default "10"`:               func(c *cobra.Command) { c.Flag("limit").DefValue = "20" },
		"shorthand -n":               func(c *cobra.Command) { c.Flag("limit").Shorthand = "" },
		"variable LABELWIRE_LIMIT":   func(c *cobra.Command) { c.Flag("limit").Annotations = nil },
		"takes newest":               func(c *cobra.Command) { c.Flag("order").Value = oneOf{new(string), []string{"oldest"}} },
		"flag set [--order]":         func(c *cobra.Command) { _ = c.MarkFlagRequired("limit") },
		"flag set []":                func(c *cobra.Command) { c.Flags().Bool("all", false, ""); _ = c.MarkFlagRequired("all") },
		"flag set [--limit --order]": func(c *cobra.Command) { c.MarkFlagsMutuallyExclusive("limit", "order") },
	} {
		if got := strings.Join(compat.Lost(released, facts(change)), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestVariablesAreFoundInTheSource(t *testing.T) {
	got := variablesRead(t, fstest.MapFS{
		"internal/a.go":      {Data: []byte(`os.Getenv("LABELWIRE_A"), os.Getenv("LABELWIRE_TEST_B"), "set LABELWIRE_C"`)},
		"internal/a_test.go": {Data: []byte(`os.Getenv("LABELWIRE_D")`)},
	})
	if !slices.Equal(got, []string{"LABELWIRE_A: variable"}) {
		t.Errorf("got %q", got)
	}
}
