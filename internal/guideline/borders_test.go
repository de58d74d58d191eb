package guideline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/criteria"
)

// borders gives, for each age limit of NG12 (2025), a case that meets the recommendation at one age and not at the next.
var borders = []struct {
	in, out   int
	ids, text string
}{
	{40, 39, "1.1.1", "M haemoptysis"},
	{40, 39, "1.1.2 1.1.5", "M cough and fatigue"},
	{40, 39, "1.1.3 1.1.6", "M clubbing"},
	{55, 54, "1.2.1 1.2.7", "M reflux, wt loss"},
	{55, 54, "1.2.3 1.2.9", "M reflux, nausea"},
	{40, 39, "1.2.4", "M jaundice"},
	{60, 59, "1.2.5", "M wt loss, constipated"},
	{16, 15, "1.3.1", "M CIBH"},
	{40, 39, "1.3.1", "M wt loss, abdo pain"},
	{50, 49, "1.3.1", "M PR bleeding"},
	{60, 59, "1.3.1", "M anaemia"},
	{16, 15, "1.3.2", "M FIT 50"},
	{16, 15, "1.3.5", "M rectal mass"},
	{30, 29, "1.4.1", "F breast lump"},
	{50, 49, "1.4.1", "F left nipple discharge"},
	{30, 29, "1.4.2", "F axillary lump"},
	{29, 30, "1.4.3", "F breast lump"},
	{18, 17, "1.5.1 1.5.6", "F ascites"},
	{18, 17, "1.5.2", "F persistent bloating"},
	{18, 17, "1.5.3", "F fatigue"},
	{50, 49, "1.5.5", "F new IBS symptoms"},
	{18, 17, "1.5.7", "F CA125 50"},
	{18, 17, "1.5.8", "F USS suggests ovarian cancer"},
	{18, 17, "1.5.9", "F CA125 5"},
	{55, 54, "1.5.10", "F PMB"},
	{54, 55, "1.5.11", "F PMB"},
	{55, 54, "1.5.12", "F frank haematuria, anaemia"},
	{40, 39, "1.6.3", "M LUTS, PSA 3"},
	{49, 50, "1.6.3", "M LUTS, PSA 3"},
	{59, 60, "1.6.3", "M LUTS, PSA 4"},
	{69, 70, "1.6.3", "M LUTS, PSA 5"},
	{79, 80, "1.6.3", "M LUTS, PSA 7"},
	{45, 44, "1.6.4 1.6.6", "M frank haematuria"},
	{60, 59, "1.6.4", "M NVH, dysuria"},
	{60, 59, "1.6.5", "F recurrent UTI"},
	{45, 44, "1.8.1", "M neck lump"},
	{16, 15, "1.9.1", "M progressive hemiparesis"},
	{24, 25, "1.9.2", "M new ataxia"},
	{16, 15, "1.10.1", "M pallor"},
	{24, 25, "1.10.2", "M petechiae"},
	{24, 25, "1.10.3", "M pallor"},
	{60, 59, "1.10.4", "M persistent bone pain"},
	{59, 60, "1.10.5", "M persistent bone pain"},
	{16, 15, "1.10.7 1.10.9", "M lymphadenopathy"},
	{24, 25, "1.10.8 1.10.10", "M lymphadenopathy"},
	{16, 15, "1.11.1", "M X-ray suggests bone sarcoma"},
	{24, 25, "1.11.2", "M X-ray suggests bone sarcoma"},
	{24, 25, "1.11.3", "M bone swelling"},
	{16, 15, "1.11.4", "M growing thigh lump"},
	{16, 15, "1.11.5", "M USS suggests soft tissue sarcoma"},
	{24, 25, "1.11.6", "M growing thigh lump"},
	{24, 25, "1.11.7", "M USS suggests soft tissue sarcoma"},
	{15, 16, "1.12.1 1.12.3", "M abdominal mass"},
	{15, 16, "1.12.2", "M absent red reflex"},
	{15, 16, "1.13.1", "M cough, mum is still worried"},
	{16, 15, "1.13.2", "M wt loss"},
	{16, 15, "1.13.3", "M anorexia"},
	{16, 15, "1.13.4", "M DVT"},
}

// in2026 follows the removal of 1.10.5.
var in2026 = map[string]string{"1.10.5": "", "1.10.7": "1.10.6", "1.10.8": "1.10.7", "1.10.9": "1.10.8", "1.10.10": "1.10.9"}

func TestEachAgeLimitOnBothSides(t *testing.T) {
	for name, renumbered := range map[string]map[string]string{"ng12-2025-05-01.md": nil, "ng12-2026-01-12.txt": in2026} {
		d := newDesk(t, readShared(t, name))
		var tested []string
		for _, b := range borders {
			in, out := cited(d.converse(fmt.Sprint(b.in, b.text))), cited(d.converse(fmt.Sprint(b.out, b.text)))
			for id := range strings.FieldsSeq(b.ids) {
				if now, moved := renumbered[id]; moved {
					id = now
				}
				if tested = append(tested, id); id != "" && (!slices.Contains(in, id) || slices.Contains(out, id)) {
					t.Errorf("%s, %s, %s: at %d %v, at %d %v", name, id, b.text, b.in, in, b.out, out)
				}
			}
		}
		for _, r := range criteria.Derive(d.stored.Edition) {
			for _, leaf := range criteria.Leaves(r.Criteria) {
				if _, isAge := leaf.(criteria.Age); isAge && !slices.Contains(tested, r.ID) {
					t.Errorf("%s: the age limit of %s is not tested", name, r.ID)
				}
				if _, unchecked := leaf.(criteria.Unchecked); unchecked && r.ID != "1.6.3" {
					t.Errorf("%s: %s has %s", name, r.ID, leaf)
				}
			}
		}
	}
}
