package wordpiece

import (
	"unicode"
	"unicode/utf8"
)

// class is what a character does to the word that it meets.
type class uint8

const (
	letter class = iota
	space
	alone
	dropped
)

var asciiClass = func() (table [utf8.RuneSelf]class) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case r == ' ' || r == '\t' || r == '\n' || r == '\r':
			table[r] = space
		case unicode.IsControl(r):
			table[r] = dropped
		case unicode.IsPunct(r) || unicode.IsSymbol(r):
			table[r] = alone
		}
	}
	return table
}()

var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

func (t *Tokenizer) classOf(r rune) class {
	if r < utf8.RuneSelf {
		return asciiClass[r]
	}
	return wideClass(r, t.options.SplitCJK)
}

func wideClass(r rune, splitCJK bool) class {
	switch {
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		return dropped
	case unicode.IsSpace(r):
		return space
	case unicode.IsPunct(r) || splitCJK && unicode.Is(ideographs, r):
		return alone
	}
	return letter
}
