package mail

import "paranode/npl"

// wireMark says that a letter of a frame is a hop of a trace. Marks are not saved with
// letters, since no trace lasts as long as a restart.
type wireMark struct {
	_          struct{} `cbor:",toarray"`
	Letter     uint
	Trace, Hop uint64
}

func marksOf(letters []npl.Letter) (marks []wireMark) {
	for i := range letters {
		if t := letters[i].Trace; t != nil && !t.Withheld {
			marks = append(marks, wireMark{Letter: uint(i), Trace: t.ID, Hop: t.Hop})
		}
	}
	return marks
}

// mark reports whether each mark has its letter.
func mark(letters []npl.Letter, marks []wireMark) bool {
	for _, m := range marks {
		if m.Letter >= uint(len(letters)) {
			return false
		}
		letters[m.Letter].Trace = &npl.Trace{ID: m.Trace, Hop: m.Hop}
	}
	return true
}
