package web

import (
	"testing"

	"github.com/labelwire/labelwire/schemas"
)

func TestAdviceForTheCommandLineIsLeftOut(t *testing.T) {
	for _, c := range []struct{ message, shown, href string }{
		{"no loaded label has the set id \"x\"; `labelwire labels NAME` lists them", `no loaded label has the set id "x"`, "/labels"},
		{"a webhook follows the watchlist a: delete that first; `labelwire notify list` shows it", "a webhook follows the watchlist a: delete that first", "/webhooks"},
		{"no guideline is loaded: load your copy with `labelwire guideline add FILE`", "no guideline is loaded", "/guideline"},
		{"a database holds one guideline; give this one its own --data", "a database holds one guideline", ""},
		{"it broke (see `labelwire dlq list`)", "it broke", "/status"},
		{"no process runs it (start labelwire up)", "no process runs it", ""},
		{`3 labels are loaded. To fetch this one from DailyMed, run: labelwire poll --once --drug "a b"`, "3 labels are loaded.", ""},
		{"The brand's label differs: X (Acme Inc., set 1), in 2.1 Dose. Ask with --set-id 1.", "The brand's label differs: X (Acme Inc., set 1), in 2.1 Dose.", ""},
		{"It is quoted in part: its Highlights. Read all of it with `labelwire label 1 --version 2`.", "It is quoted in part: its Highlights.", ""},
		{"no watchlist is named \"a; `labelwire x`\"", "no watchlist is named \"a; `labelwire x`\"", ""},
		{"The layout is labelwire's. Take 5--10 mg.", "The layout is labelwire's. Take 5--10 mg.", ""},
	} {
		href := ""
		if view := pageInstead(c.message); view != nil {
			href = view.Href
		}
		if shown := forPage(c.message); shown != c.shown || href != c.href {
			t.Errorf("%s\nis shown as %q with the link %q", c.message, shown, href)
		}
	}
}

func TestTheFetchFormIsFilledFromTheCommand(t *testing.T) {
	for flags, want := range map[string]wanted{
		"--drug nulvex": {Name: "nulvex"}, `--drug "nulvex sodium"`: {Name: "nulvex sodium"}, "--drug NAME": {},
		"--set-id 12ab --history": {"12ab", true},
	} {
		if got := wantedBy(schemas.Answer{FetchCommand: "labelwire poll --once " + flags}); got == nil || *got != want {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
}

func TestAPointerOpensAtItsPassageOnlyFarDownASection(t *testing.T) {
	for start, want := range map[int]string{40: "/labels/a?version=2#s-b", 4000: "/labels/a?mark=4000-4100-b&version=2#quote"} {
		if got := pointerHref(schemas.Pointer{SetID: "a", Version: 2, SectionID: "b", Start: start, End: start + 100}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
