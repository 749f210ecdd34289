package node

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"paranode/node/internal/meter"
	"paranode/npl"
)

// groupLog is the log for what happens in one group.
func (n *Node) groupLog(world, group string) *slog.Logger {
	if group == npl.PlayerGroup {
		return n.log.With("world", world)
	}
	return n.log.With("world", world, "group", group)
}

// newLoggingScope is for groups that have no player to print to.
func (n *Node) newLoggingScope() *scope {
	s := n.newScope(nil)
	s.logsPrint = true
	return s
}

func (s *scope) printer(log *slog.Logger) func(string) {
	if s.logsPrint {
		return func(line string) { log.Info(line, "event", "print") }
	}
	return s.print
}

// scriptLog takes what scripts log, which the runtime starts with the neuron's path.
func scriptLog(log *slog.Logger) func(string) {
	return func(line string) {
		if neuron, _, _ := strings.Cut(line, ": "); npl.IsScript(neuron) {
			log.Info(line, "event", "log", "neuron", neuron)
		} else {
			log.Info(line, "event", "log")
		}
	}
}

func logFault(log *slog.Logger, f *npl.Fault) {
	attrs := []slog.Attr{slog.String("event", "fault"), slog.String("neuron", f.Path), slog.Int("line", max(f.Line, 1))}
	if f.Traceback != "" {
		attrs = append(attrs, slog.String("traceback", f.Traceback))
	}
	log.LogAttrs(context.Background(), slog.LevelError, f.Error(), attrs...)
}

func (n *Node) meterGroup(plan groupPlan, log *slog.Logger) *meter.Group {
	return n.meter.Open(plan.ns.ID, plan.name != npl.PlayerGroup, func(neuron string, took time.Duration) {
		n.askTimes.Observe(took.Seconds())
		log.Debug("an ask was answered", "event", "ask", "neuron", neuron, "seconds", took.Seconds())
	})
}
