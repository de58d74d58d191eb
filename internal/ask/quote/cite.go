package quote

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// cite fills all of a citation that follows from the source file alone.
func cite(label *spl.Label, section *spl.Section) schemas.Citation {
	code := section.TopLOINCCode
	if (code == "" || code == loinc.Unclassified) && section.LOINCCode != "" {
		code = section.LOINCCode
	}
	name := loinc.Name(code)
	if name == "" || code == loinc.Unclassified {
		top, _, _ := strings.Cut(section.Path, spl.PathSeparator)
		name = strings.ToUpper(spl.PlainTitle(top))
	}
	return schemas.Citation{
		DrugName: label.DrugName, Labeler: label.Labeler, SetID: label.SetID, RootID: label.DocumentID, Version: label.Version,
		EffectiveDate: label.EffectiveDate, LastUpdated: spl.DateInWords(label.EffectiveDate),
		LOINCCode: code, LOINCSection: name, SectionPath: section.Path,
		ValidationScore: 100, SourceSHA256: label.SourceSHA256, URL: label.URL(),
	}
}

// chunkIDs names the chunks that hold a run of units. A header is repeated in each chunk of its table, and belongs to the first.
func chunkIDs(chunks []chunk.Chunk, section, first, last int) (ids []string) {
	for u := first; u <= last; u++ {
		if c := slices.IndexFunc(chunks, func(c chunk.Chunk) bool { return c.Section == section && slices.Contains(c.Units, u) }); c >= 0 {
			ids = words.AppendNew(ids, chunks[c].ID)
		}
	}
	return ids
}
