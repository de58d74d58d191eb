package sheet

// Heading describes a column of output.
type Heading struct {
	Name string
	// Width is in characters. Zero gives a narrow column. CSV ignores it.
	Width float64
}

// Link is a cell that holds a web address.
type Link string
