package amend

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// list is a key whose value is a list of strings. It is found afresh for each edit.
type list struct {
	*document
	path []string
}

func (d *document) list(path ...string) list { return list{d, path} }

func (l list) pair() pair {
	p, _ := l.find(l.path...)
	return p
}

func (l list) texts() (texts []string) {
	for _, it := range l.pair().items {
		texts = append(texts, it.text)
	}
	return texts
}

// quote writes a string with the kind of quotes that a list has, or else the first list.
func (d *document) quote(text string, like pair) string {
	single := false
	for _, p := range append([]pair{like}, d.pairs()...) {
		if len(p.items) > 0 {
			single = d.has(p.items[0].from, "'")
			break
		}
	}
	if single && !strings.Contains(text, "'") && !strings.ContainsFunc(text, unicode.IsControl) {
		return "'" + text + "'"
	}
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// comma gives the place of the comma that follows an item, if one does.
func (l list) comma(it item) (at int, found bool) {
	at = l.skipGap(it.to, "")
	return at, l.has(at, ",")
}

// ownsLine says that an item shares its line with at most its comma and a comment.
func (l list) ownsLine(it item) bool {
	if at, found := l.comma(it); found && at > l.lineEnd(it.to) {
		return false
	}
	rest := l.skip(it.to, blanks+",")
	return l.startsLine(it.from) && (rest == l.lineEnd(rest) || l.has(rest, "#"))
}

// remarked says that an item has a line and a comment of its own.
func (l list) remarked(index int) bool {
	it := l.pair().items[index]
	return l.ownsLine(it) && l.has(l.skip(it.to, blanks+","), "#")
}

// add puts a string at an index, laid out as its neighbours are.
func (l list) add(index int, text string) {
	p := l.pair()
	quoted := l.quote(text, p)
	if len(p.items) == 0 {
		if l.lineEnd(p.value.from) < p.value.to {
			l.addLine(p.value.from, l.indent(p.key.from)+"  "+quoted+",")
		} else {
			l.insert((p.value.from+p.value.to+1)/2, quoted)
		}
		return
	}
	beside, separator := p.items[max(index-1, 0)], ", "
	if len(p.items) > 1 && l.text[p.items[0].to:p.items[1].from] == "," {
		separator = ","
	} else if l.startsLine(beside.from) && beside.from > l.lineEnd(p.value.from) {
		separator = "," + l.newline + l.indent(beside.from)
	}
	_, hasComma := l.comma(beside)
	switch {
	case index == 0:
		l.insert(beside.from, quoted+separator)
	case !l.ownsLine(beside):
		l.insert(beside.to, separator+quoted)
	case hasComma:
		l.addLine(beside.to, l.indent(beside.from)+quoted+",")
	default:
		l.addLine(beside.to, l.indent(beside.from)+quoted)
		l.insert(beside.to, ",")
	}
}

func (l list) set(index int, text string) {
	p := l.pair()
	l.replace(p.items[index].span, l.quote(text, pair{items: p.items[index:]}))
}

// remove is the reverse of add. It removes no comment.
func (l list) remove(index int) {
	items := l.pair().items
	it := items[index]
	comma, hasComma := l.comma(it)
	switch {
	case l.ownsLine(it) && !l.remarked(index):
		if l.removeLines(it.span); !hasComma && index > 0 {
			comma, _ = l.comma(items[index-1])
			l.replace(span{comma, comma + 1}, "")
		}
	case index > 0 && !l.ownsLine(it) && !strings.Contains(l.text[items[index-1].to:it.from], "#"):
		l.replace(span{items[index-1].to, it.to}, "")
	case hasComma:
		l.replace(span{comma, l.skip(comma+1, blanks)}, "")
		l.replace(it.span, "")
	default:
		l.replace(it.span, "")
	}
}

// promote moves an item to the front, with its comment if both have lines of their own.
func (l list) promote(index int) {
	items := l.pair().items
	it, first := items[index], items[0]
	if index == 0 {
		return
	}
	remark := ""
	if l.remarked(index) && l.ownsLine(first) {
		at := span{it.to, l.lineEnd(it.to)}
		if comma, found := l.comma(it); found {
			at.from = comma + 1
		}
		remark = l.text[at.from:at.to]
		l.replace(at, "")
	}
	l.remove(index)
	if l.add(0, it.text); remark != "" {
		l.insert(l.lineEnd(l.pair().items[0].to), remark)
	}
}

// place gives the index that keeps a sorted list so, or else its end.
func place(texts []string, text string) int {
	if len(texts) < 2 || !slices.IsSorted(texts) || slices.ContainsFunc(texts, func(t string) bool { return strings.Contains(t, "*") || isExclusion(t) }) {
		return len(texts)
	}
	index, _ := slices.BinarySearch(texts, text)
	return index
}
