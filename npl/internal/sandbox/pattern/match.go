package pattern

import (
	"errors"
	"strings"
)

// ErrSteps says that a search used up its allowance.
var ErrSteps = errors.New("the search ran out of steps")

// attemptSteps is the price of trying one item, where passing one byte costs 1.
const attemptSteps = 3

// Span is a part of the subject, as offsets from 0.
type Span struct{ Start, End int }

// Matcher searches one subject.
type Matcher struct {
	Pattern *Pattern
	Subject string
	Steps   int64 // what is left of the allowance
	Whole   Span  // the latest match

	captures [MaxCaptures]struct{ start, end int32 }
	err      error
}

// Find looks for the first match that starts at or after from.
func (m *Matcher) Find(from int) (bool, error) {
	items := m.Pattern.items
	for start := from; start <= len(m.Subject); start++ {
		if !m.Pattern.anchored {
			start = m.skip(start)
		}
		if end := m.match(items, start); end >= 0 {
			m.Whole = Span{start, end}
			return true, nil
		}
		if m.err != nil || m.Pattern.anchored {
			break
		}
	}
	return false, m.err
}

// Capture returns capture i of the latest match. For (), only Start counts.
func (m *Matcher) Capture(i int) (span Span, isPosition bool, err error) {
	if m.Pattern.unfinished && m.captures[i].end < 0 {
		return span, false, errors.New("unfinished capture")
	}
	return Span{int(m.captures[i].start), int(m.captures[i].end)}, m.Pattern.positions>>i&1 == 1, nil
}

// skip passes over the bytes with which no match can begin.
func (m *Matcher) skip(at int) int {
	items := m.Pattern.items
	for len(items) > 0 && items[0].kind == opening {
		items = items[1:]
	}
	if len(items) == 0 || items[0].kind != one && items[0].kind != greedy1 {
		return at
	}
	others := items[0].set.inverse()
	return m.run(&others, at)
}

// run returns where the run of bytes in s that starts at at ends.
func (m *Matcher) run(s *set, at int) int {
	end := at
	for end < len(m.Subject) && s.has(m.Subject[end]) {
		end++
	}
	m.Steps -= int64(end - at)
	return end
}

func (m *Matcher) holds(it *item, at int) bool {
	return at < len(m.Subject) && it.set.has(m.Subject[at])
}

// match returns where items end if they match at at, or -1. Captures need no
// undoing: every path to success passes all of them again.
func (m *Matcher) match(items []item, at int) int {
	for i := range items {
		if m.Steps -= attemptSteps; m.Steps < 0 {
			m.err = ErrSteps
			return -1
		}
		switch it := &items[i]; it.kind {
		case one:
			if !m.holds(it, at) {
				return -1
			}
			at++
		case optional:
			if m.holds(it, at) {
				return m.longest(items[i+1:], at, at+1)
			}
		case greedy:
			return m.longest(items[i+1:], at, m.run(&it.set, at))
		case greedy1:
			return m.longest(items[i+1:], at+1, m.run(&it.set, at))
		case lazy:
			return m.shortest(it, items[i+1:], at)
		case opening:
			m.captures[it.capture].start, m.captures[it.capture].end = int32(at), -1
		case closing:
			m.captures[it.capture].end = int32(at)
		case position:
			m.captures[it.capture].start, m.captures[it.capture].end = int32(at), int32(at)
		default:
			if at = m.special(it, at); at < 0 {
				return -1
			}
		}
	}
	return at
}

func (m *Matcher) longest(rest []item, least, most int) int {
	for at := most; at >= least && m.err == nil; at-- {
		if end := m.match(rest, at); end >= 0 {
			return end
		}
	}
	return -1
}

func (m *Matcher) shortest(it *item, rest []item, at int) int {
	for ; ; at++ {
		if end := m.match(rest, at); end >= 0 || m.err != nil || !m.holds(it, at) {
			return end
		}
	}
}

func (m *Matcher) special(it *item, at int) int {
	switch it.kind {
	case balanced:
		return m.balance(it.left, it.right, at)
	case frontier:
		if !it.set.has(m.byteAt(at-1)) && it.set.has(m.byteAt(at)) {
			return at
		}
	case again:
		earlier := m.Subject[m.captures[it.capture].start:m.captures[it.capture].end]
		m.Steps -= int64(len(earlier))
		if m.Pattern.positions>>it.capture&1 == 0 && strings.HasPrefix(m.Subject[at:], earlier) {
			return at + len(earlier)
		}
	case ending:
		if at == len(m.Subject) {
			return at
		}
	default:
		m.err = m.Pattern.fault
	}
	return -1
}

// byteAt reads a zero beyond either end, which is what %f expects there.
func (m *Matcher) byteAt(i int) byte {
	if i < 0 || i >= len(m.Subject) {
		return 0
	}
	return m.Subject[i]
}

func (m *Matcher) balance(left, right byte, at int) int {
	if at >= len(m.Subject) || m.Subject[at] != left {
		return -1
	}
	for depth, i := 1, at+1; i < len(m.Subject); i++ {
		m.Steps--
		switch m.Subject[i] {
		case right:
			if depth--; depth == 0 {
				return i + 1
			}
		case left:
			depth++
		}
	}
	return -1
}
