package phrase

import "slices"

// A filter is a Bloom filter of a text's pairs of neighbouring words and of the starts of its words. It never misses
// a phrase that the text holds. Filters are stored, so a change to their features or hashes needs them all made again.
const (
	// With these, about one absent feature in 800 seems present.
	bitsPerFeature   = 14
	probesPerFeature = 8
	// longStem tells apart the many words that share a short one.
	longStem = 8
	// mostFeatures of a phrase are enough to rule out nearly all texts.
	mostFeatures = 32
)

// hash is FNV-1a, carried on from h.
func hash(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return h
}

const (
	startSeed = 14695981039346656037
	pairSeed  = startSeed + 1
	golden    = 0x9e3779b97f4a7c15
)

// features appends those of a word. Only its start counts, since a phrase's last word may stand for a longer one.
func features(to []uint64, previous, word string) []uint64 {
	start := word[:min(len(word), stem)]
	if previous != "" {
		to = append(to, hash(hash(hash(pairSeed, previous), " "), start))
	}
	if len(word) >= longStem {
		to = append(to, hash(startSeed, word[:longStem]))
	}
	return append(to, hash(startSeed, start))
}

// probe returns a feature's i-th probe, which fits a Postgres integer. The mixing is SplitMix64's.
func probe(feature uint64, i int) int32 {
	z := feature + uint64(i+1)*golden
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return int32(z >> 33)
}

// Filters returns filters of at most maxBytes each. A phrase that one of the texts holds passes at least one of them.
func Filters(texts []string, maxBytes int) [][]byte {
	var filters [][]byte
	var own, pending []uint64
	// This is several times cheaper than a map. A feature that it forgets is taken twice, which only wastes a few bits.
	seen := make([]uint64, 1<<14)
	take := func() {
		for _, feature := range own {
			if slot := &seen[feature*golden>>50]; *slot != feature || feature == 0 {
				*slot, pending = feature, append(pending, feature)
			}
		}
	}
	for _, text := range texts {
		own = own[:0]
		previous := ""
		for w := range scan(text) {
			own, previous = features(own, previous, w.text), w.text
		}
		before := len(pending)
		// A text is never split, since a phrase could lie across the cut.
		if take(); before > 0 && len(pending)*bitsPerFeature > maxBytes*8 {
			filters, pending = append(filters, filterOf(pending[:before], maxBytes)), pending[:0]
			clear(seen)
			take()
		}
	}
	return append(filters, filterOf(pending, maxBytes))
}

func filterOf(features []uint64, maxBytes int) []byte {
	filter := make([]byte, min(len(features)*bitsPerFeature/8+1, maxBytes))
	size := int32(len(filter) * 8)
	for _, feature := range features {
		for i := range probesPerFeature {
			bit := probe(feature, i) % size
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return filter
}

// Probes returns the bits that a filter must have, each modulo its size and counted from the low end of its first byte.
// The features take turns, so that a test which stops at the first unset bit stops early.
func (p Phrase) Probes() []int32 {
	var wanted []uint64
	previous := ""
	for _, word := range p.words {
		wanted, previous = features(wanted, previous, word), word
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	var probes []int32
	for i := range probesPerFeature {
		for _, feature := range wanted[:min(len(wanted), mostFeatures)] {
			probes = append(probes, probe(feature, i))
		}
	}
	return probes
}
