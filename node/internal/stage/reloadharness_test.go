package stage

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"paranode/npl"
)

// draft is a world that its author is editing. Its main neuron has the prelude and the console.
type draft struct {
	*play
	files files
}

func drafted(t testing.TB, main string, others ...string) *draft {
	t.Helper()
	f := files{"main.npl": prelude + console + main, "beep.wav": beep(2)}
	for pair := range slices.Chunk(others, 2) {
		f[pair[0]] = pair[1]
	}
	return &draft{startWith(t, f, Config{Player: true, Owner: "here"}, npl.Limits{}).want(), f}
}

// draft is for editing the hosted group.
func (w *sharedWorld) draft(main string) *draft {
	f := maps.Clone(w.assets)
	f["main.npl"] = prelude + console + main
	return &draft{w.host, f}
}

// try reloads onto other files.
func (d *draft) try(f files) error {
	d.t.Helper()
	defer d.respond()
	return d.reload(f)
}

// reload runs nothing but the top levels.
func (d *draft) reload(f files) error {
	d.t.Helper()
	ns, err := npl.OpenNamespace(d.t.Context(), "test", f)
	if err != nil {
		d.t.Fatal(err)
	}
	if err = d.Reload(ns); err == nil {
		d.files = f
	}
	return err
}

// edited has pairs of old and new text replaced in a file, which always changes.
func (d *draft) edited(path string, pairs ...string) files {
	d.t.Helper()
	f := maps.Clone(d.files)
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(f[path], pair[0]) {
			d.t.Fatalf("%s has no %q", path, pair[0])
		}
		f[path] = strings.Replace(f[path], pair[0], pair[1], 1)
	}
	f[path] += " "
	return f
}

func (d *draft) save(f files) *draft {
	d.t.Helper()
	if err := d.try(f); err != nil {
		d.t.Fatal(err)
	}
	return d
}

func (d *draft) edit(pairs ...string) *draft {
	d.t.Helper()
	return d.save(d.edited("main.npl", pairs...))
}

// says checks the values of some expressions, in an activation.
func (d *draft) says(expressions, want string) *draft {
	d.t.Helper()
	d.exec("say(" + expressions + ")").want(want)
	return d
}

// census counts all that a reload might double.
type census struct {
	objects, tiles, panels, voices, regions, portals, behaviors, scenes, beacons, handlers int
	bytes                                                                                  int64
}

func (p *play) census() census {
	c := census{
		panels: len(p.panels.byID), regions: len(p.regions), portals: len(p.ways.portals), behaviors: len(p.behaviors.of),
		scenes: len(p.live.all), beacons: p.member.Atlas.Size(), bytes: p.scene.Bytes(),
	}
	for _, r := range p.actions.reels { // a reload has these read again
		c.bytes -= r.weight
	}
	c.objects, c.tiles = p.scene.Counts()
	for _, v := range p.voices.list {
		if !v.stopped {
			c.voices++
		}
	}
	count := func(h *npl.Handler) {
		if h.Local() {
			c.handlers++
		} else if h != nil {
			c.handlers -= 1000 // one that has been released is left behind
		}
	}
	for _, page := range p.byID {
		for _, t := range page {
			if t != nil {
				for _, place := range t.handlerPlaces {
					count(*place)
				}
			}
		}
	}
	for _, panel := range p.panels.byID {
		for _, h := range panel.handlers {
			count(h)
		}
	}
	for _, list := range p.subscribers {
		for _, l := range list {
			count(l.handler)
		}
	}
	for _, list := range p.panels.devices.listeners {
		for _, l := range list {
			count(l.handler)
		}
	}
	for _, list := range p.company.watches {
		for _, w := range list {
			count(w.handler)
		}
	}
	for _, l := range p.live.all {
		for _, w := range l.watches {
			count(w.handler)
		}
	}
	return c
}
