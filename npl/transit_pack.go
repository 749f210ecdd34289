package npl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/keep"
)

// pack gives the records of dormant neurons and their timers, as a checkpoint has them.
func (g *Group) pack(neurons []*neuron, to string) []byte {
	if g.saver == nil {
		g.startSaving()
	}
	s, going := g.saver, map[*neuron]bool{}
	host := keep.Host{
		Methods: g.types.class, Unseen: msgGlobal,
		NameHandle: func(handle *lua.LUserData) (string, bool) {
			if _, isTimer := handle.Value.(*timer); !isTimer {
				return "", false // the scene stays
			}
			return g.nameHandle(handle)
		},
		Unsaved: func(path, what string) {
			if strings.Contains(what, "handle") {
				what = "part of this group's scene"
			}
			s.report(fmt.Sprintf("%s does not follow its neuron to group %q: it is %s", path, to, what))
		},
	}
	return marshal(g.tracker.Pack(host, func(w *keep.Writer) {
		w.Put(groupKey, func(e *keep.Encoder) { e.Uint(stateVersion) })
		for _, n := range neurons {
			going[n] = true
			w.Put(numbered(neuronKey, n.root), func(e *keep.Encoder) { s.encodeNeuron(e, n) })
		}
		for _, t := range slices.Concat(g.timers.inOrder(), slices.Collect(maps.Values(g.numbered))) {
			if going[t.neuron] && t.isData() {
				w.Put(numbered(timerKey, s.idOf(t)), func(e *keep.Encoder) { s.encodeTimer(e, t) })
			}
		}
	}))
}

// unpack brings a parcel's neurons to life by a reload. If that fails it reports why, and
// leaves the group as it was.
func (g *Group) unpack(data []byte, giver string) bool {
	known := len(g.dormant)
	err := g.readParcel(data)
	come := slices.Clone(g.dormant[known:])
	if err == nil {
		err = g.welcome(come, giver)
	}
	if err == nil {
		return true
	}
	for _, n := range come {
		n.root, n.env = 0, nil
		g.free(n)
	}
	g.sweepSuspended()
	fault := *asFault(err, ManifestFile)
	fault.Message += fmt.Sprintf("\nThe state that is moving here stays with group %q, and its mail waits: mend that and publish, or move it back.", giver)
	g.fault(&fault)
	return false
}

// readParcel adds the neurons to the dormant.
func (g *Group) readParcel(data []byte) error {
	var records map[string][]byte
	if err := transitCBOR.Unmarshal(data, &records); err != nil {
		return fmt.Errorf("the state is damaged: %w", err)
	}
	s := g.newSaver()
	s.found = map[uint64]*timer{}
	l := &loader{saver: s, reader: s.records.NewReader(maps.All(records), g.cfg.Limits.Memory), byRoot: map[uint64]*neuron{}, listening: map[*neuron]bool{}}
	known, loads := len(g.dormant), g.loads
	for _, key := range l.reader.Roots() {
		l.reader.Root(key, func(d *keep.Decoder) {
			if strings.HasPrefix(key, neuronKey) || strings.HasPrefix(key, timerKey) {
				l.decodeRoot(key, d)
			} else if key != groupKey || d.Uint() != stateVersion {
				d.Fail("is of a kind or version that this program does not know")
			}
		})
	}
	err := l.reader.Finish()
	l.reader.Disown()
	come := slices.SortedStableFunc(slices.Values(g.dormant[known:]), byOrder)
	if g.loads = loads; err != nil {
		return fmt.Errorf("the state cannot be read: %w", err)
	}
	var own []lua.LValue
	for _, n := range come {
		if n.home != g.cfg.Namespace {
			return errors.New("the state is another world's")
		}
		g.loads++
		n.order, n.rested, n.library, n.late = g.loads, 0, false, true
		own = append(own, n.env, n.input, n.export)
	}
	l.reader.Graft(own, g.sharedWith(come), func(name string) *lua.LUserData {
		if id, err := strconv.ParseUint(strings.TrimPrefix(name, timerHandle), 10, 60); err == nil {
			return g.handleOf(l.timerWith(id))
		}
		return nil
	})
	return l.adoptTimers()
}

