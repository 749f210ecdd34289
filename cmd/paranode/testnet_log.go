package main

import (
	"context"
	"log/slog"
	"sync"
)

// maxRemembered warnings are known again. After that the list starts afresh.
const maxRemembered = 1000

// trialLog shows each warning and error once, since every bot makes the same, and the
// report counts them.
type trialLog struct {
	slog.Handler
	*shownOnce
}

type shownOnce struct {
	mu    sync.Mutex
	shown map[string]bool
	muted bool
}

func newTrialLog(to *slog.Logger) trialLog {
	return trialLog{to.Handler(), &shownOnce{shown: map[string]bool{}}}
}

func (l trialLog) logger() *slog.Logger { return slog.New(l) }

// mute hides the takeovers and lost mail of a mesh that is stopping.
func (s *shownOnce) mute() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.muted = true
}

func (s *shownOnce) admit(record slog.Record) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.muted || record.Level < slog.LevelWarn {
		return !s.muted
	}
	if len(s.shown) == maxRemembered {
		clear(s.shown)
	}
	again := s.shown[record.Message]
	s.shown[record.Message] = true
	return !again
}

func (l trialLog) Handle(ctx context.Context, record slog.Record) error {
	if !l.admit(record) {
		return nil
	}
	return l.Handler.Handle(ctx, record)
}

func (l trialLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return trialLog{l.Handler.WithAttrs(attrs), l.shownOnce}
}

func (l trialLog) WithGroup(name string) slog.Handler {
	return trialLog{l.Handler.WithGroup(name), l.shownOnce}
}
