package main

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"strings"

	golog "github.com/ipfs/go-log/v2"
	"github.com/libp2p/go-libp2p/gologshim"
	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"
)

// operating has the flags for watching a node.
type operating struct {
	controlPort count
	tokenFile   string
}

func (a *app) addOperatingFlags(flags *pflag.FlagSet) {
	a.controlPort = count{most: math.MaxUint16}
	flags.Var((*logFormat)(&a.out.LogJSON), "log-format", "`FORMAT` of what goes to stderr: text or json")
	flags.Var((*logLevel)(&a.out.LogLevel), "log-level", "least `LEVEL` that is logged: debug, info, warn or error")
	flags.Var(&a.controlPort, "control-port", "`PORT` on loopback for the control API and its metrics (default any)")
	flags.StringVar(&a.tokenFile, "control-token", "", "`FILE` that keeps the control API's token, made if absent (default a new token at each start)")
}

// logFormat is true for JSON.
type logFormat bool

func (f *logFormat) Type() string { return "format" }

func (f *logFormat) String() string {
	if *f {
		return "json"
	}
	return "text"
}

func (f *logFormat) Set(text string) error {
	if *f = logFormat(strings.EqualFold(text, "json")); !strings.EqualFold(text, f.String()) {
		return errors.New("expected text or json")
	}
	return nil
}

type logLevel slog.Level

func (l *logLevel) Type() string   { return "level" }
func (l *logLevel) String() string { return strings.ToLower(slog.Level(*l).String()) }

func (l *logLevel) Set(text string) error {
	if strings.EqualFold(text, "warning") {
		text = "warn"
	}
	if (*slog.Level)(l).UnmarshalText([]byte(text)) != nil {
		return errors.New("expected debug, info, warn or error")
	}
	return nil
}

// routeLibraryLogs takes over the three global logs that libp2p and its kin write to.
// What they call errors is routine in a mesh, so all of it is shown at debug alone.
func (a *app) routeLibraryLogs() {
	handler, core := slog.DiscardHandler, zapcore.NewNopCore()
	if a.out.LogLevel <= slog.LevelDebug {
		handler = debugOnly{a.out.Logger().With("event", "library").Handler()}
		encoder := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{NameKey: "logger", MessageKey: "msg", ConsoleSeparator: " "})
		core = zapcore.NewCore(encoder, zapcore.AddSync(slog.NewLogLogger(handler, slog.LevelDebug).Writer()), zapcore.DebugLevel)
		golog.SetAllLoggers(golog.LevelInfo) // below that they log each block and lookup
	}
	golog.SetPrimaryCore(core)
	gologshim.SetDefaultHandler(handler)
	slog.SetDefault(slog.New(handler))
}

// debugOnly lowers every entry to that level.
type debugOnly struct{ slog.Handler }

func (d debugOnly) Handle(ctx context.Context, record slog.Record) error {
	record.Level = slog.LevelDebug
	return d.Handler.Handle(ctx, record)
}

func (d debugOnly) WithAttrs(attrs []slog.Attr) slog.Handler {
	// libp2p's wiring writes a hundred entries at each start, none of them about the mesh.
	if slices.ContainsFunc(attrs, slog.String("system", "fx").Equal) {
		return slog.DiscardHandler
	}
	return debugOnly{d.Handler.WithAttrs(attrs)}
}

func (d debugOnly) WithGroup(name string) slog.Handler { return debugOnly{d.Handler.WithGroup(name)} }
