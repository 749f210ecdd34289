package terminal

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"
)

// forPrograms are the attributes that a sentence of the log already has, or does without.
var forPrograms = []string{"event", "world", "group", "neuron", "line"}

// Logger writes a node's log to stderr, as plain lines or with LogJSON as objects.
func (o *Output) Logger() *slog.Logger {
	if o.LogJSON {
		return slog.New(o.jsonLog())
	}
	return slog.New(&logLines{out: o})
}

func (o *Output) jsonLog() slog.Handler {
	return slog.NewJSONHandler(jsonLines{o}, &slog.HandlerOptions{Level: o.LogLevel})
}

// jsonLines gets one entry at each Write.
type jsonLines struct{ out *Output }

func (j jsonLines) Write(entry []byte) (int, error) {
	j.out.line(j.out.stderr, cleanJSON(string(entry)))
	return len(entry), nil
}

// say writes the command's own words, whatever the log's level.
func (o *Output) say(level slog.Level, text string) {
	if o.LogJSON {
		_ = o.jsonLog().Handle(context.Background(), slog.NewRecord(time.Now(), level, text, 0)) // jsonLines cannot fail
	} else {
		o.line(o.stderr, Clean(text))
	}
}

type logLines struct {
	out   *Output
	attrs []slog.Attr
}

func (l *logLines) Enabled(_ context.Context, level slog.Level) bool { return level >= l.out.LogLevel }

func (l *logLines) WithGroup(string) slog.Handler { return l }

func (l *logLines) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &logLines{out: l.out, attrs: slices.Concat(l.attrs, attrs)}
}

// Handle indents every line but the first, so that a script cannot forge an entry.
func (l *logLines) Handle(_ context.Context, record slog.Record) error {
	text, traceback := record.Message, ""
	record = record.Clone()
	record.AddAttrs(l.attrs...)
	for attr := range record.Attrs {
		switch value := attr.Value.String(); {
		case attr.Key == "traceback":
			traceback = "\n" + value
		case attr.Key == "peer" && strings.Contains(record.Message, value):
		case l.out.LogLevel <= slog.LevelDebug || !slices.Contains(forPrograms, attr.Key):
			text += "; " + attr.Key + ": " + value
		}
	}
	l.out.logEntry(strings.ReplaceAll(text+traceback, "\n", "\n  "))
	return nil
}
