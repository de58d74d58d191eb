package wording

import (
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// SplitPath divides a section's path into the headings above it and its own.
func SplitPath(path string) (above, own string) {
	if at := strings.LastIndex(path, spl.PathSeparator); at >= 0 {
		return path[:at], path[at+len(spl.PathSeparator):]
	}
	return "", path
}

// SectionName names a section by its whole path.
func SectionName(s schemas.SectionChange) string { return redline.SectionName(s.Path, s.Highlight) }

// SectionHeading names a section by its own heading.
func SectionHeading(s schemas.SectionChange) string {
	_, own := SplitPath(s.Path)
	return redline.SectionName(own, s.Highlight)
}

// SectionParents is the part of the path that SectionHeading leaves out.
func SectionParents(s schemas.SectionChange) string {
	above, _ := SplitPath(s.Path)
	if s.Highlight && strings.EqualFold(above, "highlights") {
		return ""
	}
	return above
}

// SectionKind says what happened to a section as a whole, or returns "" if it was only edited.
func SectionKind(s schemas.SectionChange) string {
	if s.Kind == schemas.KindModified {
		return ""
	}
	return "section " + s.Kind
}

// SectionRemarks are the phrases that stand beside a section's name.
func SectionRemarks(s schemas.SectionChange) (remarks []string) {
	if kind := SectionKind(s); kind != "" {
		remarks = append(remarks, kind)
	}
	if s.Undeclared {
		remarks = append(remarks, Undeclared)
	}
	return remarks
}

// FormerPath says where a section stood before. It is "" if that is the same place, or if an edit of the heading shows it.
func FormerPath(s schemas.SectionChange) string {
	if above, _ := SplitPath(s.OldPath); s.OldPath == "" || above == SectionParents(s) && s.Kind == schemas.KindModified {
		return ""
	}
	return "was: " + s.OldPath
}
