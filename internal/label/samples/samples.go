// Package samples holds invented SPL documents for the demo and for tests. No drug, labeler or statement in them is real.
package samples

import (
	"bytes"
	"embed"
	"fmt"
	"text/template"
)

// The sets of the samples. Veltrazor, its generic and Dorvexa share the class ClassName.
const (
	VeltrazorSetID = "00000000-0000-4000-8000-00000000a001" // zelvaprant tablets, versions 1 to 3
	GenericSetID   = "00000000-0000-4000-8000-00000000a002" // another labeler's zelvaprant, with the text of version 1
	DorvexaSetID   = "00000000-0000-4000-8000-00000000a003" // morlaprant injection
	OTCSetID       = "00000000-0000-4000-8000-00000000a004" // Sniffex (quenadrine), with Drug Facts

	ClassName = "Zeta Receptor Antagonist"
)

// Sample is one file.
type Sample struct {
	Name string
	XML  []byte
}

// Veltrazor returns version 1, 2 or 3 of a prescription label with Highlights. Version 2 lowers the dose in severe renal
// impairment and adds a warning on pancreatitis. Version 3 changes only a package, an address and some punctuation.
func Veltrazor(version int) []byte {
	dates := map[int]string{1: "20240115", 2: "20250310", 3: "20250922"}
	if dates[version] == "" {
		panic(fmt.Sprintf("samples: Veltrazor has no version %d", version))
	}
	return fill("zelvaprant.xml", fields{
		SetID: VeltrazorSetID, Version: version, Date: dates[version], Name: "VELTRAZOR", Product: "Veltrazor",
		Labeler: "Invented Pharma Inc.", NDC: "00000-101", Category: "NDA", Application: "NDA000001",
	})
}

// Generic returns another labeler's zelvaprant, which has not taken up the changes of Veltrazor's version 2.
func Generic() []byte {
	return fill("zelvaprant.xml", fields{
		SetID: GenericSetID, Version: 1, Date: "20240820", Name: "Zelvaprant", Product: "Zelvaprant",
		Labeler: "Imaginary Generics LLC", NDC: "00001-201", Category: "ANDA", Application: "ANDA000002",
	})
}

// Dorvexa returns the label of another drug of Veltrazor's class.
func Dorvexa() []byte {
	return fill("morlaprant.xml", fields{
		SetID: DorvexaSetID, Version: 1, Date: "20240502", Labeler: "Fictional Biologics Ltd.", NDC: "00002-301",
	})
}

// OTC returns a Drug Facts label.
func OTC() []byte {
	return fill("quenadrine.xml", fields{
		SetID: OTCSetID, Version: 1, Date: "20240611", Labeler: "Make-Believe Consumer Health", NDC: "00003-401",
	})
}

// ClassIndexes returns the indexing files that put zelvaprant and morlaprant in one class.
func ClassIndexes() []Sample {
	return []Sample{
		{"class-zelvaprant.xml", ClassIndex("ZELVAPRANT", "ZZ00000001", ClassName)},
		{"class-morlaprant.xml", ClassIndex("MORLAPRANT", "ZZ00000002", ClassName)},
	}
}

// ClassIndex returns an indexing file that gives a moiety an established pharmacologic class.
func ClassIndex(moiety, unii, class string) []byte {
	return fill("class.xml", fields{
		SetID: SetID("class of " + unii), Version: 1, Date: "20240101", Labeler: "Invented Indexer",
		Name: moiety, UNII: unii, Class: class, ClassCode: "N9" + SetID(class)[:8],
	})
}

// First returns the first version of each label, and the indexing files.
func First() []Sample {
	return append(ClassIndexes(),
		Sample{"veltrazor-v1.xml", Veltrazor(1)},
		Sample{"zelvaprant-generic-v1.xml", Generic()},
		Sample{"dorvexa-v1.xml", Dorvexa()},
		Sample{"sniffex-v1.xml", OTC()},
	)
}

// All returns First and then Veltrazor's later versions.
func All() []Sample {
	return append(First(), Sample{"veltrazor-v2.xml", Veltrazor(2)}, Sample{"veltrazor-v3.xml", Veltrazor(3)})
}

//go:embed labels
var files embed.FS

// fields are what the files under labels/ leave open.
type fields struct {
	SetID, Date, Labeler, NDC            string
	Version                              int
	Name, Product, Category, Application string
	UNII, Class, ClassCode               string
}

func fill(name string, f fields) []byte {
	ids := 0
	t := template.Must(template.New(name).Funcs(template.FuncMap{
		"id": func() string {
			ids++
			return SetID(fmt.Sprint(f.SetID, "/", f.Version, "/", ids))
		},
	}).ParseFS(files, "labels/"+name, "labels/parts.xml"))
	var b bytes.Buffer
	if err := t.Execute(&b, f); err != nil {
		panic(err)
	}
	return b.Bytes()
}
