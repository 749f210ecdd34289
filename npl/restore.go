package npl

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/keep"
)

// loader reads a group's records. Its neurons come out dormant, for a reload to wake.
type loader struct {
	*saver
	reader *keep.Reader
	byRoot map[uint64]*neuron
	// listening are the neurons that had an activation function.
	listening map[*neuron]bool

	savedTimers []savedTimer
	jobs        []job
	parties     []*party
	parked      []parkedLetter
	// lost names the callbacks that were waiting.
	lost []string
	// stale are the keys of records that do not outlast the start.
	stale []string
	// woken is what has been allowed for neurons, beyond the budget.
	woken int64
}

// Restore brings back what Checkpoint has put, in the order of the keys, in a group
// that has had no slice. The group must be closed if it fails.
func (g *Group) Restore(saved iter.Seq2[string, []byte]) error {
	if g.saver != nil || g.loads > 0 {
		return errors.New("cannot restore the state: the group has run")
	}
	l, err := g.readState(saved, g.cfg.Limits.Memory+g.cfg.Limits.Memory/2)
	if err != nil || l == nil {
		return err
	}
	for _, path := range l.lost {
		g.reportDropped(fmt.Sprintf("%.600s", path), lostCallback)
	}
	// They go ahead of a start that has been asked for already.
	for _, j := range l.jobs {
		if j.to.queued++; j.outside {
			j.to.outside++
		}
	}
	g.queue = append(l.jobs, g.queue...)
	l.restoreParked()
	destinies, err := g.destinies(g.cfg.Namespace)
	if err == nil {
		err = g.runAgain(g.cfg.Namespace, destinies, renames(destinies), restoring)
	}
	if err != nil {
		return err
	}
	g.transit.review(nil)
	l.restoreWaiting()
	l.found = nil
	return nil
}

// readState gives nil if there are no records.
func (g *Group) readState(saved iter.Seq2[string, []byte], budget int64) (*loader, error) {
	g.saver = g.newSaver()
	l := &loader{saver: g.saver, reader: g.saver.records.NewReader(saved, budget), byRoot: map[uint64]*neuron{}, listening: map[*neuron]bool{}}
	if l.reader.Empty() {
		return nil, nil
	}
	l.found = map[uint64]*timer{}
	var version uint64
	l.reader.Root(groupKey, func(d *keep.Decoder) { version = l.decodeGroup(d) })
	if version > stateVersion {
		return nil, fmt.Errorf("cannot read the neurons' state: it is of version %d, and this program knows %d: upgrade paranode", version, stateVersion)
	}
	switch err := l.readAll(); {
	case errors.Is(err, keep.ErrTooLarge):
		return nil, fmt.Errorf("cannot read the neurons' state: %w: raise --max-memory", err)
	case err != nil:
		return nil, fmt.Errorf("cannot read the neurons' state: it is damaged: %w: restore a copy", err)
	}
	return l, nil
}

func (l *loader) readAll() error {
	// Neurons come before the jobs that name them.
	for _, key := range l.reader.Roots() {
		l.reader.Root(key, func(d *keep.Decoder) { l.decodeRoot(key, d) })
	}
	if err := l.reader.Finish(); err != nil {
		return err
	}
	for _, key := range l.stale {
		l.records.Delete(key)
	}
	slices.SortStableFunc(l.savedTimers, func(a, b savedTimer) int { return cmp.Compare(a.order, b.order) })
	for _, t := range l.savedTimers {
		if err := l.restoreTimer(t); err != nil {
			return err
		}
	}
	return l.reader.Err()
}

func (l *loader) decodeRoot(key string, d *keep.Decoder) {
	switch key[:strings.IndexByte(key, '/')+1] {
	case neuronKey:
		if n := l.decodeNeuron(d); key != numbered(neuronKey, n.root) || n.root == 0 {
			d.Fail("is under another neuron's key")
		}
		return
	case timerKey:
		if t := l.decodeTimer(d); t.timer != nil {
			if l.savedTimers = append(l.savedTimers, t); key != numbered(timerKey, t.id) {
				d.Fail("is under another timer's key")
			}
			return
		}
	case jobKey:
		l.decodeJob(d)
	case detainedKey:
		l.decodeDetained(d)
	case parkedKey:
		l.decodeParked(d)
	case transitKey:
		l.decodeTransit(key, d)
	default:
		d.Fail("is of an unknown kind")
	}
	// The next checkpoint saves what is left of these anew.
	l.stale = append(l.stale, key)
}

func (l *loader) decodeGroup(d *keep.Decoder) (version uint64) {
	if version = d.Uint(); version != stateVersion {
		d.Fail("has no version")
		return version
	}
	g := l.g
	g.generation, l.clock = d.ID(), decodeTime(d)
	l.base = l.clock - g.now
	decodeRandom(d, g.vm.Random())
	if shared := d.OpenTable(sharedLabel, false); shared != nil {
		g.shared = shared
	}
	return version
}

func decodeRandom(d *keep.Decoder, random *rand.PCG) {
	if random.UnmarshalBinary(d.Bytes()) != nil {
		d.Fail("has no random generator")
	}
}

func (l *loader) decodeNeuron(d *keep.Decoder) *neuron {
	g := l.g
	n := &neuron{path: d.Text(), home: g.cfg.Namespace, state: dormant}
	if id := d.Text(); id == builtins.ID {
		n.home = builtins
	} else if id != "" {
		n.home = &Namespace{ID: id, Manifest: &Manifest{}} // the reload looks for it
	}
	n.name = g.nameOf(n.home, n.path)
	n.root, n.digest, n.order, n.version, n.rested = d.Uint(), d.Uint(), d.ID(), d.Uint(), d.ID()
	var listening bool
	d.Flags(&n.library, &n.broken, &n.ownHandler, &listening, &n.late)
	decodeRandom(d, &n.random)
	for range d.Count(maxFormer) {
		n.former = append(n.former, d.Text())
	}
	n.env, n.input = d.OpenTable(n.name+": ", true), d.OpenTable(n.name+": input", false)
	if export, ok := d.Value(n.name + ": export").(*lua.LTable); ok {
		n.export = export
	}
	if n.ownHandler {
		n.handler = d.Value(n.name + ": NPL.this")
	}
	for count := d.Count(2 * maxConditions); count > 0 && l.reader.Charge(recordBytes); count-- {
		n.conditions = append(n.conditions, l.decodeCondition(d))
	}
	for count := d.Uint(); count > 0 && l.reader.Charge(2*recordBytes); count-- {
		s := &setup{key: d.Uint(), timer: l.timerWith(d.ID())}
		s.timer.setup, n.setups = s, append(n.setups, s)
	}
	l.reader.Charge(neuronBytes)
	if l.woken += wokenBytes / 2; l.woken <= rerunShare*g.cfg.Limits.Memory {
		l.reader.Charge(-wokenBytes / 2) // it may have been asleep, and so much smaller
	}
	l.byRoot[n.root], l.listening[n] = n, listening
	g.dormant, g.loads = append(g.dormant, n), max(g.loads, n.order)
	return n
}

func (l *loader) decodeCondition(d *keep.Decoder) *condition {
	c := &condition{}
	d.Flags(&c.given)
	for count := d.Count(maxConditions); count > 0 && l.reader.Charge(fieldBytes); count-- {
		var arrived bool
		c.fields = append(c.fields, d.Text())
		if d.Flags(&arrived); !arrived {
			c.missing++
		}
		c.arrived = append(c.arrived, arrived)
	}
	return c
}
