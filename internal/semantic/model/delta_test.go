package model_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/semantic/model"
)

func TestTheTrainedRerankerMatchesPyTorch(t *testing.T) {
	var pairs []struct {
		Query, Passage string
		Logit          float64
	}
	data, err := os.ReadFile("testdata/trained.json")
	must(t, err)
	must(t, json.Unmarshal(data, &pairs))
	for precision, tolerance := range map[string]float64{model.FP32: 1e-3, model.Int8: 0.5} {
		set := open(t, model.Config{Cache: userCache(t), Precision: precision})
		if id := set.Reranker.ID(); !strings.HasPrefix(id, miniReranker+"+labels-") {
			t.Errorf("the id %s does not cover the delta", id)
		}
		for _, pair := range pairs {
			if got := scorePairs(t, set, [][2]string{{pair.Query, pair.Passage}})[0]; math.Abs(float64(got)-pair.Logit) > tolerance {
				t.Errorf("%s: got %f for %+v", precision, got, pair)
			}
		}
	}
}
