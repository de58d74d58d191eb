package criteria

import (
	"regexp"
	"slices"
	"strings"
)

// Action is what a recommendation says to do.
type Action struct {
	// Verb is refer, offer, consider or, for any other instruction, do.
	Verb string
	// Urgency is one of Urgencies.
	Urgency string
	// Referral and Test are both set where the clinician may choose, and neither for advice.
	Referral, Test bool
}

// Urgencies lists the urgencies, highest first. The empty one is that of a recommendation that states none.
var Urgencies = []string{"immediate", "very urgent", "suspected cancer pathway", "urgent", "", "non-urgent"}

var (
	actionVerb   = regexp.MustCompile(`(?i)(?:^|[,:] |\n- |^only )(refer|make a referral|offer|consider)\b`)
	asksReferral = regexp.MustCompile(`(?i)^refer\b|\b(make|consider|offer)\b[^.]*\breferr(al|ing)\b`)
	asksTest     = regexp.MustCompile(`(?i)\b(offer|consider|carry out|arrange|measure)\b[^.]*\b(x-ray|scan|test(s|ing)?|endoscopy|count|serum|investigation)\b`)
	notAnAction  = regexp.MustCompile(`(?i)to guide referral|\b(if|for people with any|who do not)\b[^,:]*$`)
	urgencyWords = regexp.MustCompile(`(?i)\b(immediate|very urgent|non-urgent|routine|urgent|suspected cancer pathway)\b`)
)

func readAction(text string) Action {
	text = notAnAction.ReplaceAllString(text, "")
	a := Action{Verb: "do", Referral: asksReferral.MatchString(text), Test: asksTest.MatchString(text)}
	if m := actionVerb.FindStringSubmatch(text); m != nil {
		a.Verb = strings.Replace(strings.ToLower(m[1]), "make a referral", "refer", 1)
	}
	if a.Referral || a.Test {
		a.Urgency = strings.Replace(strings.ToLower(urgencyWords.FindString(text)), "routine", "non-urgent", 1)
	}
	return a
}

// Type names the action in one word, such as consider_very_urgent_referral.
func (a Action) Type() string {
	kind := "test"
	switch {
	case a.Referral && a.Test:
		kind = "test or referral"
	case a.Verb == "refer":
		kind = ""
	case a.Referral:
		kind = "referral"
	case !a.Test:
		return "advice"
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(a.Verb+" "+a.Urgency+" "+kind, "-", " ")), "_")
}

// Rank is lower for the more urgent action and, at equal urgency, for the firmer one.
func (a Action) Rank() int {
	if !a.Referral && !a.Test {
		return 2 * len(Urgencies)
	}
	rank := 2 * slices.Index(Urgencies, a.Urgency)
	if a.Verb == "consider" {
		rank++
	}
	return rank
}
