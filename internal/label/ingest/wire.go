package ingest

import "time"

// Receipt is the API's reply to a submitted document.
type Receipt struct {
	SHA256 string `json:"sha256"`
	New    bool   `json:"new" doc:"false if the same bytes were taken in before"`
}

// Lookup asks the API which files it has.
type Lookup struct {
	Fingerprints []string `json:"fingerprints" maxItems:"1000"`
}

// Found is the reply to a Lookup.
type Found struct {
	Known map[string]string `json:"known" doc:"the SHA-256 for each fingerprint that is known"`
	Now   time.Time         `json:"now" doc:"the server's time, for unknown_at"`
}

// Wait asks the API to wait for documents.
type Wait struct {
	SHA256 []string `json:"sha256" maxItems:"1000"`
	Until  string   `json:"until,omitempty" enum:"answerable,indexed" default:"answerable"`
}
