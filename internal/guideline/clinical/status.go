package clinical

// Status says how words about a finding bear on the patient.
type Status int

// The statuses, in the order of the tagger's outputs.
const (
	Present      Status = iota
	Absent              // denied or taken back
	Settled             // part of this illness, and has stopped
	Historical          // long over, or a result that a later one replaces
	Others              // someone else's
	Hypothetical        // planned, feared or warned of
	Uncertain
	Statuses
)

var statusNames = [Statuses]string{"present", "absent", "settled", "history", "someone else's", "hypothetical", "unsure"}

func (s Status) String() string { return statusNames[s] }

// StatusNamed is the reverse of String.
func StatusNamed(name string) (Status, bool) {
	for s := range Statuses {
		if s.String() == name {
			return s, true
		}
	}
	return Present, false
}

// Counts reports whether a finding is held against the recommendations.
func (s Status) Counts() bool { return s == Present || s == Settled || s == Uncertain }
