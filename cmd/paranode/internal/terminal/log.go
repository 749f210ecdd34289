package terminal

import (
	"context"
	"log/slog"
	"slices"
	"strings"
)

// Logger writes a node's log to stderr as plain lines.
func (o *Output) Logger() *slog.Logger { return slog.New(&logLines{out: o}) }

type logLines struct {
	out   *Output
	attrs []slog.Attr
}

func (*logLines) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (l *logLines) WithGroup(string) slog.Handler { return l }

func (l *logLines) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &logLines{out: l.out, attrs: slices.Concat(l.attrs, attrs)}
}

// Handle indents every line but the first, so that a script cannot forge an entry.
func (l *logLines) Handle(_ context.Context, record slog.Record) error {
	text := record.Message
	record = record.Clone()
	record.AddAttrs(l.attrs...)
	for attr := range record.Attrs {
		if value := attr.Value.String(); attr.Key == "traceback" {
			text += "\n" + value
		} else {
			text += "; " + attr.Key + ": " + value
		}
	}
	l.out.logEntry(strings.ReplaceAll(text, "\n", "\n  "))
	return nil
}
