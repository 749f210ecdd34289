package hosting

import (
	"slices"
	"sync"

	"github.com/libp2p/go-libp2p/core/peer"
)

// Table is what a node believes about the hosts of the namespaces that it has
// chosen to know. The zero value is empty, and safe for concurrent use.
type Table struct {
	mu       sync.Mutex
	known    map[string]*belief
	watchers []func(namespace, group string)
}

type belief struct {
	charter Charter
	claims  map[string]Claim
}

// Watch has fn called, on a goroutine of its own, whenever a group's host or epoch has
// changed. fn must not block.
func (t *Table) Watch(fn func(namespace, group string)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers = append(t.watchers, fn)
}

func (t *Table) tell(namespace, group string) {
	for _, fn := range t.watchers {
		go fn(namespace, group)
	}
}

// Learn takes a charter, unless a later one is known.
func (t *Table) Learn(charter Charter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if b := t.known[charter.Namespace]; b != nil {
		t.amend(b, charter)
		return
	}
	if t.known == nil {
		t.known = map[string]*belief{}
	}
	t.known[charter.Namespace] = &belief{charter: charter, claims: map[string]Claim{}}
}

func (t *Table) amend(b *belief, charter Charter) {
	if charter.Seq() <= b.charter.Seq() {
		return
	}
	groups := slices.Concat(b.charter.Groups(), charter.Groups())
	slices.Sort(groups)
	before := *b
	b.charter, b.claims = charter, map[string]Claim{}
	for _, group := range slices.Compact(groups) {
		if claim, ok := before.claims[group]; ok && charter.allows(group, claim.Host) {
			b.claims[group] = claim
		}
		if b.tenure(group) != before.tenure(group) {
			t.tell(charter.Namespace, group)
		}
	}
}

func (b *belief) tenure(group string) Tenure {
	if claim, ok := b.claims[group]; ok {
		return claim.Tenure()
	}
	return Tenure{Host: b.charter.FirstHost(group)}
}

// Charter is the newest that is known, or zero.
func (t *Table) Charter(namespace string) Charter {
	t.mu.Lock()
	defer t.mu.Unlock()
	if b := t.known[namespace]; b != nil {
		return b.charter
	}
	return Charter{}
}

// Claim is the one that is believed, or zero.
func (t *Table) Claim(namespace, group string) Claim {
	t.mu.Lock()
	defer t.mu.Unlock()
	if b := t.known[namespace]; b != nil {
		return b.claims[group]
	}
	return Claim{}
}

// Host says where a group runs, and the epoch if a claim has told it. The host
// is empty if the group is unknown.
func (t *Table) Host(namespace, group string) (host peer.ID, epoch uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	b := t.known[namespace]
	if b == nil {
		return "", 0
	}
	current := b.tenure(group)
	return current.Host, current.Epoch
}

// Believe says whether a claim is true, and remembers it if so. A claim about
// a namespace that is not known is never believed, so strangers add nothing.
func (t *Table) Believe(claim Claim) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	b := t.known[claim.Charter.Namespace]
	if b == nil {
		return false
	}
	t.amend(b, claim.Charter)
	if !b.charter.allows(claim.Group, claim.Host) {
		return false
	}
	current, ok := b.claims[claim.Group]
	if (!ok || claim.Tenure().Outranks(current.Tenure())) && InReach(claim.Epoch, current.Epoch) {
		b.claims[claim.Group] = claim
		t.tell(claim.Charter.Namespace, claim.Group)
		return true
	}
	// Epochs decide between nodes. A host whose home was restored may have a lower one.
	return ok && claim.Host == current.Host
}
