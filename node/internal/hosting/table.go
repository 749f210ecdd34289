package hosting

import (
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
	hosts   map[string]tenure
}

type tenure struct {
	host  peer.ID
	epoch uint64
}

// Watch has fn called, on a goroutine of its own, whenever a group's host or epoch has
// changed. fn must not block.
func (t *Table) Watch(fn func(namespace, group string)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers = append(t.watchers, fn)
}

// Learn takes a charter, unless a later one is known.
func (t *Table) Learn(charter Charter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if b := t.known[charter.Namespace]; b != nil {
		b.update(charter)
		return
	}
	if t.known == nil {
		t.known = map[string]*belief{}
	}
	t.known[charter.Namespace] = &belief{charter: charter, hosts: map[string]tenure{}}
}

func (b *belief) update(charter Charter) {
	if charter.terms.Seq <= b.charter.terms.Seq {
		return
	}
	b.charter = charter
	for group, current := range b.hosts {
		if !charter.allows(group, current.host) {
			delete(b.hosts, group)
		}
	}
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
	if current, ok := b.hosts[group]; ok {
		return current.host, current.epoch
	}
	return b.charter.FirstHost(group), 0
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
	b.update(claim.Charter)
	if !b.charter.allows(claim.Group, claim.Host) {
		return false
	}
	current, ok := b.hosts[claim.Group]
	inReach := claim.Epoch > current.epoch && claim.Epoch-current.epoch <= maxEpochJump || !ok && claim.Epoch <= maxFirstEpoch
	if inReach {
		b.hosts[claim.Group] = tenure{claim.Host, claim.Epoch}
		for _, fn := range t.watchers {
			go fn(claim.Charter.Namespace, claim.Group)
		}
	}
	// Epochs decide between nodes. A host whose home was restored counts again from 1.
	return inReach || ok && claim.Host == current.host
}
