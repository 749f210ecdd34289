package node

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
)

// likelyHeirs pairs the orphans whose files are gone with the new neurons of their
// groups that look most like them.
func (s releaseStep) likelyHeirs(ctx context.Context, orphans []orphan) map[string]string {
	type match struct {
		orphan   orphan
		heir     string
		likeness float64
	}
	newcomers := slices.DeleteFunc(s.next.scripts(ctx), func(path string) bool { return s.old.has(ctx, path) })
	newcomers = newcomers[:min(len(newcomers), maxCompared)]
	texts := make([]lineSet, len(newcomers))
	for i, path := range newcomers {
		texts[i] = s.next.lines(ctx, path)
	}
	var matches []match
	for _, o := range orphans[:min(len(orphans), maxCompared)] {
		text := s.old.lines(ctx, o.path)
		for i, heir := range newcomers {
			likeness := text.likeness(texts[i])
			if path.Base(heir) == path.Base(o.path) {
				likeness += minLikeness
			}
			if o.gone && likeness >= minLikeness {
				matches = append(matches, match{o, heir, likeness})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	heirs, taken := map[string]string{}, map[string]bool{}
	for _, m := range matches {
		if taken[m.orphan.path] || taken[m.heir] {
			continue
		}
		// One that has moved to another group is not matched with its second best.
		if taken[m.orphan.path], taken[m.heir] = true, true; s.barsHeir(ctx, m.orphan, m.heir, "") == "" {
			heirs[m.orphan.path] = m.heir
		}
	}
	return heirs
}

// lineSet is a script's lines without their indentation, but for those like "end".
type lineSet map[string]bool

func (d *draft) lines(ctx context.Context, path string) lineSet {
	text, _ := d.release.ReadFile(ctx, path, maxComparedBytes) // a larger one is known by its name alone
	lines := lineSet{}
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > len("end)") {
			lines[string(line)] = true
		}
	}
	return lines
}

// likeness is the share of their lines that two scripts have in common.
func (a lineSet) likeness(b lineSet) float64 {
	shared := 0
	for line := range a {
		if b[line] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(a)+len(b), 1))
}
