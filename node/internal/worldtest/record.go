package worldtest

import (
	"fmt"
	"strings"
)

// record keeps the latest lines of something.
type record struct {
	kept    []string
	dropped int
}

func (r *record) add(line string) {
	if len(line) > maxLineBytes {
		line = strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
	}
	if r.kept = append(r.kept, line); len(r.kept) > maxLines {
		r.kept, r.dropped = r.kept[1:], r.dropped+1
	}
}

// lines starts with a count of those that have gone, if any have.
func (r *record) lines() []string {
	if r.dropped == 0 {
		return r.kept
	}
	return append([]string{fmt.Sprintf("(%d earlier lines are left out)", r.dropped)}, r.kept...)
}
