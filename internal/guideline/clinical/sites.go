package clinical

import "slices"

// linkSites gives each sign that needs a place the sites that the wording ties to it.
func (t *Text) linkSites() {
	previous := -1
	for i, m := range t.Mentions {
		if !needsSite(m) {
			continue
		}
		sites := t.sitesBefore(i)
		if sites == nil {
			sites = t.sitesAfter(i)
		}
		if sites == nil && previous >= 0 && t.onlyJoins(t.Mentions[previous].End, m.Start) {
			// In "vulval lump, ulcer or bleeding" the site carries on.
			t.Mentions[i].Sites = t.Mentions[previous].Sites
		} else if sites == nil {
			sites = t.looseSite(i)
		}
		for _, site := range sites {
			t.Mentions[site].Linked = true
			t.Mentions[i].Sites = append(t.Mentions[i].Sites, t.Mentions[site])
		}
		previous = i
	}
}

func needsSite(m Mention) bool {
	return m.Kind == Sign && m.Where == "" && Trait(m.Name, "local") != nil
}

func isJoin(t Token) bool { return t.Word == "or" || t.Word == "and" || t.Word == "/" }

func (t *Text) onlyJoins(start, end int) bool {
	return start < end && end-start <= 2 && !slices.ContainsFunc(t.Tokens[start:end], func(k Token) bool {
		return !isJoin(k) && k.Word != "," && k.Word != "no"
	})
}

// plain reports whether tokens start to end are at most limit words within one phrase.
func (t *Text) plain(start, end, limit int) bool {
	return start <= end && end-start <= limit && !slices.ContainsFunc(t.Tokens[start:end], func(k Token) bool {
		return k.EndsClause() || isJoin(k) || k.Word == "with" || k.Word == "but"
	})
}

// sitesBefore reads "breast lump" and "pelvic or abdominal pain".
func (t *Text) sitesBefore(sign int) []int {
	var sites []int
	edge := t.Mentions[sign].Start
	for i := sign - 1; i >= 0; i-- {
		m := t.Mentions[i]
		if m.Kind != Site || m.End > edge {
			continue
		}
		adjacent := sites == nil && m.End == edge
		joined := sites != nil && m.End+1 == edge && isJoin(t.Tokens[m.End]) && !m.Linked
		if !adjacent && !joined {
			break
		}
		sites, edge = append([]int{i}, sites...), m.Start
	}
	return sites
}

// sitesAfter reads "lump in the left breast", "lumps in neck and groin" and "swelling or pain of the testis".
func (t *Text) sitesAfter(sign int) []int {
	const reach = 8
	var sites []int
	edge := t.Mentions[sign].End
	for i := sign + 1; i < len(t.Mentions); i++ {
		m := t.Mentions[i]
		if m.Start < edge || m.Kind != Site && m.Kind != Sign {
			continue
		}
		if m.Kind == Sign {
			if sites != nil || !needsSite(m) || m.Start > edge+1 || m.Start > edge && !isJoin(t.Tokens[edge]) {
				break
			}
			edge = m.End
			continue
		}
		joined := sites != nil && edge < m.Start && isJoin(t.Tokens[edge]) && t.plain(edge+1, m.Start, 3)
		if t.opensSign(i) || !joined && !t.plain(edge, m.Start, reach) {
			break
		}
		// Of "the skin of the breast" or "the breast near the nipple", both are kept only if they are joined.
		if joined || sites == nil {
			sites = append(sites, i)
		} else if first := t.Mentions[sites[0]].Name; IsA(m.Name, first) || Trait(first, "tissue") != nil && first != "bone" {
			sites = []int{i}
		}
		edge = m.End
	}
	return sites
}

func (t *Text) opensSign(site int) bool {
	return slices.ContainsFunc(t.Mentions[site:], func(m Mention) bool { return needsSite(m) && m.Start == t.Mentions[site].End })
}

// looseSite reads "the left nipple has become inverted" and "lump, right breast".
func (t *Text) looseSite(sign int) []int {
	own := t.Mentions[sign]
	for i := sign - 1; i >= 0; i-- {
		if m := t.Mentions[i]; m.Kind == Site && m.End <= own.Start {
			between := t.Tokens[m.End:own.Start]
			stops := func(k Token) bool {
				return k.EndsSentence() || k.Word == "normal" || k.Word == "clear" || m.Linked && (k.EndsClause() || isJoin(k))
			}
			if len(between) <= 7 && !slices.ContainsFunc(between, stops) {
				return []int{i}
			}
			break
		}
	}
	for i := sign + 1; i < len(t.Mentions); i++ {
		m := t.Mentions[i]
		if m.Kind == Site && m.Start > own.End && (t.Tokens[own.End].Word == "," || t.Tokens[own.End].Word == "(") && t.plain(own.End+1, m.Start, 3) &&
			(m.End == len(t.Tokens) || t.Tokens[m.End].EndsClause()) {
			return []int{i}
		}
	}
	return nil
}

// Places returns the sites of a sign, or one empty name if it has none.
func (m Mention) Places() []string {
	places := []string{m.Where}
	if len(m.Sites) > 0 {
		places = nil
	}
	for _, site := range m.Sites {
		places = append(places, site.Name)
	}
	return places
}

// Extent returns the tokens that a sign covers together with its sites.
func (m Mention) Extent() (start, end int) {
	start, end = m.Start, m.End
	for _, site := range m.Sites {
		start, end = min(start, site.Start), max(end, site.End)
	}
	return start, end
}
