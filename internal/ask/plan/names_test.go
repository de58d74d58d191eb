package plan

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

func pharmacy() *drug.Memory {
	const shot, vein = "INJECTION, SOLUTION", "INTRAVENOUS"
	return catalogOf(
		made{id: "plain", actives: "zelvaprant hydrochloride", strength: "10 mg", date: "2024-01-01"},
		made{id: "strong", actives: "zelvaprant hydrochloride", strength: "500 mg"},
		made{id: "mary", actives: "zelvaprant", strength: "10 mg", labeler: "St. Mary's Example Pharmacy"},
		made{id: "chew", actives: "zelvaprant", form: "TABLET, CHEWABLE"},
		made{id: "syrup", actives: "zelvaprant", form: "SUSPENSION", strength: "100 mg in 5 mL"},
		made{id: "slow", name: "Veltrazor XR", actives: "zelvaprant hydrochloride", form: "TABLET, EXTENDED RELEASE", strength: "500 mg"},
		made{id: "pair", actives: "zelvaprant and quenadrine sodium", strength: "20 mg"},
		made{id: "short", name: "Dorvexa", actives: "tolvexin", labeler: "Birchwell Inc."},
		made{id: "long", name: "Dorvexa Cosmetic", actives: "tolvexin", date: "2025-01-01"},
		made{id: "only-long", name: "Kytravo Sinus", actives: "morlaprant"},
		made{id: "free", actives: "nelrubicin", form: shot, route: vein},
		made{id: "lipid", actives: "nelrubicin", form: "INJECTION, LIPOSOMAL", route: vein, date: "2025-01-01"},
		made{id: "only-lipid", actives: "vinqualine", form: "INJECTION, LIPOSOMAL", route: vein},
		made{id: "origin", name: "Belvira", actives: "tavolimab", form: shot, route: vein},
		made{id: "similar", name: "Tavjenti", actives: "tavolimab", generic: "tavolimab-qxtr", form: shot, route: "SUBCUTANEOUS", date: "2025-01-01"},
		made{id: "conjugate", name: "Kadvira", actives: "pelzumab vedotin", form: shot, route: vein},
		made{id: "mix", name: "Glunova Mix75/25", actives: "insulin vespro", form: shot, route: "SUBCUTANEOUS"},
	)
}

