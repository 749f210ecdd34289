package amend

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var errUnusual = errors.New("it is written in a way that cannot be changed safely: edit it by hand, and publish")

// document is a manifest's text as plain UTF-8, and how to save it as it came.
type document struct {
	text    string
	newline string
	// oldMac says that its lines ended in a bare CR, which TOML does not know.
	oldMac   bool
	encoding encoding.Encoding
}

func decode(data []byte) (*document, error) {
	d := &document{newline: "\n", encoding: encoding.Nop}
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		d.encoding = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		d.encoding = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		d.encoding = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	text, err := d.encoding.NewDecoder().String(string(data))
	if d.oldMac = strings.Contains(text, "\r") && !strings.Contains(text, "\n"); d.oldMac {
		text = strings.ReplaceAll(text, "\r", "\n")
	} else if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		d.newline = "\r\n"
	}
	d.text = text
	return d, err
}

func (d *document) encode() ([]byte, error) {
	text := d.text
	if d.oldMac {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return d.encoding.NewEncoder().Bytes([]byte(text))
}

// span is a range of the text.
type span struct{ from, to int }

func spanOf(n *unstable.Node) span { return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

func (d *document) replace(at span, with string) { d.text = d.text[:at.from] + with + d.text[at.to:] }

func (d *document) insert(at int, text string) { d.replace(span{at, at}, text) }

// pair is a key and its value.
type pair struct {
	path []string
	// key is the key as it is written, dots and all, and last its last part.
	key, last span
	// value ends after the closing bracket of a list. That of a table is only its start.
	value span
	// inline says that it is within braces, and top that it comes before any header.
	inline, top bool
	items       []item
}

// item is a string in a list.
type item struct {
	span
	text string
}

// pairs lists them in the order of the text.
func (d *document) pairs() (all []pair) {
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	var table []string
	for parser.NextExpression() {
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			all = d.appendPair(all, e, pair{path: table, top: table == nil})
		} else {
			table = nil
			for parts := e.Key(); parts.Next(); {
				table = append(table, string(parts.Node().Data))
			}
		}
	}
	return all
}

func (d *document) appendPair(all []pair, e *unstable.Node, p pair) []pair {
	p.path, p.key.from = slices.Clone(p.path), -1
	for parts := e.Key(); parts.Next(); {
		p.path, p.last = append(p.path, string(parts.Node().Data)), spanOf(parts.Node())
		if p.key.to = p.last.to; p.key.from < 0 {
			p.key.from = p.last.from
		}
	}
	p.value.from = d.skip(p.key.to, " \t=")
	p.value.to = p.value.from + 1
	switch value := e.Value(); value.Kind {
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			p.items = append(p.items, item{spanOf(items.Node()), string(items.Node().Data)})
			p.value.to = max(p.value.to, spanOf(items.Node()).to)
		}
		p.value.to = min(d.skipGap(p.value.to, ",")+1, len(d.text))
	case unstable.InlineTable:
		all = append(all, p)
		for inner := value.Children(); inner.Next(); {
			all = d.appendPair(all, inner.Node(), pair{path: p.path, inline: true})
		}
		return all
	default:
		p.value = spanOf(value)
	}
	return append(all, p)
}

// find gives the pair of a key. As for the manifest's reader, case counts only in a group's name.
func (d *document) find(path ...string) (pair, bool) {
	for _, p := range d.pairs() {
		if slices.EqualFunc(p.path, path, strings.EqualFold) && (len(path) < 2 || p.path[1] == path[1]) {
			return p, true
		}
	}
	return pair{}, false
}

const blanks = " \t"

// skip passes over some characters.
func (d *document) skip(at int, characters string) int {
	return len(d.text) - len(strings.TrimLeft(d.text[at:], characters))
}

// skipGap passes over white space, comments and some other characters.
func (d *document) skipGap(at int, characters string) int {
	for at = d.skip(at, " \t\r\n"+characters); d.has(at, "#"); {
		at = d.skip(d.lineEnd(at), " \t\r\n"+characters)
	}
	return at
}

func (d *document) has(at int, text string) bool { return strings.HasPrefix(d.text[at:], text) }

func (d *document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd is before the line's CR or LF.
func (d *document) lineEnd(at int) int {
	if i := strings.IndexAny(d.text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(d.text)
}

func (d *document) indent(at int) string {
	start := d.lineStart(at)
	return d.text[start:d.skip(start, blanks)]
}

func (d *document) startsLine(at int) bool { return d.skip(d.lineStart(at), blanks) == at }

// addLine adds one after the line that has at.
func (d *document) addLine(at int, line string) { d.insert(d.lineEnd(at), d.newline+line) }

// removeLines is the reverse of addLine.
func (d *document) removeLines(at span) {
	before := strings.TrimSuffix(strings.TrimSuffix(d.text[:d.lineStart(at.from)], "\n"), "\r")
	d.replace(span{len(before), d.lineEnd(at.to)}, "")
}
