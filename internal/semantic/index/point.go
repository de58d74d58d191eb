package index

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/qdrant/go-client/qdrant"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/words"
)

// The names of a point's vectors.
const (
	denseName  = "dense"
	sparseName = "sparse"
)

// Version is one version of a label, ready to be written.
type Version struct {
	Label   *spl.Label
	Chunks  []chunk.Chunk
	Vectors [][]float32
	// RxCUI is that of the ingredients, if it is known.
	RxCUI string
	// Pass numbers the rebuild that is under way, or was last made.
	Pass int64
}

func (v Version) points() []*qdrant.PointStruct {
	label := v.Label
	names := []string{label.DrugName, label.GenericName}
	for _, product := range label.Products {
		names = append(names, product.Name, product.GenericName)
	}
	drugs := keywords(names)

	points := make([]*qdrant.PointStruct, len(v.Chunks))
	for i, one := range v.Chunks {
		section := &label.Sections[one.Section]
		payload := map[string]*qdrant.Value{
			"set_id":       qdrant.NewValueString(label.SetID),
			"version":      qdrant.NewValueInt(int64(label.Version)),
			"drug":         drugs,
			"labeler":      qdrant.NewValueString(label.Labeler),
			"loinc_code":   keywords([]string{section.LOINCCode, section.TopLOINCCode}),
			"section_id":   qdrant.NewValueString(section.ID),
			"section_path": qdrant.NewValueString(section.Path),
			"chunk_id":     qdrant.NewValueString(one.ID),
			"text":         qdrant.NewValueString(one.Text),
			"pass":         qdrant.NewValueInt(v.Pass),
		}
		if v.RxCUI != "" {
			payload["rxcui"] = qdrant.NewValueString(v.RxCUI)
		}
		if day := spl.FirstDay(label.EffectiveDate); day != "" {
			payload["effective_date"] = qdrant.NewValueString(day + "T00:00:00Z")
		}
		points[i] = &qdrant.PointStruct{
			Id:      qdrant.NewID(uuid.NewSHA1(uuid.NameSpaceURL, fmt.Appendf(nil, "labelwire:%s/%d/%d", label.SetID, label.Version, i)).String()),
			Payload: payload,
			Vectors: qdrant.NewVectorsMap(map[string]*qdrant.Vector{
				denseName:  qdrant.NewVectorDense(v.Vectors[i]),
				sparseName: qdrant.NewVectorSparse(sparse(one.Text)),
			}),
		}
	}
	return points
}

// keywords returns the distinct words in lower case, since Qdrant matches them exactly.
func keywords(words []string) *qdrant.Value {
	distinct := map[string]bool{}
	for _, word := range words {
		distinct[strings.ToLower(word)] = true
	}
	delete(distinct, "")
	list := &qdrant.ListValue{}
	for _, word := range slices.Sorted(maps.Keys(distinct)) {
		list.Values = append(list.Values, qdrant.NewValueString(word))
	}
	return qdrant.NewValueList(list)
}

// sparse returns BM25's weight for each term of a text, under the term's FNV-1a hash. Qdrant supplies the IDF.
// The average length is fixed, so that a point does not depend on the others.
func sparse(text string) (indices []uint32, weights []float32) {
	const k1, b, averageLength = 1.2, 0.75, 50
	terms := words.Terms(text)
	counts := make(map[uint32]float32, len(terms))
	for _, term := range terms {
		hash := fnv.New32a()
		hash.Write([]byte(term))
		counts[hash.Sum32()]++
	}
	indices = slices.Sorted(maps.Keys(counts))
	for _, index := range indices {
		count := counts[index]
		weights = append(weights, count*(k1+1)/(count+k1*(1-b+b*float32(len(terms))/averageLength)))
	}
	return indices, weights
}