// A name leads to the same label, or to the same refusal, in a question and in a sheet's drug column.
func TestANameResolvesWholeOrNotAtAll(t *testing.T) {
	const notFound, ambiguous = schemas.ReasonDrugNotFound, schemas.ReasonAmbiguousDrug
	catalog := pharmacy()
	for _, c := range []struct{ name, want, says string }{
		{"zelvaprant 500 mg tablets", "strong", "the strength 500 mg"},
		{"zelvaprant 0.5 g", "strong", ""},
		{"zelvaprant 20 MG/ML Oral Suspension", "syrup", ""},
		{"zelvaprant 7 mg", "plain", "lists the strength 7 mg"},
		{"zelvaprant 10 mg capsules", "plain", "not capsule"},
		{"24 HR zelvaprant hydrochloride 500 MG Extended Release Oral Tablet [Veltrazor XR]", "slow", ""},
		{"ZELVAPRANT HCL ER 500 MG TAB", "slow", ""},
		{"zelvaprant 20 MG / quenadrine sodium 20 MG Oral Tablet", "pair", ""},
		{"zelvaprant-quenadrine 20-20 mg per tablet", "pair", ""},
		{"chewable zelvaprant", "chew", ""},
		{"zelvaprant from St Mary's", "mary", ""},
		{"zelvaprant by St. Marys", "mary", ""},
		{"Dorvexa", "short", ""},
		{"Dorvexa Cosmetic", "long", ""},
		{"Veltrazor", "slow", "taken to mean Veltrazor XR"},
		{"nelrubicin", "free", ""},
		{"liposomal nelrubicin", "lipid", ""},
		{"tavolimab", "origin", ""},
		{"tavolimab-qxtr", "similar", ""},
		{"subcutaneous tavolimab", "similar", ""},
		{"subcutaneous Belvira", "origin", "lists the route subcutaneous"},
		{"Glunova Mix 75/25", "mix", ""},

		{"pegylated zelvaprant", notFound, "accounts for 'pegylated'"},
		{"zelvaprant lauroxil", notFound, "Labels are loaded for zelvaprant"},
		{"zelvaprant succinate", notFound, ""},
		{"zelvaprant-clav 875-125", notFound, ""},
		{"zelvaprant 875/125", notFound, ""},
		{"zelvaprant 250 MG / zulbactam 125 MG Oral Tablet", notFound, ""},
		{"zelvaprant 10mg/12.5mg", notFound, ""},
		{"zelvaprant Plus", notFound, ""},
		{"zelvaprant oral film", notFound, ""},
		{"veterinary zelvaprant", notFound, ""},
		{"zelvaprant/tolvexin", notFound, ""},
		{"zelvaprant gel", notFound, "of another kind"},
		{"zelvaprant from Birchwell", notFound, "Birchwell"},
		{"Dorvexa XR", notFound, "of another kind"},
		{"Dorvexa Forte", notFound, ""},
		{"Glunova Mix 50/50", notFound, "Glunova Mix75/25"},
		{"tavolimab-bwnd", notFound, "tavolimab-qxtr"},
		{"ado-tavolimab emtansine", notFound, ""},
		{"sulvaprant", notFound, "misspelling of 'zelvaprant'"},
		{"eszelvaprant", notFound, ""},
		{"Kytravo", ambiguous, "Do you mean Kytravo Sinus?"},
		{"pelzumab", ambiguous, "pelzumab vedotin"},
		{"vinqualine", ambiguous, "vinqualine liposomal"},
	} {
		for _, request := range []schemas.Request{
			{Question: "What are the contraindications of " + c.name + "?"},
			{Question: "What are the contraindications?", Drug: c.name},
		} {
			plan := planFor(t, catalog, request)
			if whole := fmt.Sprint(plan, plan.Refusal); searched(plan) != c.want || !strings.Contains(whole, c.says) {
				t.Errorf("%s %s: want %s and %q, got %s: %s", request.Question, request.Drug, c.want, c.says, searched(plan), whole)
			}
		}
	}
}

func TestTheTopicBesideANameIsNoPartOfIt(t *testing.T) {
	catalog := pharmacy()
	for _, question := range []string{
		"zelvaprant cough", "pediatric zelvaprant dose", "Can zelvaprant worsen gout?", "zelvaprant-induced angioedema",
		"Is expired zelvaprant harmful?", "Zelvaprant Renal Dosing", "When is zelvaprant 5-10 mg given?", "zelvaprant 2 mg/kg in children",
		"Does zelvaprant raise alanine aminotransferase?", "Can zelvaprant be taken with a statin?", "Does naloxone reverse an overdose of zelvaprant?",
		"How did zelvaprant do against Dorvexa in its trial?",
	} {
		if plan := ask(t, catalog, question); searched(plan) != "plain" || plan.Preface != "" {
			t.Errorf("%q searches %s: %s", question, searched(plan), plan.Preface)
		}
	}
}

func TestEachOfferedQuestionReachesALabel(t *testing.T) {
	catalog := pharmacy()
	for _, name := range []string{"pegylated zelvaprant", "tavolimab-bwnd", "Kytravo", "pelzumab", "vinqualine", "Glunova Mix 50/50", "Dorvexa (Forte)"} {
		offered := ask(t, catalog, "What is the dose of "+name+"?").FollowUps
		if len(offered) == 0 {
			t.Errorf("nothing is offered for %s", name)
		}
		for _, question := range offered {
			if plan := ask(t, catalog, question); plan.Refusal != nil {
				t.Errorf("%q, offered for %s, is refused: %s", question, name, plan.Refusal.Text)
			}
		}
	}
}

// realNames files the real labels, and returns the names that lead to one without a warning.
func realNames(t *testing.T) (*drug.Memory, []string) {
	files, _ := filepath.Glob(testenv.Shared(t, "spl/labels/*.xml"))
	catalog, names := drug.NewMemory(), map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		testenv.Must(t, err)
		if label, err := spl.Parse(data); err == nil {
			catalog.Add(label)
			names[label.DrugName], names[drug.NewEntry(label).Drug] = true, true
		}
	}
	return catalog, slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool {
		// A full stop ends a name, whatever follows.
		return strings.HasSuffix(name, ".") || !silentlyAnswered(ask(t, catalog, "What are the warnings of "+name+"?"))
	})
}

