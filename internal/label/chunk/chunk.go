// Package chunk divides a label into the passages that are embedded and searched.
package chunk

// Chunk is a run of whole units from one section.
type Chunk struct {
	// ID is a hash of Text alone, so equal passages share a vector wherever they appear.
	ID string `json:"id"`
	// Section is an index into the label's sections; Units are indexes into that section's units.
	Section int   `json:"section"`
	Units   []int `json:"units"`
	// Text is what is embedded. A table chunk repeats its header.
	Text string `json:"text"`
}

// Window is the model input that a chunk must fit.
type Window interface {
	// Count returns the number of tokens in text, special tokens aside.
	Count(text string) int
	// Limit returns the most tokens that the model reads, special tokens aside.
	Limit() int
}
