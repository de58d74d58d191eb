package spl

import (
	"iter"
	"strings"

	"github.com/antchfx/xmlquery"
	"golang.org/x/text/unicode/norm"
)

// The tree is walked by hand: an XPath query for each field would cost more than the parse itself.
// Every function here takes a nil node as an empty one.
type node = xmlquery.Node

func isText(n *node) bool { return n.Type == xmlquery.TextNode || n.Type == xmlquery.CharDataNode }

func isElement(n *node) bool { return n.Type == xmlquery.ElementNode }

// elements yields the child elements of n.
func elements(n *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n == nil {
			return
		}
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			if isElement(c) && !yield(c) {
				return
			}
		}
	}
}

// child follows a path of element names, taking the first match at each step.
func child(n *node, path ...string) *node {
	for _, name := range path {
		if n == nil {
			return nil
		}
		n = n.FirstChild
		for n != nil && (n.Data != name || !isElement(n)) {
			n = n.NextSibling
		}
	}
	return n
}

// walk visits the elements under n in document order, and enters those for which visit returns true.
func walk(n *node, visit func(*node) bool) {
	for c := range elements(n) {
		if visit(c) {
			walk(c, visit)
		}
	}
}

// unnest strips the meaning from each element that has too many below it whose text is copied at every level, since
// that costs their depth times their size. Such an element is only a frame, and is then read as an unknown one: it
// keeps its words, and the innermost keep their form. unnest returns the greatest count of them on a way down from n.
func unnest(n *node, limit int) (height int) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if isElement(c) {
			height = max(height, unnest(c, limit))
		}
	}
	switch n.Data {
	case "table", "caption", "sup", "sub", "name", "value":
		if height++; height > limit {
			n.Data = "frame"
		}
	}
	return height
}

func attr(n *node, name string) string {
	if n != nil {
		for i := range n.Attr {
			if n.Attr[i].Name.Local == name {
				return strings.TrimSpace(n.Attr[i].Value)
			}
		}
	}
	return ""
}

// plain returns the text under n with its spaces tidied. It is for names, which have no markup that matters.
func plain(n *node) string {
	var b strings.Builder
	var add func(*node)
	add = func(n *node) {
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			if isText(c) {
				b.WriteString(c.Data)
				continue
			}
			b.WriteByte(' ')
			add(c)
			b.WriteByte(' ')
		}
	}
	if n != nil {
		add(n)
	}
	return norm.NFC.String(strings.Join(strings.Fields(b.String()), " "))
}

// textAfter returns the start of the text that follows n in its line, spaces included.
func textAfter(n *node) string {
	for range 8 {
		for n.NextSibling == nil {
			if n = n.Parent; n == nil || n.Data != "content" && n.Data != "linkHtml" {
				return ""
			}
		}
		n = n.NextSibling
		for isElement(n) && (n.Data == "content" || n.Data == "linkHtml") && n.FirstChild != nil {
			n = n.FirstChild
		}
		if isText(n) {
			return n.Data[:min(len(n.Data), 200)]
		}
		if isElement(n) && n.Data != "content" && n.Data != "linkHtml" {
			return ""
		}
	}
	return ""
}
