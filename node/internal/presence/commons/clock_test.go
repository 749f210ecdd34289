package commons

import (
	"testing"
	"time"
)

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func TestAPlayersClockIsTheWardens(t *testing.T) {
	m, host, _ := hosted(t)
	host.Date(newYear)
	m.delay = 60 * time.Millisecond
	ann := m.run(time.Minute).join("ann", host)
	for _, wait := range []time.Duration{10 * tick, time.Minute} {
		m.run(wait)
		if off := ann.Time(ann.local()) - host.Time(host.local()); off.Abs() > time.Millisecond {
			t.Errorf("it is off by %v", off)
		}
	}
}

func TestTheClockNeverGoesBack(t *testing.T) {
	for name, c := range map[string]struct {
		stored bool
		skew   time.Duration
	}{"a restart": {true, 0}, "a calendar set back": {true, -time.Hour}, "a successor that is behind": {false, -10 * time.Second}} {
		m, host, ps := hosted(t, "ann")
		host.Date(newYear)
		ann, last := ps[0], time.Duration(0)
		watch := func(d time.Duration) {
			for range d / tick {
				m.run(tick)
				now := ann.Time(ann.local())
				if now <= last {
					t.Fatalf("%s: it went from %v to %v", name, last, now)
				}
				last = now
			}
		}
		watch(30 * time.Second)
		m.quit(host)
		before, stored := host.Tell(host.now), host.save()
		if watch(5 * time.Second); !c.stored {
			stored = nil
		}
		host = m.add(wardenSeat, "", stored)
		if host.Date(newYear.Add(m.now + c.skew)); c.stored && host.Time(0) < before {
			t.Errorf("%s: the warden's went from %v to %v", name, before, host.Time(0))
		}
		m.link(ann, host)
		if watch(30 * time.Second); (last - host.Time(host.local())).Abs() > tick {
			t.Errorf("%s: they differ by %v", name, last-host.Time(host.local()))
		}
	}
}
