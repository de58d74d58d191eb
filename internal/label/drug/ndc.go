package drug

import (
	"regexp"
	"strings"

	"github.com/labelwire/labelwire/internal/text/words"
)

const ndcPrefix = "ndc:"

var ndcPattern = regexp.MustCompile(`^(\d{4,5})[- ](\d{3,4})(?:[- ](\d{1,2}))?$|^\d{8,11}$`)

// NDCKeys returns the key of a product or package code, padded to 5-4 or 5-4-2 digits. Without its hyphens
// a short code can be read in several ways, and each is returned. Anything else gives nil.
func NDCKeys(code string) []string {
	// FDA's directory pads a short segment with an asterisk, where billing systems put a zero.
	parts := ndcPattern.FindStringSubmatch(strings.Join(strings.Fields(strings.Replace(code, "*", "0", 1)), " "))
	if parts == nil {
		return nil
	}
	padded := func(labeler, product, pack string) string {
		pad := func(digits string, width int) string { return strings.Repeat("0", width-len(digits)) + digits }
		if pack != "" {
			pack = pad(pack, 2)
		}
		return ndcPrefix + pad(labeler, 5) + pad(product, 4) + pack
	}
	if parts[1] != "" {
		return []string{padded(parts[1], parts[2], parts[3])}
	}
	switch d := parts[0]; len(d) {
	case 8:
		return words.AppendNew(nil, padded(d[:4], d[4:], ""), padded(d[:5], d[5:], ""))
	case 10:
		return words.AppendNew(nil, padded(d[:4], d[4:8], d[8:]), padded(d[:5], d[5:8], d[8:]), padded(d[:5], d[5:9], d[9:]))
	default:
		return []string{ndcPrefix + d}
	}
}

// PrintedNDCs returns each way in which a label may print a code: with hyphens, and without the zero that pads it.
func PrintedNDCs(code string) (printed []string) {
	for _, k := range NDCKeys(code) {
		digits := strings.TrimPrefix(k, ndcPrefix)
		segments := []string{digits[:5], digits[5:9], digits[9:]}
		for i, segment := range segments {
			if short, padded := strings.CutPrefix(segment, "0"); padded || segment == "" {
				segments[i] = short
				printed = words.AppendNew(printed, strings.TrimSuffix(strings.Join(segments, "-"), "-"))
				segments[i] = segment
			}
		}
	}
	return printed
}
