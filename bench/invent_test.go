package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

// The numbers of the invented labels that have a job of their own.
const (
	warmLabel   = 60000
	polledLabel = 60001
)

// inventedTopics are the sections of an invented label. Each opens with a fact that holds the phrase.
var inventedTopics = []struct{ code, title, fact, phrase, question string }{
	{samples.Dosage, "DOSAGE AND ADMINISTRATION", "In severe renal impairment, reduce the dose of %s to %d mg once daily.", "reduce the dose", "What is the dose of %s in severe renal impairment?"},
	{samples.AdverseReactions, "ADVERSE REACTIONS", "Headache occurred with %s in %d of 900 patients.", "headache occurred", "How often did headache occur with %s?"},
	{samples.Indications, "INDICATIONS AND USAGE", "%s is indicated for hypertension in adults over %d years.", "indicated for", "Is %s indicated for hypertension?"},
	{samples.Contraindications, "CONTRAINDICATIONS", "Do not use %s within %d days of an attack of angioedema.", "angioedema", "Can %s be used after angioedema?"},
	{samples.Warnings, "WARNINGS AND PRECAUTIONS", "Check liver enzymes before starting %s and every %d weeks.", "liver enzymes", "When are liver enzymes checked on %s?"},
	{samples.Interactions, "DRUG INTERACTIONS", "Antacids lower the absorption of %s by %d percent.", "antacids lower", "Do antacids affect the absorption of %s?"},
}

var (
	syllables = strings.Fields("bru dax fel gor hyv jun kep lom miz nuq pav qir rux sov tib ulm")
	words     = strings.Fields(`patients treatment therapy clinical trial study plasma serum concentration exposure increased decreased
		observed reported reduced monitored weekly daily oral hepatic cardiac chronic acute mild moderate symptoms response risk
		compared placebo adults children elderly during after before with without the of in and was were may should baseline mean`)
)

// inventedName differs for each n below 65,536.
func inventedName(n int) string {
	// An odd factor permutes the numbers, so that neighbours do not look alike.
	n *= 40503
	name := syllables[n&15] + syllables[n>>4&15] + syllables[n>>8&15] + syllables[n>>12&15] + "ant"
	return strings.ToUpper(name[:1]) + name[1:]
}

// invent returns the n-th invented label, with so many paragraphs in each section. No other label has its name
// or any of its paragraphs. Its versions differ in the dose alone.
func invent(n, version, paragraphs int) samples.Spec {
	name, random := inventedName(n), rand.New(rand.NewPCG(uint64(n), 1))
	spec := samples.Spec{Drug: name, SetID: samples.SetID(name), Version: version, NDC: fmt.Sprintf("%05d-%03d", n/1000, n%1000)}
	for i, topic := range inventedTopics {
		number := 2 + random.IntN(60)
		if i == 0 {
			number += version
		}
		var text strings.Builder
		fmt.Fprintf(&text, topic.fact+"\n", name, number)
		for range paragraphs {
			for range 4 {
				text.WriteString("The")
				for range 14 {
					text.WriteString(" " + words[random.IntN(len(words))])
				}
				text.WriteString(". ")
			}
			text.WriteString("\n")
		}
		spec.Sections = append(spec.Sections, samples.Section{Code: topic.code, Title: topic.title, Text: text.String()})
	}
	return spec
}

func inventedQuestion(n, topic int) schemas.Request {
	return schemas.Request{Question: fmt.Sprintf(inventedTopics[topic].question, inventedName(n))}
}