// sharedWith lists what neurons that come may share with those that are here.
func (g *Group) sharedWith(come []*neuron) []lua.LValue {
	shared := []lua.LValue{g.shared}
	for _, n := range g.all {
		if n.library && !slices.ContainsFunc(come, func(c *neuron) bool { return c.path == n.name }) && (n.state == awake || n.state == asleep && g.wake(n)) {
			shared = append(shared, n.env, n.export)
		}
	}
	return shared
}

// adoptTimers leaves them to get new IDs from the group's own checkpoints.
func (l *loader) adoptTimers() error {
	for _, t := range l.found {
		t.id, t.saved = 0, false
	}
	slices.SortStableFunc(l.savedTimers, func(a, b savedTimer) int { return cmp.Compare(a.order, b.order) })
	for _, t := range l.savedTimers {
		if t.numbered && l.g.numbered[t.number] != nil {
			l.g.notice("timer %d of NPL.SetTimer does not follow its neuron: this group has one of that number", t.number)
			*t.timer = timer{timerIdentity: t.timerIdentity}
		} else if err := l.restoreTimer(t); err != nil {
			return err
		}
		l.g.noteTimer(t.timer)
	}
	return l.reader.Err()
}

// welcome gives neurons that have come their places. Of two states of one neuron the other
// is put aside: the one that was here if the group was waiting, and else the one that has come.
func (g *Group) welcome(come []*neuron, giver string) error {
	ns := g.cfg.Namespace
	g.dormant = g.dormant[:len(g.dormant)-len(come)]
	destinies, err := g.destinies(ns)
	if g.dormant = append(g.dormant, come...); err != nil {
		return err
	}
	here, byPath, byRoot := len(destinies), map[string]int{}, map[uint64]int{}
	for i, d := range destinies {
		if byRoot[d.neuron.root] = i; d.home == ns {
			byPath[d.path] = i
		}
	}
	for _, n := range come {
		d, err := g.destinyOf(n, ns)
		if err != nil {
			return asFault(err, n.name)
		}
		if rival, taken := byPath[d.path]; taken && d.home != nil && (rival >= here || giver != g.cfg.Group && !g.transit.awaits(d.path)) {
			d.home = nil
		} else if d.home != nil {
			if byPath[d.path] = len(destinies); taken {
				destinies[rival].home = nil
			}
		}
		destinies = append(destinies, d)
	}
	// Names in a state start from its neuron's root, so of two with one root only one can run.
	var uprooted []*neuron
	for _, d := range destinies[here:] {
		switch twin, found := byRoot[d.neuron.root]; {
		case !found:
		case destinies[twin].home == nil:
			uprooted = append(uprooted, destinies[twin].neuron)
		case d.home == nil:
			d.neuron.root = keep.Part(d.neuron.root, "aside "+strconv.FormatUint(g.generation, 10))
		default:
			return fmt.Errorf("%s cannot join the group of %s, which once had its name", d.neuron.name, destinies[twin].neuron.name)
		}
	}
	renamed := renames(destinies)
	if err := g.runAgain(ns, destinies, renamed, restoring); err != nil {
		if g.scene != nil {
			g.rebuildScene(renamed)
		}
		return err
	}
	for _, n := range uprooted {
		n.root = keep.Part(n.root, "aside "+strconv.FormatUint(g.generation, 10))
		g.note(n)
	}
	if len(uprooted) > 0 {
		for _, t := range slices.Concat(g.timers.inOrder(), slices.Collect(maps.Values(g.numbered))) {
			g.noteTimer(t)
		}
	}
	for _, n := range come {
		g.note(n)
	}
	return nil
}