func silentlyAnswered(plan Plan) bool {
	corrected := slices.ContainsFunc(plan.Notes, func(note string) bool { return strings.Contains(note, "was read as") })
	return plan.Refusal == nil && plan.Preface == "" && !corrected
}

func TestAnAlteredNameIsNeverSilentlyAnsweredFromTheOriginal(t *testing.T) {
	catalog, names := realNames(t)
	if len(names) < 100 {
		t.Fatalf("only %d real names are answered as they stand", len(names))
	}
	random := rand.New(rand.NewPCG(1, 2))
	syllables := func(n int) (word string) {
		for range n {
			word += string("bdfgklmnprstvz"[random.IntN(14)]) + string("aeiou"[random.IntN(5)])
		}
		return word
	}
	frames := []string{"What is the dose of %s?", "%s side effects", "Can %s cause a rash?", "how should %s be stored", "Warnings for %s"}
	var asked, refused int
	for _, name := range names {
		word, lower := syllables(2+random.IntN(2))+"x", strings.ToLower(name)
		if drug.Speller.Knows(word) {
			continue
		}
		altered := []string{word + " " + name, name + " " + word, name + "-" + word, word + "-" + name, name + " " + strings.ToUpper(word[:1]) + word[1:]}
		// A store's name may be left off a store brand, so only a drug's own name has a prefix to change.
		if first, _, _ := strings.Cut(lower, " "); len(first) > 6 && !drug.IsOrdinary(first) {
			altered = append(altered, syllables(1)+lower, "xy"+syllables(1)+lower[3:])
		}
		for _, other := range altered {
			if testing.Short() && random.IntN(8) > 0 {
				continue
			}
			for _, request := range []schemas.Request{
				{Question: fmt.Sprintf(frames[random.IntN(len(frames))], other)}, {Question: "What is the dose?", Drug: other},
			} {
				plan := planFor(t, catalog, request)
				if asked++; plan.Refusal != nil {
					refused++
				} else if silentlyAnswered(plan) {
					t.Errorf("%q with the drug %q is answered from %s", request.Question, request.Drug, plan.Targets[0].Choice.DrugName)
				}
			}
		}
	}
	if t.Logf("%d of %d altered names are refused, and the rest answered with a warning", refused, asked); refused < asked*97/100 {
		t.Error("too many rest on a warning")
	}
}

func TestADrugCellDoesNotHideAnotherProductInTheQuestion(t *testing.T) {
	for name, want := range map[string]string{
		"pegylated zelvaprant": schemas.ReasonDrugNotFound, "zelvaprant succinate": schemas.ReasonDrugNotFound,
		"zelvaprant-clav 875-125": schemas.ReasonDrugNotFound, "zelvaprant/tolvexin": schemas.ReasonDrugNotFound, "zelvaprant": "plain",
	} {
		if got := searched(planFor(t, pharmacy(), schemas.Request{Question: "What are the contraindications of " + name + "?", Drug: "zelvaprant"})); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestALimitWithASecondDrugIsAskedOfTheFirst(t *testing.T) {
	plan := ask(t, pharmacy(), "What is the maximum dose of zelvaprant with clarithromycin?")
	if searched(plan) != "plain" || !strings.Contains(plan.Topic, "clarithromycin") || !strings.Contains(plan.Preface, "with clarithromycin") {
		t.Errorf("searches %s for %q: %s", searched(plan), plan.Topic, plan.Preface)
	}
	if plan = ask(t, pharmacy(), "What is the highest dose of simvastatin with zelvaprant?"); plan.Fallback == nil {
		t.Errorf("the second drug's label is not searched: %+v", plan.Refusal)
	}
}

func TestWhatANameTookInStaysInTheTopicOfALabelGivenByID(t *testing.T) {
	plan := planFor(t, shelf(), schemas.Request{Question: "Veltrazor + Nexium", SetID: "brand"})
	if !strings.Contains(plan.Topic, "Nexium") || plan.Sentence != "drug + Nexium" {
		t.Errorf("the topic is %q, and the sentence %q", plan.Topic, plan.Sentence)
	}
}
