package mail

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// town is some sites in virtual time, and a world whose groups may run on any.
type town struct {
	t       *testing.T
	sites   []*site
	charter hosting.Charter
	claims  map[string]hosting.Claim
	actors  []*actor
}

func inTown(t *testing.T, sites int, play func(w *town)) {
	synctest.Test(t, func(t *testing.T) {
		w := &town{t: t, claims: map[string]hosting.Claim{}}
		for range sites {
			w.sites = append(w.sites, newSite())
		}
		key, _, _ := crypto.GenerateEd25519Key(nil)
		anywhere := []string{npl.AnyHost}
		w.charter = must(hosting.Issue(key, 1, w.sites[0].id, []npl.HostedGroup{{Name: "a", Hosts: anywhere}, {Name: "b", Hosts: anywhere}}))
		for _, s := range w.sites {
			w.boot(s, false)
		}
		play(w)
	})
}

// records are what checkpoints have come to.
type records map[string][]byte

func (r records) put(key string, value []byte) {
	if r[key] = value; value == nil {
		delete(r, key)
	}
}

func (r records) sorted() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, key := range slices.Sorted(maps.Keys(r)) {
			if !yield(key, r[key]) {
				return
			}
		}
	}
}

// actor is a group that sends numbered letters and lists those that it gets. If it is
// hosted it is checkpointed, as a runner would do it.
type actor struct {
	*Box
	town    *town
	at      *site
	address npl.Endpoint
	durable bool
	// deaf actors take no mail.
	deaf bool
	tally
	// ran is like got, but no kill takes anything from it.
	ran     map[string][]int
	bounces []bounce
	from    npl.Sender

	// disk has the checkpoints of this start, after what it was restored from. Each is safe
	// diskTime after it was taken.
	disk     []image
	diskTime time.Duration
	synced   int
	// puts counts the records that have been put.
	puts int
}

// tally is an actor's state, by the group of the other end.
type tally struct {
	sent map[string]int
	got  map[string][]int
}

func (t tally) clone() tally {
	c := tally{maps.Clone(t.sent), maps.Clone(t.got)}
	for from, got := range c.got {
		c.got[from] = slices.Clip(got)
	}
	return c
}

type image struct {
	tally
	mail  records
	taken time.Time
}

func (w *town) newActor(address npl.Endpoint) *actor {
	a := &actor{town: w, address: address, ran: map[string][]int{}, diskTime: 10 * time.Millisecond}
	a.tally = tally{map[string]int{}, map[string][]int{}}
	a.disk = []image{{tally: a.clone(), mail: records{}}}
	w.actors = append(w.actors, a)
	return a
}

func (w *town) player(at int) *actor {
	a := w.newActor(npl.Endpoint{Node: w.sites[at].id.String(), Namespace: w.charter.Namespace})
	a.at = w.sites[at]
	a.Box = must(a.at.Open(w.charter.Namespace, npl.PlayerGroup, nil, 0))
	return a
}

func (w *town) hosted(group string, at int, durable bool) *actor {
	a := w.newActor(npl.Endpoint{Namespace: w.charter.Namespace, Group: group})
	a.durable = durable
	a.start(at)
	w.tell(a, w.sites...)
	return a
}

// claim has a site claim the actor's group, which only that site knows.
func (a *actor) claim(s *site) (sealed []byte, epoch uint64) {
	w, group := a.town, a.address.Group
	if epoch = w.claims[group].Epoch; w.claims[group].Host != s.id {
		epoch++
	}
	sealed = must(hosting.SignClaim(s.key, w.charter, group, epoch))
	w.claims[group] = must(hosting.ParseClaim(sealed))
	w.tell(a, s)
	return sealed, epoch
}

func (w *town) tell(about *actor, sites ...*site) {
	for _, s := range sites {
		s.cfg.Hosts.Believe(w.claims[about.address.Group])
	}
}

// start runs the actor from its last checkpoint.
func (a *actor) start(at int) {
	a.at = a.town.sites[at]
	claim, epoch := a.claim(a.at)
	last := a.disk[len(a.disk)-1]
	a.disk, a.synced, a.tally = []image{{tally: last.tally, mail: last.mail}}, 0, last.clone()
	a.Box = must(a.at.Open(a.address.Namespace, a.address.Group, claim, epoch))
	if err := a.Restore(last.mail.sorted()); err != nil {
		a.town.t.Fatal(err)
	}
	a.Keep(a.durable)
}

