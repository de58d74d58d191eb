package sheet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

var (
	timeOfDay  = regexp.MustCompile(`(?i)(?:T|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d)?$`)
	serialDate = regexp.MustCompile(`^([2-7]\d{4})(?:[.,]\d+)?$`)
	yearLast   = regexp.MustCompile(`^(\d{1,2}) (\d{1,2}) (\d\d|\d{4})$`)
	ordinal    = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
	dateMarks  = strings.NewReplacer("/", " ", "-", " ", "–", " ", ".", " ", ",", " ", "'", " ", "sept ", "sep ")
	// plainDates can be read in only one way.
	plainDates = []string{
		"2006 1 2", "20060102", "2006 Jan 2", "2 Jan 2006", "2 January 2006", "2 Jan 06", "2Jan2006",
		"Jan 2 2006", "January 2 2006", "Monday January 2 2006", "Monday 2 January 2006", "Mon Jan 2 2006", "Mon 2 Jan 2006",
	}
)

func readDate(text, order string, date1904 bool) (string, error) {
	if m := serialDate.FindStringSubmatch(text); m != nil {
		serial, _ := strconv.ParseFloat(m[1], 64)
		day, err := excelize.ExcelDateToTime(serial, date1904)
		return day.Format(time.DateOnly), err
	}
	words := ordinal.ReplaceAllString(strings.ToLower(timeOfDay.ReplaceAllString(text, "")), "$1")
	words = strings.Join(strings.Fields(dateMarks.Replace(words)), " ")
	if m := yearLast.FindStringSubmatch(words); m != nil {
		return readYearLast(text, words, len(m[3]), order)
	}
	for _, layout := range plainDates {
		if day, err := time.Parse(layout, words); err == nil && day.Year() >= 1900 {
			return day.Format(time.DateOnly), nil
		}
	}
	return "", notADate(text)
}

// readYearLast reads a date such as 03/04/2025. Other rows are no guide to its order: sheets get pasted together.
func readYearLast(text, words string, yearDigits int, order string) (string, error) {
	year := "2006"[4-yearDigits:]
	layouts := []string{"1 2 " + year, "2 1 " + year}
	switch {
	case order == "mdy":
		layouts = layouts[:1]
	case order == "dmy":
		layouts = layouts[1:]
	case yearDigits == 2:
		layouts = append(layouts, "06 1 2")
	}
	var found time.Time
	for _, layout := range layouts {
		day, err := time.Parse(layout, words)
		if err != nil || day.Year() < 1900 {
			continue
		}
		if !found.IsZero() && !day.Equal(found) {
			return "", fmt.Errorf("%s could be %s or %s: write it as YYYY-MM-DD, or give the date order (mdy or dmy)",
				text, found.Format("January 2, 2006"), day.Format("January 2, 2006"))
		}
		found = day
	}
	if found.IsZero() {
		return "", notADate(text)
	}
	return found.Format(time.DateOnly), nil
}

func notADate(text string) error {
	return fmt.Errorf("%q is not a date: write it as YYYY-MM-DD", excerpt(text))
}
