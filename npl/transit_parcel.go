package npl

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// parcel is the state of neurons that have left, until their new group has it safe.
type parcel struct {
	_  struct{} `cbor:",toarray"`
	ID uint64
	To string

	data []byte
	// sent says that the taker has been asked, and probed that no data has gone since.
	sent, probed bool
	// offset is how much the taker last had.
	offset uint64
	// stuck says that it could not be taken back in this release.
	stuck bool
}

// arrival is the parcel that is coming from a group.
type arrival struct {
	id, size uint64
	data     []byte
	// failed says that it cannot be unpacked in this release.
	failed bool
}

// leaves notes a neuron that is about to become dormant, if its state is to follow it.
func (t *transit) leaves(n *neuron) {
	if n.rested == 0 && t.destination(n) != PlayerGroup {
		t.leaving = append(t.leaving, n)
	}
}

// destination is PlayerGroup for a neuron whose state stays here.
func (t *transit) destination(n *neuron) string {
	g, ns := t.g, t.g.cfg.Namespace
	if !t.gives(g.cfg.Group) || n.home.ID != ns.ID {
		return PlayerGroup
	}
	path, err := ns.scriptOrHeir(g.ctx, n.path)
	fate, told := ns.Manifest.FateOf(n.path)
	if group := ns.Manifest.GroupOf(path); err == nil && group != g.cfg.Group && (!told || fate.Heir != "") {
		return group
	}
	return PlayerGroup
}

// packLeaving makes one parcel for each group, so that neurons which go together still
// share their tables.
func (t *transit) packLeaving() {
	if len(t.leaving) == 0 {
		return
	}
	bound := map[string][]*neuron{}
	for _, n := range t.leaving {
		bound[t.destination(n)] = append(bound[t.destination(n)], n)
	}
	for _, to := range slices.Sorted(maps.Keys(bound)) {
		t.parcels = append(t.parcels, &parcel{ID: rand.Uint64() | 1, To: to, data: t.g.pack(bound[to], to)})
	}
	for _, n := range t.leaving {
		t.g.free(n)
	}
	t.leaving = nil
	t.g.sweepSuspended()
	t.reach()
	t.stir()
}

// sendParcels starts the first for each group, and with again asks how it stands.
func (t *transit) sendParcels(again bool) {
	var served []string
	for _, p := range t.parcels {
		if slices.Contains(served, p.To) || t.version() == 0 {
			continue
		}
		if served = append(served, p.To); !p.sent {
			t.sendPart(p)
		} else if again {
			t.probe(p)
		}
	}
}

func (t *transit) probe(p *parcel) {
	p.probed = true
	t.send(p.To, dispatch{Kind: parcelPart, Parcel: p.ID, Size: uint64(len(p.data))})
}

func (t *transit) sendPart(p *parcel) {
	p.sent, p.probed = true, false
	rest := p.data[p.offset:]
	t.send(p.To, dispatch{Kind: parcelPart, Parcel: p.ID, Size: uint64(len(p.data)), Offset: p.offset, Data: rest[:min(len(rest), parcelPiece)]})
}

func (t *transit) receiveReceipt(taker string, d dispatch) {
	at := slices.IndexFunc(t.parcels, func(p *parcel) bool { return p.ID == d.Parcel && p.To == taker && p.sent })
	if at < 0 {
		return
	}
	switch p := t.parcels[at]; {
	case d.Taken:
		// The taker remembers only the last, so this must be forgotten before the next goes.
		t.parcels = slices.Delete(t.parcels, at, at+1)
		t.reach()
		t.stir()
	case d.Offset < uint64(len(p.data)) && (d.Offset > p.offset || p.probed):
		p.offset = d.Offset
		t.sendPart(p)
	}
}

func (t *transit) receivePart(giver string, d dispatch) {
	a := t.arriving[giver]
	if a == nil || a.id != d.Parcel {
		a = &arrival{id: d.Parcel, size: d.Size}
		if t.arriving[giver], t.busy = a, true; d.Size > uint64(2*t.g.cfg.Limits.Memory) {
			a.size, a.failed = 0, true
			t.g.notice("the state of the neurons from group %q is too large for this one: raise --max-memory, or move them back", giver)
		}
	}
	if have := uint64(len(a.data)); d.Offset == have && have+uint64(len(d.Data)) <= a.size {
		a.data = append(a.data, d.Data...)
	}
	if t.Taken[giver] == a.id || uint64(len(a.data)) == a.size {
		t.stir()
	} else {
		t.send(giver, dispatch{Kind: parcelReceipt, Parcel: a.id, Offset: uint64(len(a.data))})
	}
}

// unpackArrivals gives no receipt for one that fails, so its giver keeps it.
func (t *transit) unpackArrivals() {
	for _, giver := range slices.Sorted(maps.Keys(t.arriving)) {
		a := t.arriving[giver]
		if a.failed || t.Taken[giver] == a.id || uint64(len(a.data)) < a.size {
			continue
		}
		if a.failed = !t.g.unpack(a.data, giver); !a.failed {
			t.Taken[giver], a.data = a.id, nil
			t.reach()
		}
	}
}

func (t *transit) sendReceipts() {
	for _, giver := range slices.Sorted(maps.Keys(t.arriving)) {
		if a := t.arriving[giver]; t.Taken[giver] == a.id {
			t.send(giver, dispatch{Kind: parcelReceipt, Parcel: a.id, Taken: true})
			delete(t.arriving, giver)
		} else if !t.gives(giver) {
			delete(t.arriving, giver)
		}
	}
}

// takeBack unpacks here the parcels that no group would take, as after a rollback.
func (t *transit) takeBack() {
	for _, p := range slices.Clone(t.parcels) {
		if _, exists := t.g.cfg.Namespace.Manifest.group(p.To); p.stuck || exists && t.gives(t.g.cfg.Group) {
			continue
		}
		if p.stuck = !t.g.unpack(p.data, t.g.cfg.Group); !p.stuck {
			t.parcels = slices.DeleteFunc(t.parcels, func(other *parcel) bool { return other == p })
			t.reach()
		}
	}
}
