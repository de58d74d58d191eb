package dailymedtest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// answer gives the reply of a DailyMed in good health, which has oddities enough.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, request Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	versions := s.sets[request.SetID]
	chosen := len(versions) - 1
	if request.Route == VersionZIP {
		chosen = slices.IndexFunc(versions, func(v Version) bool { return v.Version == request.Version })
	}
	switch {
	case request.Route == Listing:
		s.writePage(w, request.Query, s.listing(request.Query), func(rows []any) any { return rows })
	case request.Route == History:
		s.history(w, request.Query, versions)
	case request.Route == CurrentXML && r.Header.Get("Accept") == "application/xml":
		w.WriteHeader(http.StatusNotAcceptable)
	case request.Route == "" && strings.HasSuffix(r.URL.Path, ".json"):
		w.WriteHeader(http.StatusUnsupportedMediaType)
	case request.Route == "" && strings.HasSuffix(r.URL.Path, ".zip"):
		Redirect(w, r, nil)
	case request.Route == "":
		HomePage(w, r, nil)
	case chosen < 0:
		http.NotFound(w, r)
	case request.Route == CurrentXML:
		_, _ = w.Write(versions[chosen].xml())
	default:
		_, _ = w.Write(Zip(versions[chosen].xml()))
	}
}

func (s *Server) listing(query url.Values) []any {
	var current []Version
	for _, versions := range s.sets {
		if v := versions[len(versions)-1]; s.matches(v, query) {
			current = append(current, v)
		}
	}
	slices.SortFunc(current, func(a, b Version) int {
		return cmp.Or(cmp.Compare(b.Published, a.Published), cmp.Compare(a.SetID, b.SetID))
	})
	rows := []any{}
	for _, v := range current {
		rows = append(rows, map[string]any{"setid": v.SetID, "spl_version": v.Version, "published_date": v.day(), "title": v.title()})
	}
	return rows
}

var (
	printedNDC = regexp.MustCompile(`"\d{4,5}-\d{3,4}(?:-\d{1,2})?"`)
	dosageForm = regexp.MustCompile(`\b(?:TABLET|CAPSULE|INJECTION|SOLUTION|CREAM)\b.*|\[.*`)
)

// names returns the brand and the generic name, which are all that DailyMed searches: not the form or the labeler.
func (v Version) names() []string {
	return strings.FieldsFunc(dosageForm.ReplaceAllString(v.title(), ""), func(r rune) bool { return r == '(' || r == ')' })
}

func (s *Server) matches(v Version, query url.Values) bool {
	for name := range query {
		value, ok := query.Get(name), true
		switch name {
		case "setid":
			ok = strings.EqualFold(v.SetID, value)
		case "drug_name":
			ok = slices.ContainsFunc(v.names(), func(name string) bool { return strings.Contains(name, strings.ToUpper(value)) })
		case "labeler":
			_, labeler, _ := strings.Cut(v.title(), "[")
			ok = strings.Contains(labeler, strings.ToUpper(value))
		case "ndc":
			ok = slices.ContainsFunc(printedNDC.FindAll(v.xml(), -1), func(code []byte) bool { return bytes.HasPrefix(code[1:], []byte(value)) })
		case "published_date":
			accepted := map[string][]int{"lt": {-1}, "lte": {-1, 0}, "eq": {0}, "gte": {0, 1}, "gt": {1}}
			ok = slices.Contains(accepted[query.Get("published_date_comparison")], cmp.Compare(v.Published, value))
		}
		if !ok && !slices.Contains(s.ignored, name) {
			return false
		}
	}
	return true
}

func (s *Server) history(w http.ResponseWriter, query url.Values, versions []Version) {
	set, rows := map[string]string{"setid": "", "title": ""}, []any{}
	for _, v := range slices.Backward(versions) {
		set["setid"], set["title"] = v.SetID, v.title()
		if !v.NotInHistory {
			rows = append(rows, map[string]any{"spl_version": v.Version, "published_date": v.day()})
		}
	}
	s.writePage(w, query, rows, func(rows []any) any { return map[string]any{"spl": set, "history": rows} })
}

func (s *Server) writePage(w http.ResponseWriter, query url.Values, rows []any, data func([]any) any) {
	page, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("pagesize"))
	page, size = max(page, 1), min(cmp.Or(size, s.pageSize), s.pageSize)
	pages := (len(rows) + size - 1) / size
	loaded := time.Date(2026, 1, 1, 20, 0, 0, 0, time.UTC).AddDate(0, 0, s.loads)
	metadata := map[string]any{
		"db_published_date": loaded.Format("Jan 02, 2006 03:04:05PM") + " EST",
		"elements_per_page": size, "total_elements": len(rows), "total_pages": pages, "current_page": page,
	}
	for name, n := range map[string]int{"previous_page": page - 1, "next_page": page + 1} {
		metadata[name], metadata[name+"_url"] = "null", "null"
		if n >= 1 && n <= pages {
			// The real links name the public host. These lead to the home page, so that following one fails a test.
			metadata[name], metadata[name+"_url"] = n, s.URL+"/elsewhere?page="+strconv.Itoa(n)
		}
	}
	rows = rows[min((page-1)*size, len(rows)):min(page*size, len(rows))]
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data(rows), "metadata": metadata})
}

func (v Version) title() string {
	return strings.ToUpper(cmp.Or(v.Title, "Examplol tablet [Invented Labs]"))
}

func (v Version) day() string {
	day, err := time.Parse(time.DateOnly, v.Published)
	if err != nil {
		return ""
	}
	return day.Format("Jan 02, 2006")
}

func (v Version) xml() []byte {
	if v.XML != nil {
		return v.XML
	}
	return Label(v.SetID, v.Version)
}

// Zip packs a label as DailyMed does: beside an image, under a name that is not its set id.
func Zip(xml []byte) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	// Writes to a buffer cannot fail.
	image, _ := archive.Create("carton.jpg")
	_, _ = image.Write([]byte("\xff\xd8\xff\xd9"))
	label, _ := archive.Create("document.xml")
	_, _ = label.Write(xml)
	_ = archive.Close()
	return packed.Bytes()
}
