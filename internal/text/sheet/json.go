package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/labelwire/labelwire/internal/text/decode"
)

var (
	// documentStart matches an array of records, or records that are spread over several lines.
	documentStart = regexp.MustCompile(`^\s*(\[\s*[{"\]]|\{[ \t]*[\r\n])`)
	trailingComma = regexp.MustCompile(`,\s*\}$`)
)

func jsonLines(in *lines) source {
	return func() (record, error) {
		for {
			line, err := in.next()
			if err != nil {
				return record{}, err
			}
			if decoration(line) || comment(line) {
				continue
			}
			line = strings.TrimSuffix(strings.TrimFunc(line, invisible), ",")
			return jsonRecord(in.count, []byte(trailingComma.ReplaceAllString(line, "}"))), nil
		}
	}
}

// jsonDocument numbers records from one. It cannot go on after broken syntax, as no line marks the next record.
func jsonDocument(text io.Reader, head []byte) source {
	array := bytes.HasPrefix(bytes.TrimSpace(head), []byte("["))
	budget := &io.LimitedReader{R: text, N: maxRowBytes}
	dec := json.NewDecoder(budget)
	if array {
		_, _ = dec.Token()
	}
	number := 0
	return func() (record, error) {
		number++
		budget.N = maxRowBytes
		if !dec.More() {
			if array {
				if end, err := dec.Token(); err != nil || end != json.Delim(']') {
					return record{}, refuse("the JSON array breaks off after record %d", number-1)
				}
				array = false
			}
			if _, err := dec.Token(); !errors.Is(err, io.EOF) {
				return record{}, refuse("something other than a JSON record follows record %d", number-1)
			}
			return record{}, io.EOF
		}
		var raw json.RawMessage
		if err := dec.Decode(&raw); errors.Is(err, decode.ErrNotUTF8) {
			return record{}, notUTF8("record", number)
		} else if err != nil {
			return record{}, refuse("record %d is not valid JSON of at most %d bytes: %v", number, maxRowBytes, err)
		}
		return jsonRecord(number, raw), nil
	}
}

// jsonRecord keeps an object's keys in their order, and its numbers as they were written.
func jsonRecord(number int, raw []byte) record {
	rec := record{number: number, names: []string{}}
	if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
		rec.problem = "it is not valid JSON: " + err.Error()
		return rec
	}
	dec := json.NewDecoder(bytes.NewReader(raw))
	if start, _ := dec.Token(); start != json.Delim('{') {
		rec.problem = "it is not a JSON object"
		return rec
	}
	for dec.More() {
		// The syntax is sound, so neither step can fail.
		token, _ := dec.Token()
		var value json.RawMessage
		_ = dec.Decode(&value)
		key, _ := token.(string)
		var cell string
		if json.Unmarshal(value, &cell) != nil {
			cell = string(value)
		}
		rec.names, rec.cells = append(rec.names, key), append(rec.cells, cell)
	}
	return rec
}
