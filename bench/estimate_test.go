package bench

import (
	"fmt"
	"time"
)

const (
	dailyMedLabels = 159000
	// dailyVersions is a busy day: an update file of 230 MB, at the 113 kB a label of the full release.
	dailyVersions = 2000
)

// basis holds the measurements that the estimates rest on. Those of rows that were not run are zero.
type basis struct {
	release                census
	answerable, update     time.Duration
	tokenRate              float64
	textBytes, vectorBytes int64
}

func (r *run) estimate() {
	m := r.basis
	if m.release.labels > 0 && m.tokenRate > 0 {
		times := dailyMedLabels / float64(m.release.labels)
		r.figure(fmt.Sprintf("**estimate** for all of DailyMed (%d labels)", dailyMedLabels), "answerable in %s with no server running, indexed in %s, %.0f GB",
			duration(time.Duration(times*float64(m.answerable))),
			duration(time.Duration(times*float64(m.release.distinctTokens)/m.tokenRate*float64(time.Second))),
			times*float64(m.textBytes+m.vectorBytes*int64(m.release.distinctChunks))/1e9)
	}
	if m.update > 0 {
		r.figure(fmt.Sprintf("**estimate** for a busy day (%d new versions), downloads aside", dailyVersions), "%s", duration(dailyVersions*m.update))
	}
}
