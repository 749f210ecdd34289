package npl

import (
	"maps"
	"slices"
	"time"
)

// When a release puts a neuron in another hosted group, its state follows as a parcel.
//
// The giver packs the neuron and forgets it, in one checkpoint, and sends the parcel once
// that is safe. The taker unpacks it and notes its number, in one checkpoint, and gives a
// receipt once that is safe. Both repeat themselves until they are answered, so a crash
// at any step only delays the move. Meanwhile the giver forwards the neuron's mail, and the
// taker holds that of all its new neurons until each giver has said that it is clear.
//
// Groups reach a release at different times, and may skip some. So each dispatch has its
// sender's version of the layout, and a group that is behind does not act on it.

const (
	// maxHeld is the mail that may wait for neurons' state, which is twice what a sender
	// can queue for one neuron.
	maxHeld = 16 << 20
	// maxPlaceless is how much of that may be for neurons of other groups, which anyone can send.
	maxPlaceless = maxHeld / 16
	// parcelPiece is what a parcel is sent and saved in: under a second on a slow line.
	parcelPiece = 256 << 10
	// transitRetry is how long a group waits for another before it asks again.
	transitRetry = time.Second
	// transitWarning is how long it waits before the log says so.
	transitWarning = 5 * time.Second
	// strayPatience is how long mail for another group's neuron waits for the release that
	// its sender may have had first.
	strayPatience = 5 * time.Second
	// maxResidencies is how many releases in a row a waiting group tells its old neurons by.
	maxResidencies = 16
)

// Transfer says that a release moved neurons from one hosted group to another. One from a
// group to itself says that the release added it, so that any state it has is out of date.
type Transfer struct {
	From, To string
	// Seq is that release's sequence number.
	Seq uint64
}

// layout is how a release's groups came by their neurons.
type layout struct {
	// version is the Seq of the latest Transfer that there has been, or 0 if it is unknown.
	version   uint64
	transfers []Transfer
}

// WithTransfers gives a copy of the namespace in whose hosted groups state follows the
// neurons. latest is the Seq of the last Transfer up to its release, or 0 if that is unknown.
func (ns *Namespace) WithTransfers(transfers []Transfer, latest uint64) *Namespace {
	with := *ns
	with.layout = &layout{latest, transfers}
	return &with
}

func (m *Manifest) group(name string) (HostedGroup, bool) {
	if at := slices.IndexFunc(m.Groups, func(g HostedGroup) bool { return g.Name == name }); at >= 0 {
		return m.Groups[at], true
	}
	return HostedGroup{}, false
}

// transit is a group's part in moving neurons.
type transit struct {
	g *Group
	transitState
	// busy says that slices must call step, and stirred that one should come at once.
	busy, stirred bool
	// due is when to ask again, and since when the group began to wait.
	due, since time.Duration
	warned     bool
	// givers are the groups that have yet to say that they are clear.
	givers []string
	// askers want to hear when this one is, up to a Seq.
	askers map[string]uint64

	leaving  []*neuron
	parcels  []*parcel
	arriving map[string]*arrival

	// held mail is counted by its path in heldFor. delivering is on its way into the queue.
	held       []*stray
	heldFor    map[string]int
	heldBytes  int
	lastHeld   uint64
	delivering *stray

	milestone, secured uint64
	// saved has the keys of its records, which changed says are out of date.
	saved   map[string]bool
	changed bool
}

func (g *Group) startTransit() {
	g.transit = transit{g: g, transitState: transitState{Cleared: map[string]uint64{}, Taken: map[string]uint64{}},
		askers: map[string]uint64{}, arriving: map[string]*arrival{}, heldFor: map[string]int{}, saved: map[string]bool{}}
	g.transit.review(nil)
}

func (t *transit) layout() *layout {
	if t.g.cfg.Group == PlayerGroup {
		return nil
	}
	return t.g.cfg.Namespace.layout
}

func (t *transit) version() uint64 {
	if l := t.layout(); l != nil {
		return l.version
	}
	return 0
}

// gives says whether a group has given neurons to another.
func (t *transit) gives(group string) bool {
	return t.layout() != nil && slices.ContainsFunc(t.layout().transfers, func(tr Transfer) bool { return tr.From == group && tr.To != group })
}

// awaited lists the Transfers to this group that may not be over.
func (t *transit) awaited() (open []Transfer) {
	if l := t.layout(); l != nil {
		for _, tr := range l.transfers {
			if _, exists := t.g.cfg.Namespace.Manifest.group(tr.From); exists && tr.From != tr.To && tr.To == t.g.cfg.Group && tr.Seq > t.Cleared[tr.From] {
				open = append(open, tr)
			}
		}
	}
	return open
}

// awaits says whether the state of one of the group's neurons may still be elsewhere.
func (t *transit) awaits(path string) bool {
	return len(t.givers) > 0 && (len(t.Residents) == 0 || slices.ContainsFunc(t.Residents, func(s selection) bool { return !s.match(path) }))
}

