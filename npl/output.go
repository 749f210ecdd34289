package npl

import (
	"fmt"
	"time"
)

// allowance is a token bucket on the group's clock.
type allowance struct {
	burst, perSecond float64
	spent            float64
	at               time.Duration
}

func (a *allowance) take(amount int, now time.Duration) bool { return a.takeUpTo(a.burst, amount, now) }

func (a *allowance) takeUpTo(most float64, amount int, now time.Duration) bool {
	a.spent = max(0, a.spent-float64((now-a.at).Seconds()*a.perSecond))
	a.at = now
	if a.spent+float64(amount) > most {
		return false
	}
	a.spent += float64(amount)
	return true
}

// output rations what a group writes.
type output struct {
	bytes, notices, faults allowance
	// written counts each neuron's bytes since the allowance was last whole.
	written map[*neuron]int
	// withheld counts the lines that were over their allowance.
	withheld int
	// overran is the limit that the running activation hit, if it is one of
	// the runtime's and not the sandbox's.
	overran string
}

func newOutput() output {
	lines := allowance{burst: noticeBurst, perSecond: noticePerSecond}
	return output{bytes: allowance{burst: outputBurst, perSecond: outputPerSecond}, notices: lines, faults: lines,
		written: map[*neuron]int{}}
}

// write passes on a line of a script's own, and says whether there was room for it.
func (g *Group) write(to func(string), line string) bool {
	out, n, size := &g.out, g.running.neuron, len(line)+lineBytes
	if n.guest != nil {
		return g.writeForGuest(to, line)
	}
	if out.bytes.takeUpTo(0, 0, g.now) {
		clear(out.written)
	}
	out.written[n] += size
	flooding, most := out.written[n] >= floodBytes, out.bytes.burst
	if !flooding {
		most *= 2
	}
	switch {
	case out.bytes.takeUpTo(most, size, g.now):
		if to != nil {
			to(line)
		}
		return true
	case flooding:
		out.overran = fmt.Sprintf("output limit reached (%d MiB, then %d MiB a second): lines were dropped",
			outputBurst>>20, outputPerSecond>>20)
	default:
		out.withheld++
	}
	return false
}

// notice logs something that is no failure of a script.
func (g *Group) notice(format string, args ...any) {
	if !g.out.notices.take(1, g.now) {
		g.out.withheld++
	} else {
		g.writeNotice(fmt.Sprintf(format, args...))
	}
}

func (g *Group) writeNotice(text string) {
	if g.observeNotice(text); g.cfg.Log != nil {
		g.cfg.Log(text)
	}
}

func (g *Group) fault(f *Fault) {
	if g.out.faults.take(1, g.now) {
		g.alwaysFault(f)
	} else {
		g.out.withheld++
	}
}

// alwaysFault reports what happens to a neuron at most once.
func (g *Group) alwaysFault(f *Fault) {
	if len(f.Message) > maxFaultText {
		f.Message = f.Message[:maxFaultText] + "…"
	}
	if g.observeFault(f); g.cfg.Fault != nil {
		g.cfg.Fault(f)
	}
}

func (g *Group) flushNoticesIfAllowed() {
	if g.out.withheld > 0 && g.out.notices.take(noticePerSecond, g.now) {
		g.flushNotices()
	}
}

func (g *Group) flushNotices() {
	if g.out.withheld > 0 {
		g.writeNotice(fmt.Sprintf("%d more errors, failed messages and lines were not shown", g.out.withheld))
	}
	g.out.withheld = 0
}
