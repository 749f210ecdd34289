package pattern

// set is a set of bytes.
type set [4]uint64

func (s *set) has(c byte) bool { return s[c>>6]>>(c&63)&1 == 1 }

func (s *set) addRange(first, last byte) {
	for c := int(first); c <= int(last); c++ {
		s[c>>6] |= 1 << (c & 63)
	}
}

func (s *set) add(other set) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s set) inverse() set { return set{^s[0], ^s[1], ^s[2], ^s[3]} }

// classes holds what %a, %d and the rest stand for, in the C locale.
var classes = func() (classes [256]set) {
	for c := range classes {
		classes[c] = only(byte(c))
	}
	for letter, ranges := range map[byte]string{
		'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'l': "az", 'p': "!/:@[`{~",
		's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "09afAF", 'z': "\x00\x00",
	} {
		var s set
		for i := 0; i < len(ranges); i += 2 {
			s.addRange(ranges[i], ranges[i+1])
		}
		classes[letter], classes[letter-'a'+'A'] = s, s.inverse()
	}
	return classes
}()

func only(c byte) (s set) {
	s.addRange(c, c)
	return s
}

// readSet reads a set in brackets from the start of p.
func readSet(p string) (s set, rest string, ok bool) {
	first := 1
	negated := len(p) > 1 && p[1] == '^'
	if negated {
		first++
	}
	end := first
	for end < len(p) && (end == first || p[end] != ']') {
		if p[end] == '%' {
			end++
		}
		end++
	}
	if end >= len(p) {
		return s, "", false
	}
	for i := first; i < end; i++ {
		switch {
		case p[i] == '%':
			i++
			s.add(classes[p[i]])
		case i+2 < end && p[i+1] == '-':
			s.addRange(p[i], p[i+2])
			i += 2
		default:
			s.addRange(p[i], p[i])
		}
	}
	if negated {
		s = s.inverse()
	}
	return s, p[end+1:], true
}
