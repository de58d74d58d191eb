package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// emit prints value as a line of JSON under --json, and otherwise calls forPeople.
func (c *cli) emit(value any, forPeople func()) error {
	if !c.json {
		forPeople()
		return nil
	}
	var line, escaped strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// Such a character can stand only in a string, where its escape means the same.
	for _, r := range line.String() {
		if commandsTerminal(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(c.out, escaped.String())
	return err
}

// printf prints for people. Control and direction characters in the result are replaced, so that no label can command the terminal.
func (c *cli) printf(format string, args ...any) {
	fmt.Fprint(c.out, printable(fmt.Sprintf(format, args...)))
}

// notef prints a line of progress or advice on stderr.
func (c *cli) notef(format string, args ...any) {
	fmt.Fprintln(c.err, printable(fmt.Sprintf(format, args...)))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if commandsTerminal(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}

// commandsTerminal is true of a character that could move the cursor, or make a dose read backwards.
func commandsTerminal(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' && r != '\t'
}

// table prints aligned columns. Its heading appears with the first row.
type table struct {
	writer  *tabwriter.Writer
	heading []any
	rows    int
	// ifEmpty is the advice that list gives in place of a table with no rows.
	ifEmpty string
}

func (c *cli) table(heading ...any) *table {
	return &table{writer: tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0), heading: heading}
}

func (t *table) row(cells ...any) {
	if t.rows++; t.rows == 1 && len(t.heading) > 0 {
		t.line(t.heading)
	}
	t.line(cells)
}

func (t *table) line(cells []any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = printable(strings.Join(strings.Fields(fmt.Sprint(cell)), " "))
	}
	fmt.Fprintln(t.writer, strings.Join(texts, "\t"))
}

func (t *table) flush() { t.writer.Flush() }

// commaSeparated leaves out the parts that are empty.
func commaSeparated(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// shorten cuts text that would make a table too wide.
func shorten(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (c *cli) wantsColor() bool { return isTerminal(c.out) && os.Getenv("NO_COLOR") == "" }

// progress returns a bar with the time left, which shows only on a terminal.
func (c *cli) progress(total int, what string) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.err), progressbar.OptionSetVisibility(isTerminal(c.err)),
		progressbar.OptionSetDescription(what), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
