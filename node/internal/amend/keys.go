package amend

import (
	"regexp"
	"slices"
	"strings"
)

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func (d *document) key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return d.quote(name, pair{})
}

// addBeside adds an empty list after another key of the same table, written the same way.
func (d *document) addBeside(p pair, key string) {
	line := d.text[p.key.from:p.last.from] + key + " = []"
	if p.inline {
		d.insert(p.value.to, ", "+line)
	} else {
		d.addLine(p.value.to, d.indent(p.key.from)+line)
	}
}

// removeKey is the reverse of addBeside. It reports false for a key that has a comment,
// or that comes first within braces.
func (d *document) removeKey(p pair) bool {
	before := strings.TrimRight(d.text[:p.key.from], blanks)
	switch {
	case strings.Contains(d.text[p.value.from:d.lineEnd(p.value.to)], "#"):
		return false
	case !p.inline:
		d.removeLines(span{p.key.from, p.value.to})
	case strings.HasSuffix(before, ","):
		d.replace(span{len(before) - 1, p.value.to}, "")
	default:
		return false
	}
	return true
}

// addTop adds an empty list that is in no table.
func (d *document) addTop(key string) {
	for _, p := range slices.Backward(d.pairs()) {
		if p.top && len(p.path) == 1 && !d.has(p.value.from, "{") {
			d.addBeside(p, key)
			return
		}
	}
	d.insert(0, key+" = []"+d.newline)
}

// addGroup adds one with no files.
func (d *document) addGroup(name string) {
	if p, inline := d.find("groups"); inline {
		entry := d.key(name) + " = {files = []}"
		if !d.has(d.skipGap(p.value.to, ""), "}") {
			entry += ", "
		}
		d.insert(d.skip(p.value.to, blanks), entry)
		return
	}
	d.text += d.groupTable(name, d.text)
}

// groupTable is an empty group, as it is added after some text.
func (d *document) groupTable(name, after string) string {
	table := "[groups." + d.key(name) + "]" + d.newline + "files = []"
	switch {
	case after == "":
		return table + d.newline
	case strings.HasSuffix(after, "\n"):
		return d.newline + table + d.newline
	}
	return d.newline + d.newline + table
}

// removeGroup removes an empty group, if that is just as addGroup wrote it.
func (d *document) removeGroup(name string) {
	for _, after := range []string{"", "\n", "."} {
		if rest, ok := strings.CutSuffix(d.text, d.groupTable(name, after)); ok && rest+d.groupTable(name, rest) == d.text {
			d.text = rest
			return
		}
	}
}
