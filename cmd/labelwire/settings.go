package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commonSettings are those that each command's help shows. `labelwire help settings` shows them all.
var commonSettings = map[string]bool{"data": true, "json": true, "server": true}

const settingAnnotation = "setting"

func (c *cli) bind(root *cobra.Command) {
	flags := root.PersistentFlags()
	c.config.Bind(flags)
	flags.BoolVar(&c.json, "json", false, "print one JSON value a line")
	flags.StringVar(&c.server, "server", "", "URL of the labelwire server to use")
	flags.StringVar(&c.key, "key", "", "API key for --server")
	flags.StringVar(&c.logLevel, "log-level", "", "debug, info, warn or error (default info under up, otherwise warn)")
	flags.StringVar(&c.logFormat, "log-format", "text", "text or json")
	usage := flags.FlagUsages()
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !commonSettings[flag.Name] })
	asSettings(flags)
	root.AddCommand(&cobra.Command{Use: "settings", Short: "The settings that every command takes", Long: `Every command takes these settings. Each also has a variable, such as LABELWIRE_TOPIC_PREFIX for --topic-prefix.
Add _FILE to a variable's name to read its value from a file, which keeps a secret out of the environment.

` + usage})
}

// asSettings gives the named flags, or all of them, a LABELWIRE_* variable.
func asSettings(flags *pflag.FlagSet, names ...string) {
	if len(names) == 0 {
		flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	}
	for _, name := range names {
		if err := flags.SetAnnotation(name, settingAnnotation, nil); err != nil {
			panic(err)
		}
	}
}

func variableOf(flag *pflag.Flag) string {
	return "LABELWIRE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// applyEnvironment fills in the settings that the command line left out.
func applyEnvironment(cmd *cobra.Command) (faults error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, isSetting := flag.Annotations[settingAnnotation]; !isSetting || flag.Changed {
			return
		}
		name := variableOf(flag)
		value := os.Getenv(name)
		if path := os.Getenv(name + "_FILE"); path != "" {
			content, err := os.ReadFile(path)
			if err != nil {
				faults = errors.Join(faults, fmt.Errorf("%s_FILE: %w", name, err))
			}
			value = strings.TrimRight(string(content), "\r\n")
		}
		// Taken for a path, a private key would be printed as the name of a missing file.
		if strings.Contains(value, "-----BEGIN") {
			faults = errors.Join(faults, fmt.Errorf("%s takes the path of a PEM file, not its content: set it without _FILE", name))
			return
		}
		// The parser's own message would repeat the value, which may be a secret.
		if value != "" && cmd.Flags().Set(flag.Name, value) != nil {
			faults = errors.Join(faults, fmt.Errorf("%s is not a valid %s", name, flag.Value.Type()))
		}
	})
	return faults
}
