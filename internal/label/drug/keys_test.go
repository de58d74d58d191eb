package drug

import (
	"strings"
	"testing"
)

// These keys are stored, so a change to one needs a rise in Rules.
func TestKeys(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{NameKey("Zélvaprant® HCl / Quenadrine"), "name:zelvaprant hydrochloride quenadrine"},
		{NameKey("Children's Veltrazor"), "name:children veltrazor"},
		{NameKey(ReadName("Veltrazor ER 10 mg film coated tablets").Bare()), "name:veltrazor"},
		{IngredientKey("zelvaprant sodium monohydrate"), "ingredient:zelvaprant"},
		{IngredientKey("Ferrous Sulfate"), "ingredient:ferrous sulfate"},
		{LabelerKey("Example Pharmaceuticals, Inc."), "labeler:example"},
		{ClassKey("Beta-blocking drugs"), "class:betablocking"},
		{SetKey(" ABC "), "set:abc"},
		{strings.Join(NDCKeys("1234-567-8"), " "), "ndc:01234056708"},
		{strings.Join(NDCKeys("1234567890"), " "), "ndc:01234567890 ndc:12345067890 ndc:12345678900"},
		{strings.Join(NDCKeys("10-20"), " "), ""},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