// review follows a start, and a switch from the release before, which is otherwise nil.
func (t *transit) review(before *Namespace) {
	if t.layout() == nil {
		return
	}
	g, waited := t.g, len(t.givers) > 0
	if t.countGivers(); len(t.givers) > 0 && before != nil && (!waited || len(t.Residents) > 0) {
		own, _ := before.Manifest.group(g.cfg.Group)
		if !slices.ContainsFunc(t.Residents, func(s selection) bool { return slices.Equal(s, own.files) }) {
			t.Residents = append(t.Residents, own.files)
		}
		if t.changed = true; len(t.Residents) > maxResidencies {
			t.Residents = nil
		}
	}
	if slices.ContainsFunc(t.layout().transfers, func(tr Transfer) bool { return tr.From == tr.To && tr.To == g.cfg.Group && tr.Seq > t.Version }) {
		t.Residents = nil
	}
	if _, installed := g.cfg.Router.(*answerRelay); !installed && len(t.layout().transfers) > 0 {
		g.cfg.Router = &answerRelay{g.cfg.Router, t}
	}
	for _, a := range t.arriving {
		a.failed = false
	}
	for _, p := range t.parcels {
		p.stuck = false
	}
	if t.version() != t.Version || before == nil && t.Version != 0 {
		t.Version = t.version()
		t.reach()
	}
	if t.busy || len(t.givers)+len(t.parcels)+len(t.held) > 0 {
		t.due, t.since, t.warned = 0, -1, false
		t.stir()
	}
}

func (t *transit) countGivers() {
	t.givers = nil
	for _, tr := range t.awaited() {
		if !slices.Contains(t.givers, tr.From) {
			t.givers = append(t.givers, tr.From)
		}
	}
	if len(t.givers) == 0 && t.Residents != nil {
		t.Residents, t.changed = nil, true
	}
}

func (t *transit) stir() { t.busy, t.stirred = true, true }

// reach notes a change that no other group may hear of until it is safe.
func (t *transit) reach() { t.milestone, t.changed = t.milestone+1, true }

// Milestone rises when the group is waiting for a checkpoint to be safe. Its host should
// take one soon, and call Secure with the number that it had then.
func (g *Group) Milestone() uint64 { return g.transit.milestone }

// Secure says that no crash can undo what the group had done by a Milestone.
func (g *Group) Secure(milestone uint64) {
	if t := &g.transit; milestone > t.secured {
		t.secured, t.stirred = milestone, t.busy
	}
}

// InTransit says that state is on its way to or from the group.
func (g *Group) InTransit() bool { return len(g.transit.givers)+len(g.transit.parcels) > 0 }

// step comes just before a slice takes its queue.
func (t *transit) step() {
	g := t.g
	// What was queued a moment ago must not overtake what is held.
	t.holdQueued(func(j *job) bool { return t.awaits(j.to.path) || !j.outside && !j.relayed && t.heldFor[j.to.path] > 0 })
	again := g.now >= t.due
	if !again && !t.stirred {
		return
	}
	if t.stirred = false; again {
		t.due = g.now + transitRetry
	}
	t.unpackArrivals()
	t.takeBack()
	t.routeHeld()
	if t.secured == t.milestone {
		t.sendParcels(again)
		t.sendReceipts()
		t.answerAskers(again)
	}
	if again {
		t.askGivers()
	}
	t.holdQueued(func(j *job) bool { return t.awaits(j.to.path) }) // which top levels have just sent
	t.busy = len(t.givers)+len(t.askers)+len(t.parcels)+len(t.arriving)+len(t.held) > 0
}

// next is when a busy transit wants a slice.
func (t *transit) next() time.Duration {
	if t.stirred {
		return t.g.now
	}
	return t.due
}

func (t *transit) askGivers() {
	if t.since < 0 {
		t.since = t.g.now
	}
	wanted := map[string]uint64{}
	for _, tr := range t.awaited() {
		wanted[tr.From] = tr.Seq
	}
	for _, giver := range t.givers {
		t.send(giver, dispatch{Kind: askClear, Through: wanted[giver]})
	}
	if len(t.givers) > 0 && !t.warned && t.g.now-t.since >= transitWarning {
		t.warned = true
		t.g.notice("mail for the neurons that have moved here is waiting for their state: groups %q must be running the newest release", t.givers)
	}
}

// answerAskers tells each the last Transfer from here that is over. That needs those to
// here to be over that came before it, since a neuron may be passing through.
func (t *transit) answerAskers(again bool) {
	if len(t.parcels) > 0 {
		return
	}
	through := t.version()
	for _, tr := range t.awaited() {
		through = min(through, tr.Seq)
	}
	for _, asker := range slices.Sorted(maps.Keys(t.askers)) {
		if again || through >= t.askers[asker] {
			t.send(asker, dispatch{Kind: tellClear, Through: through})
			delete(t.askers, asker)
		}
	}
}

func (t *transit) hearClear(giver string, through uint64) {
	if through > t.Cleared[giver] {
		t.Cleared[giver], t.changed = through, true
		t.countGivers()
		t.stir()
	}
}
