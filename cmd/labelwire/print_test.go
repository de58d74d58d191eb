package main

import (
	"strings"
	"testing"
)

func TestNoCharacterThatCommandsTheTerminalIsPrinted(t *testing.T) {
	const text = "5 \u202emg\u009b2J\x1b"
	var people, programs strings.Builder
	(&cli{out: &people}).printf("%s", text)
	if err := (&cli{out: &programs, json: true}).emit(text, nil); err != nil {
		t.Fatal(err)
	}
	if people.String() != "5 \ufffdmg\ufffd2J\ufffd" || programs.String() != `"5 \u202emg\u009b2J\u001b"`+"\n" {
		t.Errorf("printed %q, and as JSON %q", people.String(), programs.String())
	}
}
