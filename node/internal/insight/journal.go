package insight

import (
	"slices"
	"strings"
	"sync"
	"time"
)

const chatKind = "chat"

// journal is a world's last maxLines lines.
type journal struct {
	mu sync.Mutex
	// ring has the line numbered seq at (seq - first) % maxLines.
	ring        []LogLine
	first, next int64
	echoes      []echo
}

// echo is a recent line of talk, and the groups that have heard it.
type echo struct {
	line   LogLine
	groups []string
}

// newJournal numbers from the time, so that a reader's place still holds after a restart.
func newJournal() *journal {
	first := time.Now().UnixMicro()
	return &journal{first: first, next: first}
}

func (j *journal) write(line LogLine) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.add(line)
}

func (j *journal) add(line LogLine) {
	// The text may be part of a huge string, which must not be kept alive.
	line.Text = strings.Clone(clip(line.Text, maxText))
	line.Seq, line.Path = j.next, clip(line.Path, maxName)
	if line.Time.IsZero() {
		line.Time = time.Now()
	}
	if len(j.ring) < maxLines {
		j.ring = append(j.ring, line)
	} else {
		j.ring[(j.next-j.first)%maxLines] = line
	}
	j.next++
}

// hear writes a line of talk once, however many of the node's groups hear it.
func (j *journal) hear(line LogLine) {
	j.mu.Lock()
	defer j.mu.Unlock()
	line.Time = time.Now()
	for i := range j.echoes {
		e := &j.echoes[i]
		if e.line.Text == line.Text && e.line.Nick == line.Nick && e.line.Manner == line.Manner &&
			line.Time.Sub(e.line.Time) < echoTime && !slices.Contains(e.groups, line.Group) {
			e.groups = append(e.groups, line.Group)
			return
		}
	}
	j.echoes = append(j.echoes[max(len(j.echoes)+1-maxEchoes, 0):], echo{line, []string{line.Group}})
	j.add(line)
}

// after gives the wanted lines that are later than seq, in order.
func (j *journal) after(seq int64, wanted func(*LogLine) bool) []LogLine {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := []LogLine{}
	for at := max(min(seq, j.next)+1, j.next-int64(len(j.ring))); at < j.next; at++ {
		if line := &j.ring[(at-j.first)%maxLines]; wanted(line) {
			lines = append(lines, *line)
		}
	}
	return lines
}
