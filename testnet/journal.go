package testnet

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// journal gathers what a Report tells.
type journal struct {
	mu                     sync.Mutex
	joins, asks, talk      samples
	uses, kills, takeovers int
	errors, failures       problems
}

func (j *journal) count(what *int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	*what++
}

func (j *journal) time(what *samples, took time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	what.add(took)
}

func (j *journal) fail(node, text string) { j.note(&j.failures, node, text) }

func (j *journal) note(what *problems, node, text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	what.add(node, text)
}

// samples keeps an even choice of maxSamples times.
type samples struct {
	kept    []time.Duration
	count   int
	longest time.Duration
}

func (s *samples) add(took time.Duration) {
	s.count, s.longest = s.count+1, max(s.longest, took)
	if len(s.kept) < maxSamples {
		s.kept = append(s.kept, took)
	} else if i := rand.IntN(s.count); i < maxSamples {
		s.kept[i] = took
	}
}

func (s *samples) times() Times {
	if s.count == 0 {
		return Times{}
	}
	slices.Sort(s.kept)
	return Times{Count: s.count, Median: s.kept[len(s.kept)/2], P99: s.kept[len(s.kept)*99/100], Max: s.longest}
}

type problems []Problem

func (all *problems) add(node, text string) {
	text = strings.ToValidUTF8(text[:min(len(text), maxProblemBytes)], "\ufffd")
	switch i := slices.IndexFunc(*all, func(p Problem) bool { return p.Text == text }); {
	case i >= 0:
		(*all)[i].Count++
	case len(*all) < maxProblems:
		*all = append(*all, Problem{Text: text, Node: node, Count: 1})
	case len(*all) == maxProblems:
		*all = append(*all, Problem{Text: "others, which are not listed", Node: node, Count: 1})
	default:
		(*all)[maxProblems].Count++
	}
}

// listener reads a node's log by its events, which docs/operating.md lists.
type listener struct {
	journal *journal
	name    string
	life    *life
}

func (listener) Enabled(context.Context, slog.Level) bool { return true }
func (l listener) WithAttrs([]slog.Attr) slog.Handler     { return l }
func (l listener) WithGroup(string) slog.Handler          { return l }

func (l listener) Handle(_ context.Context, record slog.Record) error {
	var event string
	var seconds float64
	for attr := range record.Attrs {
		if attr.Key == "event" {
			event = attr.Value.String()
		} else if attr.Key == "seconds" && attr.Value.Kind() == slog.KindFloat64 {
			seconds = attr.Value.Float64()
		}
	}
	switch j := l.journal; {
	case event == "fault":
		l.life.faults.Add(1)
		j.note(&j.errors, l.name, record.Message)
	case event == "takeover":
		j.count(&j.takeovers)
	case event == "ask":
		j.time(&j.asks, time.Duration(seconds*float64(time.Second)))
	case event == "asset" || record.Level >= slog.LevelError:
		j.fail(l.name, record.Message)
	}
	return nil
}

// whileUp silences what a killed node logs as it stops.
type whileUp struct {
	slog.Handler
	life *life
}

func (w whileUp) Enabled(ctx context.Context, level slog.Level) bool {
	return !w.life.down.Load() && w.Handler.Enabled(ctx, level)
}

func (w whileUp) WithAttrs(attrs []slog.Attr) slog.Handler {
	return whileUp{w.Handler.WithAttrs(attrs), w.life}
}

func (w whileUp) WithGroup(name string) slog.Handler {
	return whileUp{w.Handler.WithGroup(name), w.life}
}
