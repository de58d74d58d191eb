package spl

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const classIndexType = "60685-5"

// Read reads an SPL document of any type.
func Read(data []byte) (Document, error) { return read(data, current, maxNodes) }

func read(data []byte, by rules, mostNodes int) (Document, error) {
	root, err := load(data, mostNodes)
	if err != nil {
		return Document{}, err
	}
	code, name := typeOf(root)
	doc := Document{TypeName: name}
	switch known, listed := documentTypes[code]; {
	case code == classIndexType:
		doc.ClassIndex, err = readClassIndex(root)
	case known.label, !listed && looksLikeLabel(name, bodyOf(root)):
		doc.Label, err = readLabel(root, data, by)
	case code == "":
		err = fmt.Errorf("%w: it has no document type", ErrNotSPL)
	}
	if err != nil {
		return Document{}, err
	}
	return doc, nil
}

// Render reads an SPL document of any type as if it were a label, so that its text can be looked at.
func Render(data []byte) (*Label, error) {
	root, err := load(data, maxNodes)
	if err != nil {
		return nil, err
	}
	return readLabel(root, data, current)
}

func typeOf(root *node) (code, name string) {
	n := child(root, "code")
	code = attr(n, "code")
	return code, cmp.Or(documentTypes[code].name, attr(n, "displayName"), code, "untyped document")
}

func bodyOf(root *node) *node { return child(root, "component", "structuredBody") }

// Parse reads a product label. Any other SPL document is an ErrNotLabel.
func Parse(data []byte) (*Label, error) { return ParseBy(data, Renderer) }

// ParseBy is Parse by the rules of the named renderer, for text that must match what an earlier release stored.
func ParseBy(data []byte, renderer string) (*Label, error) {
	by, ok := renderers[renderer]
	if !ok {
		return nil, fmt.Errorf("this release does not have the renderer %.40q", renderer)
	}
	doc, err := read(data, by, maxNodes)
	if err == nil && doc.Label == nil {
		err = fmt.Errorf("%w: its type is %q", ErrNotLabel, doc.TypeName)
	}
	return doc.Label, err
}

// looksLikeLabel judges a type that FDA added after our list was made, so that a new kind of drug is not hidden.
func looksLikeLabel(typeName string, body *node) bool {
	name := strings.ToUpper(typeName)
	if strings.Contains(name, "INDEXING") || strings.Contains(name, "REMS") {
		return false
	}
	found := strings.Contains(name, "LABEL") && !strings.Contains(name, "LABELER")
	walk(body, func(n *node) bool {
		found = found || n.Data == "section" && child(n, "subject", "manufacturedProduct") != nil
		return !found
	})
	return found
}

// URL returns the DailyMed page of a label. It shows the current version.
func URL(setID string) string {
	return "https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid=" + url.QueryEscape(setID)
}

// URL returns the DailyMed page of this version of the label.
func (l *Label) URL() string {
	return "https://dailymed.nlm.nih.gov/dailymed/lookup.cfm?setid=" + url.QueryEscape(l.SetID) + "&version=" + strconv.Itoa(l.Version)
}

func readLabel(root *node, data []byte, by rules) (*Label, error) {
	setID, version, err := readIdentity(root)
	if err != nil {
		return nil, err
	}
	date, err := readDate(child(root, "effectiveTime"))
	if err != nil {
		return nil, fmt.Errorf("%w: the effectiveTime of %s %w", ErrNotSPL, setID, err)
	}
	unnest(root, by.nesting)
	r, sum := newRenderer(root, len(data), by), sha256.Sum256(data)
	labeler := child(root, "author", "assignedEntity", "representedOrganization")
	label := &Label{
		SetID:         setID,
		DocumentID:    strings.ToLower(attr(child(root, "id"), "root")),
		Version:       version,
		EffectiveDate: date,
		Labeler:       plain(child(labeler, "name")),
		SourceSHA256:  hex.EncodeToString(sum[:]),
		Renderer:      by.name,
		Products:      []Product{},
		Sections:      []Section{},
	}
	label.DocumentType, label.DocumentName = typeOf(root)
	label.Title, _ = r.title(child(root, "title"))
	for n := range elements(root) {
		if n.Data == "relatedDocument" && attr(n, "typeCode") == "RPLC" {
			if id := strings.ToLower(attr(child(n, "relatedDocument", "setId"), "root")); id != "" && id != setID {
				label.Replaces = append(label.Replaces, id)
			}
		}
	}
	(&outline{renderer: r, label: label, ids: map[string]bool{}, author: labeler}).addAll(bodyOf(root), Section{})
	nameLabel(label)
	return label, nil
}

func readIdentity(root *node) (setID string, version int, err error) {
	setID = strings.ToLower(attr(child(root, "setId"), "root"))
	if setID == "" || len(setID) > 64 || strings.Trim(setID, "abcdefghijklmnopqrstuvwxyz0123456789-.") != "" {
		return "", 0, fmt.Errorf("%w: its setId is %.70q", ErrNotSPL, setID)
	}
	written := attr(child(root, "versionNumber"), "value")
	if version, err = strconv.Atoi(written); err != nil || version < 1 {
		return "", 0, fmt.Errorf("%w: the versionNumber of %s is %.40q, not a positive number", ErrNotSPL, setID, written)
	}
	return setID, version, nil
}

// nameLabel names the label after its first product, or failing that after its title.
func nameLabel(l *Label) {
	for _, p := range l.Products {
		l.DrugName, l.GenericName = cmp.Or(l.DrugName, p.Name), cmp.Or(l.GenericName, p.GenericName)
	}
	l.DrugName = cmp.Or(l.DrugName, l.GenericName, clip(l.Title, 120))
}

func readClassIndex(root *node) (*ClassIndex, error) {
	setID, version, err := readIdentity(root)
	if err != nil {
		return nil, err
	}
	index := &ClassIndex{SetID: setID, Version: version}
	walk(bodyOf(root), func(n *node) bool {
		if n.Data != "asSpecializedKind" {
			return true
		}
		if index.MoietyUNII == "" {
			index.Moiety, index.MoietyUNII = plain(child(n.Parent, "name")), attr(child(n.Parent, "code"), "code")
		}
		code := child(n, "generalizedMaterialKind", "code")
		class := Class{Code: attr(code, "code"), Name: attr(code, "displayName")}
		if at := strings.LastIndexByte(class.Name, '['); at >= 0 && strings.HasSuffix(class.Name, "]") {
			class.Name, class.Type = strings.TrimSpace(class.Name[:at]), class.Name[at+1:len(class.Name)-1]
		}
		index.Classes = append(index.Classes, class)
		return false
	})
	index.Classes = slices.Compact(index.Classes)
	return index, nil
}
