package plan

import (
	_ "embed"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

//go:embed words.txt
var wordFile string

var (
	variants       = rulefile.List(wordFile, "variant")
	grammar        = rulefile.List(wordFile, "grammar")
	fillers        = rulefile.List(wordFile, "filler")
	compareWords   = rulefile.List(wordFile, "compare")
	medicalEndings = rulefile.List(wordFile, "medical")
)
