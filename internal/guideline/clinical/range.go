package clinical

import (
	"math"
	"strconv"
)

// Range is a closed interval. A limit that excludes its border holds the next number inside it.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Exactly is the range of one value.
func Exactly(n float64) Range { return Range{n, n} }

// Bounded is the range that a comparison (<, <=, > or >=) allows. Anything else gives the value itself.
func Bounded(comparison string, n float64) Range {
	switch comparison {
	case "<":
		return Range{0, math.Nextafter(n, -1)}
	case "<=":
		return Range{0, n}
	case ">":
		return Range{math.Nextafter(n, math.MaxFloat64), math.MaxFloat64}
	case ">=":
		return Range{n, math.MaxFloat64}
	}
	return Exactly(n)
}

// Within says whether a value known to lie in r lies in limit.
func (r Range) Within(limit Range) Truth {
	switch {
	case r.Min >= limit.Min && r.Max <= limit.Max:
		return Yes
	case r.Max < limit.Min || r.Min > limit.Max:
		return No
	}
	return Unknown
}

func (r Range) String() string {
	round := func(n float64) float64 { return math.Round(n*1e6) / 1e6 }
	low, high := strconv.FormatFloat(round(r.Min), 'f', -1, 64), strconv.FormatFloat(round(min(r.Max, 1e12)), 'f', -1, 64)
	switch {
	case r.Min == r.Max:
		return low
	case r.Max == math.MaxFloat64 && round(r.Min) != r.Min:
		return "over " + low
	case r.Max == math.MaxFloat64:
		return low + " or more"
	case r.Min == 0 && round(r.Max) != r.Max:
		return "under " + high
	}
	return low + " to " + high
}
