package wording

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

var change = schemas.Change{
	ID: "c1", Event: schemas.EventChanged, SetID: samples.VeltrazorSetID, DrugName: "<!channel>", Labeler: "A & B", FromVersion: 1, ToVersion: 2, Category: "safety",
	Summary: "Contraindications", Undeclared: true,
	Sections: []schemas.SectionChange{
		{Path: "DESCRIPTION", Edits: []schemas.Edit{{New: strings.Repeat("long ", maxEditBytes), Severity: 10}}},
		{Path: "CONTRAINDICATIONS", Edits: []schemas.Edit{{Old: "CrCl <15", New: "CrCl <30 <b>\x01", Severity: 90, Context: []string{"Do not use with:"}}}},
	},
}

func TestSlackShowsWholeEditsAsText(t *testing.T) {
	body, err := Slack(Text(change, nil))
	message := struct {
		Text   string
		Mrkdwn bool
	}{Mrkdwn: true}
	if err != nil || json.Unmarshal(body, &message) != nil || message.Mrkdwn {
		t.Fatalf("%s, %v", body, err)
	}
	for _, want := range []string{
		"&lt;!channel&gt; (A &amp; B): safety change, v1 to v2\n", "CONTRAINDICATIONS\nDo not use with:\nWas: CrCl &lt;15\nNow: CrCl &lt;30",
		"Most severe: Contraindications\nHas a safety edit not declared in Recent Major Changes.\n", "1 of 2 edits not shown", samples.VeltrazorSetID,
	} {
		if !strings.Contains(message.Text, want) || strings.Contains(message.Text, "long") {
			t.Errorf("want %q, and no part of the long edit, in\n%s", want, message.Text)
		}
	}
}

func TestAtomKeepsTextAsText(t *testing.T) {
	var feed Feed
	feed.Add(change, nil)
	body, err := feed.XML()
	var read struct {
		Title   string `xml:"entry>title"`
		Content string `xml:"entry>content"`
	}
	if err != nil || xml.Unmarshal(body, &read) != nil {
		t.Fatalf("%s, %v", body, err)
	}
	if !strings.HasPrefix(read.Title, "<!channel>") || !strings.Contains(read.Content, "<br>Now: CrCl &lt;30 &lt;b&gt;") {
		t.Errorf("got %+v", read)
	}
}
