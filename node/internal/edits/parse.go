package edits

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	format = "1"
	header = "-- Paranode edits, format " + format + ". The editor of `paranode dev` (F4) writes this file, and every group runs it first.\n" +
		"-- You can change it too: the editor keeps your comments, and whatever it cannot read.\n"
	byteOrderMark = "\ufeff"
)

var formatLine = regexp.MustCompile(`(?m)^[ \t]*--[\t\pZ]*Paranode\pZedits,\pZformat\pZ(\d+)`)

// Parse reads a file. Its errors, which start with a line's number, are for one that
// could not be added to safely.
func Parse(file []byte) (Document, error) {
	if len(file) > MaxFile {
		return Document{}, errors.New("1: the file is larger than a script can be")
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return Document{}, errors.New("1: the file is not text: save it as UTF-8")
	}
	d, source := Document{marked: bytes.HasPrefix(file, []byte(byteOrderMark))}, string(decoded)
	first, _, ended := strings.Cut(source, "\n")
	d.crlf = ended && strings.HasSuffix(first, "\r")
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	switch found := formatLine.FindStringSubmatchIndex(source); {
	case strings.TrimSpace(source) == "":
		return Document{}, nil
	case found == nil:
		return d, errors.New(`1: the editor did not make this file, and will not write to it: rename it, or start it with the line "-- Paranode edits, format ` + format + `"`)
	case source[found[2]:found[3]] != format:
		return d, faultAt(source, found[2], "this format is newer than the editor's: upgrade paranode")
	case !strings.HasSuffix(source, "\n"):
		source += "\n"
	}
	d.pieces, err = split(source)
	return d, err
}

// split finds the calls that are statements of the top level, on lines of their own.
func split(source string) (pieces []*piece, err error) {
	all, err := scan(source)
	if err != nil {
		return nil, err
	}
	code := slices.DeleteFunc(slices.Clone(all), func(t token) bool { return t.kind == comment })
	var open []int
	done, seen := 0, map[Key]bool{}
	for i := 0; i < len(code); i++ {
		t := code[i]
		if len(open) == 0 && t.is("ParaEdit") && (i == 0 || !code[i-1].leadsOn()) {
			r := reader{tokens: code, at: i}
			p := r.call()
			if start, end, alone := p.locate(source, all, code[i:r.at]); !r.failed && alone && (r.at == len(code) || code[r.at].kind == word) {
				if p.item != nil && seen[p.item.Key] {
					return nil, faultAt(source, t.start, "there is another line for "+quote(p.item.Name)+": remove one, or rename it")
				} else if p.item != nil {
					seen[p.item.Key] = true
				}
				pieces = append(appendLines(pieces, source[done:start]), &p)
				done, i = end, r.at-1
				continue
			}
		}
		switch step := t.nesting(); {
		case step > 0:
			open = append(open, t.start)
		case step < 0 && len(open) == 0:
			return nil, faultAt(source, t.start, quote(t.text)+" closes nothing: mend the script")
		case step < 0:
			open = open[:len(open)-1]
		case len(open) == 0 && t.is("return"):
			return nil, faultAt(source, t.start, "nothing can be added after a return: remove it")
		}
	}
	if last := len(code) - 1; last >= 0 && len(open) == 0 && code[last].leadsOn() {
		open = append(open, code[last].start)
	}
	if len(open) > 0 {
		return nil, faultAt(source, open[len(open)-1], "this is not finished: mend the script")
	}
	return appendLines(pieces, source[done:]), nil
}

func appendLines(pieces []*piece, text string) []*piece {
	if text == "" {
		return pieces
	}
	return append(pieces, &piece{text: text})
}

// locate gives a piece its text and comments, if its tokens have their lines to themselves.
func (p *piece) locate(source string, all, call []token) (start, end int, alone bool) {
	from, to := call[0].start, call[len(call)-1].end
	if start = len(strings.TrimRight(source[:from], " \t")); start > 0 && source[start-1] != '\n' {
		return 0, 0, false
	}
	end = to + strings.IndexByte(source[to:], '\n') + 1
	first, _ := slices.BinarySearchFunc(all, from, func(t token, at int) int { return t.start - at })
	for _, t := range all[first:] {
		if t.start >= end {
			break
		}
		if t.start >= to && (t.kind != comment || t.end >= end) {
			return 0, 0, false
		}
		if t.kind == comment && t.start < to {
			p.within += t.text + "\n"
		}
	}
	p.text, p.after = source[start:end], strings.TrimRight(source[to:end], " \t\n")
	return start, end, true
}
