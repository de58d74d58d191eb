package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

type share struct{ met, of int }

func (s share) value() float64 { return float64(s.met) / float64(s.of) }

// figures are shares by name. Those of the gold sets mean the same here.
type figures map[string]share

func (f figures) count(name string, met bool) {
	s := f[name]
	if s.of++; met {
		s.met++
	}
	f[name] = s
}

func measure(trials []trial) figures {
	const long = 600
	f := figures{}
	for _, t := range trials {
		answered := t.answer.Status == schemas.StatusValidated
		f.count("passed the gate", t.Document != nil)
		if len(t.Needs) == 0 {
			f.count("declined", !answered)
		} else {
			f.count("answered", t.right)
		}
		if answered {
			size := 0
			for _, q := range t.answer.Quotes {
				size += utf8.RuneCountInString(q.Text)
			}
			f.count("precision", t.right)
			f.count(fmt.Sprintf("quotes over %d characters", long), size > long)
			if t.searched() {
				f.count(fmt.Sprintf("right at confidence %.1f", min(float64(int(t.answer.Confidence.Overall*10)), 9)/10), t.right)
			} else {
				f.count("right without a search", t.right)
			}
		}
		if t.right {
			f.count("first", t.first)
		}
		if t.searched() && len(t.Needs) > 0 {
			place := slices.IndexFunc(t.Pool, func(c rank.Candidate) bool { return t.answers(c.Ref) })
			f.count("stage 1: a right unit is in the pool", place >= 0)
			f.count("stage 2: a right unit is shortlisted", place >= 0 && place < rank.ShortlistSize)
			f.count("stage 3: a right unit ranks first", t.answers(t.Ranked[0].Ref))
		}
	}
	return f
}

func (f figures) String() string {
	var lines []string
	for name, s := range f {
		lines = append(lines, fmt.Sprintf("%-40s %4d of %4d  %.1f%%", name, s.met, s.of, 100*s.value()))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
