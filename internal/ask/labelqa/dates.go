package labelqa

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// noteDates warns where a date that a label lacks may have decided which version was read.
func (c *Corpus) noteDates(ctx context.Context, v *verdict) error {
	label := v.doc.Label
	if spl.FirstDay(label.EffectiveDate) != label.EffectiveDate {
		v.note("Version %d gives its effective date only as %s. When a version is chosen by date, it counts from the start of that time.",
			label.Version, spl.DateInWords(label.EffectiveDate))
	}
	if c.config.Undated == nil {
		return nil
	}
	later, err := c.config.Undated(ctx, label.SetID, label.Version)
	if err != nil {
		return fmt.Errorf("read the dates of label %s: %w", label.SetID, err)
	}
	if later != 0 {
		v.note("The later version %d gives no effective date, so it is never chosen by date, and may have been in effect at the same time.", later)
	}
	return nil
}