// stop ends it cleanly, with no time to settle.
func (a *actor) stop() {
	a.Suspend(a)
	a.checkpoint()
	a.Box = nil
}

// kill silences a site. Its groups keep their safe checkpoints, and lucky more.
func (w *town) kill(s *site, lucky int) {
	s.process.Load().dead.Store(true)
	for _, a := range w.actors {
		if a.at == s && a.Box != nil {
			a.Box, a.disk = nil, a.disk[:min(len(a.disk), a.safe()+1+lucky)]
		}
	}
}

func (a *actor) safe() int {
	for a.synced+1 < len(a.disk) && time.Since(a.disk[a.synced+1].taken) >= a.diskTime {
		a.synced++
	}
	return a.synced
}

func (a *actor) checkpoint() {
	next := image{a.clone(), maps.Clone(a.disk[len(a.disk)-1].mail), time.Now()}
	a.Checkpoint(func(key string, value []byte) { a.puts++; next.mail.put(key, value) })
	a.disk = append(a.disk, next)
	a.Filed(uint64(len(a.disk) - 1))
}

func (a *actor) round() {
	if !a.deaf {
		a.Drain(a)
	}
	if a.Flush(); a.address.Node != "" {
		return
	}
	a.Release(uint64(a.safe()))
	if _, urgent := a.Due(); urgent || time.Since(a.disk[len(a.disk)-1].taken) >= 500*time.Millisecond {
		a.checkpoint()
	}
}

// pass runs the actors for a time.
func (w *town) pass(d time.Duration) {
	for step := max(2*time.Millisecond, d/200); d > 0; d -= step {
		for _, a := range w.actors {
			if a.Box != nil {
				a.round()
			}
		}
		time.Sleep(step)
		synctest.Wait()
	}
}

func (a *actor) write(to *actor, letters int) {
	for range letters {
		a.sent[to.address.Group]++
		body := strconv.AppendInt(nil, int64(a.sent[to.address.Group]), 10)
		if !a.Send(to.address, npl.Letter{To: "to.npl", From: "from.npl", Body: body}) {
			a.town.t.Fatal("a letter was refused")
		}
	}
}

func numberOf(l npl.Letter) int { return must(strconv.Atoi(string(l.Body))) }

func (a *actor) Receive(from npl.Sender, letters []npl.Letter) int {
	if a.from = from; from.Hosted != (from.Group != npl.PlayerGroup) {
		a.town.t.Errorf("letters came from %+v", from)
	}
	for _, l := range letters {
		if !isBlank(l) {
			a.got[from.Group] = append(a.got[from.Group], numberOf(l))
			a.ran[from.Group] = append(a.ran[from.Group], numberOf(l))
		}
	}
	return len(letters)
}

func (a *actor) Bounce(l npl.Letter, why npl.Failure, cause string) {
	a.bounces = append(a.bounces, bounce{l, why, cause})
}

// expect checks the numbers that the actor has had from another.
func (a *actor) expect(from *actor, want ...int) {
	a.town.t.Helper()
	if got := a.got[from.address.Group]; !slices.Equal(got, want) {
		a.town.t.Fatalf("%q has had %v from %q, want %v", a.address.Group, got, from.address.Group, want)
	}
}

// expectAll checks that two actors have each had just what the other has sent.
func expectAll(a, b *actor) {
	t := a.town.t
	t.Helper()
	for to, from := range map[*actor]*actor{a: b, b: a} {
		if len(from.bounces) > 0 {
			t.Fatalf("%d letters of %q came back: %s", len(from.bounces), from.address.Group, from.bounces[0].cause)
		}
		got := to.got[from.address.Group]
		for i, n := range got {
			if n != i+1 {
				t.Fatalf("%q had letter %d from %q where %d was due", to.address.Group, n, from.address.Group, i+1)
			}
		}
		if sent := from.sent[to.address.Group]; len(got) != sent {
			t.Fatalf("%q had %d of the %d letters from %q", to.address.Group, len(got), sent, from.address.Group)
		}
	}
}
