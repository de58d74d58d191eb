package feed

import (
	"crypto/sha256"
	"regexp"
	"strings"
)

// Each reconfirmation of an answer carries its quotes twice, and so does that of every other answer to the question.
// The feed is kept for good, so it stores each quote's words and citation once. Any cut gives back the same bytes.
var repeated = regexp.MustCompile(`"text":"(?:[^"\\]|\\.){60,}"|"metadata":\{(?:[^"{}]|"(?:[^"\\]|\\.)*")*\}`)

// valueSQL is a row's value, as it was appended.
const valueSQL = `coalesce(value::text, format(frame, VARIADIC ARRAY(
	SELECT (SELECT piece FROM feed_pieces WHERE id = wanted LIMIT 1) FROM unnest(pieces) WITH ORDINALITY u (wanted, place) ORDER BY place)))`

// cut returns a value as a string for Postgres's format, and the pieces that fill it, with their ids.
func cut(value string) (frame string, ids [][16]byte, pieces []string) {
	var between []string
	end := 0
	for _, at := range repeated.FindAllStringIndex(value, -1) {
		piece := value[at[0]:at[1]]
		sum := sha256.Sum256([]byte(piece))
		between, ids, pieces = append(between, literal(value[end:at[0]])), append(ids, [16]byte(sum[:])), append(pieces, piece)
		end = at[1]
	}
	return strings.Join(append(between, literal(value[end:])), "%s"), ids, pieces
}

func literal(text string) string { return strings.ReplaceAll(text, "%", "%%") }
