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

func (a *allowance) take(amount int, now time.Duration) bool {
	a.spent = max(0, a.spent-(now-a.at).Seconds()*a.perSecond)
	a.at = now
	if a.spent+float64(amount) > a.burst {
		return false
	}
	a.spent += float64(amount)
	return true
}

// output rations what a group writes.
type output struct {
	bytes, notices, faults allowance
	// withheld counts the notices and faults that were over their allowance.
	withheld int
	// overran is the limit that the running activation hit, if it is one of
	// the runtime's and not the sandbox's.
	overran string
}

func newOutput() output {
	lines := allowance{burst: noticeBurst, perSecond: noticePerSecond}
	return output{bytes: allowance{burst: outputBurst, perSecond: outputPerSecond}, notices: lines, faults: lines}
}

// write passes on a line of a script's own.
func (g *Group) write(to func(string), line string) {
	if !g.out.bytes.take(len(line)+lineBytes, g.now) {
		g.out.overran = fmt.Sprintf("output limit reached (%d MiB, then %d MiB a second): lines were dropped",
			outputBurst>>20, outputPerSecond>>20)
	} else if to != nil {
		to(line)
	}
}

// notice logs something that is no failure of a script.
func (g *Group) notice(format string, args ...any) {
	if !g.out.notices.take(1, g.now) {
		g.out.withheld++
	} else if g.cfg.Log != nil {
		g.cfg.Log(fmt.Sprintf(format, args...))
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
	if g.cfg.Fault != nil {
		g.cfg.Fault(f)
	}
}

func (g *Group) flushNoticesIfAllowed() {
	if g.out.withheld > 0 && g.out.notices.take(noticePerSecond, g.now) {
		g.flushNotices()
	}
}

func (g *Group) flushNotices() {
	if g.out.withheld > 0 && g.cfg.Log != nil {
		g.cfg.Log(fmt.Sprintf("%d more errors and failed messages were not shown", g.out.withheld))
	}
	g.out.withheld = 0
}
