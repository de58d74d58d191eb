package wording

import (
	"encoding/xml"
	"html"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/schemas"
)

// Feed is an Atom feed of changes.
type Feed struct {
	// Key tells this feed from the server's others.
	Key, Title string
	// Subtitle says which changes it holds.
	Subtitle string
	entries  []entry
}

type entry struct {
	ID      string    `xml:"id"`
	Title   string    `xml:"title"`
	Updated time.Time `xml:"updated"`
	Link    struct {
		Href string `xml:"href,attr"`
	} `xml:"link"`
	Category struct {
		Term string `xml:"term,attr"`
	} `xml:"category"`
	Content struct {
		Type string `xml:"type,attr"`
		Text string `xml:",chardata"`
	} `xml:"content"`
}

// urn depends on no host name, so readers see nothing twice when the server moves.
func urn(name string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte("labelwire:"+name)).URN() }

// Add appends a change.
func (f *Feed) Add(c schemas.Change, watched Watched) {
	e := entry{ID: urn("change:" + c.ID), Title: Title(c), Updated: c.DetectedAt}
	e.Link.Href, e.Category.Term = link(c), c.Category
	// Readers run the lines of plain text together.
	e.Content.Type, e.Content.Text = "html", strings.ReplaceAll(html.EscapeString(strings.TrimSpace(details(c, watched))), "\n", "<br>")
	f.entries = append(f.entries, e)
}

// Len returns the number of entries.
func (f *Feed) Len() int { return len(f.entries) }

// XML returns the document.
func (f *Feed) XML() ([]byte, error) {
	updated := time.Unix(0, 0).UTC()
	for _, e := range f.entries {
		if e.Updated.After(updated) {
			updated = e.Updated
		}
	}
	body, err := xml.MarshalIndent(struct {
		XMLName  xml.Name  `xml:"http://www.w3.org/2005/Atom feed"`
		ID       string    `xml:"id"`
		Title    string    `xml:"title"`
		Subtitle string    `xml:"subtitle,omitempty"`
		Updated  time.Time `xml:"updated"`
		Author   string    `xml:"author>name"`
		Entries  []entry   `xml:"entry"`
	}{ID: urn("feed:" + f.Key), Title: f.Title, Subtitle: f.Subtitle, Updated: updated, Author: "labelwire", Entries: f.entries}, "", " ")
	return append([]byte(xml.Header), body...), err
}
