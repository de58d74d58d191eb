package bm25

import (
	"math"
	"testing"

	"github.com/labelwire/labelwire/internal/text/words"
)

func TestBM25PrefersRareTermsAndShortDocuments(t *testing.T) {
	index := New([][]string{words.Terms("tablet tablet dose"), words.Terms("tablet rash and many more words besides"), words.Terms("tablet rash"), words.Terms("storage")})
	hits := index.Search(NewQuery("tablets and rashes"), 10)
	if len(hits) != 3 || hits[0].Doc != 2 || hits[1].Doc != 1 {
		t.Errorf("got %v, want documents 2, 1, 0", hits)
	}
}

func TestFuseCountsRanksFromOne(t *testing.T) {
	hits := Fuse(2, []Hit{{Doc: 7}, {Doc: 3}}, []Hit{{Doc: 5}, {Doc: 3}})
	if len(hits) != 2 || hits[0].Doc != 3 || math.Abs(hits[0].Score-2.0/62) > 1e-12 || hits[1].Doc != 5 {
		t.Errorf("got %v, want 3 with 2/62, then 5", hits)
	}
}
