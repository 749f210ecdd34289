package succession

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
)

const step = 50 * time.Millisecond

// state is a ledger's, as the list of the writes that made it.
type state struct {
	ledger.Mark
	parent *state
}

func (s *state) descends(from *state) bool {
	for s != nil && s.Index > from.Index {
		s = s.parent
	}
	return s == from
}

// member of a cluster: a node, with what a crash spares and what it does not.
type simNode struct {
	id     peer.ID
	place  hosting.Placement
	memory Memory
	disk   *state
	forks  []*state

	machine *Machine
	born    time.Duration
	plan    Plan
	// head is the running group's state, and unconfirmed its writes that wait to be safe.
	head        *state
	unconfirmed []*state
	stopAt      time.Duration
	leaveBy     time.Duration
	frozenUntil time.Duration
	told        Status
	toldAt      time.Duration
	side        int
	idle        bool
}

// packet is a status, or a copy of the sender's state.
type packet struct {
	at       time.Duration
	from, to *simNode
	status   *Status
	copy     *state
}

// cluster does for its machines what package keeper does, on a network that it can cut.
type cluster struct {
	t       testing.TB
	luck    *rand.Rand
	now     time.Duration
	nodes   []*simNode
	empty   *state
	flying  []packet
	arrival map[[2]peer.ID]time.Duration
	delay   time.Duration
	// confirmed are the writes whose replies have left, and lonely those of them that
	// had no standby.
	confirmed []*state
	lonely    map[*state]bool
	starts    int
	diary     []string
}

func newCluster(t testing.TB, seed uint64, place hosting.Placement, ids ...peer.ID) *cluster {
	c := &cluster{t: t, luck: rand.New(rand.NewPCG(seed, 1)), empty: &state{}, arrival: map[[2]peer.ID]time.Duration{}, lonely: map[*state]bool{}}
	for _, id := range ids {
		c.nodes = append(c.nodes, &simNode{id: id, place: place, disk: c.empty})
	}
	return c
}

func (c *cluster) note(format string, args ...any) {
	c.diary = append(c.diary, fmt.Sprintf("%8v ", c.now)+fmt.Sprintf(format, args...))
}

func (c *cluster) fail(format string, args ...any) {
	c.t.Helper()
	for _, n := range c.nodes {
		c.note("%s: up %v, runs %v, %s, disk %+v, backs %q, source %q", string(n.id), n.machine != nil, n.head != nil, show(n.memory.Tenure),
			n.disk.Mark, string(n.plan.Status.Backs), string(n.plan.Source))
	}
	c.t.Fatalf("%s\n%s", fmt.Sprintf(format, args...), strings.Join(c.diary, "\n"))
}

func show(t hosting.Tenure) string { return fmt.Sprintf("%s@%d", string(t.Host), t.Epoch) }

func (c *cluster) node(id peer.ID) *simNode {
	return c.nodes[slices.IndexFunc(c.nodes, func(n *simNode) bool { return n.id == id })]
}

func (c *cluster) boot(ids ...peer.ID) {
	for _, id := range ids {
		if n := c.node(id); n.machine == nil {
			c.note("%s boots", string(id))
			n.machine, n.born, n.plan, n.told = New(id, n.place, n.memory, n.disk.Mark), c.now, Plan{}, Status{}
			n.machine.SetReady(true)
		}
	}
}

func (c *cluster) kill(id peer.ID) {
	c.note("%s is down", string(id))
	n := c.node(id)
	n.machine, n.head, n.unconfirmed, n.stopAt, n.leaveBy, n.frozenUntil = nil, nil, nil, 0, 0, 0
	c.flying = slices.DeleteFunc(c.flying, func(p packet) bool { return p.to == n })
}

func (c *cluster) leave(id peer.ID) {
	if n := c.node(id); n.machine != nil && n.leaveBy == 0 {
		c.note("%s leaves", string(id))
		n.machine.Leave()
		n.leaveBy = c.now + 5*time.Second
	}
}

func (c *cluster) amend(n *simNode, place hosting.Placement) {
	if n.place = place; n.machine != nil {
		n.machine.SetPlacement(place)
	}
}

// cut puts nodes on one side of a partition, and the rest on the other.
func (c *cluster) cut(ids ...peer.ID) {
	c.note("cut off: %q", fmt.Sprintf("%s", toStrings(ids)))
	for _, n := range c.nodes {
		if n.side = 0; slices.Contains(ids, n.id) {
			n.side = 1
		}
	}
}

func toStrings(ids []peer.ID) (texts []string) {
	for _, id := range ids {
		texts = append(texts, string(id))
	}
	return texts
}

func (c *cluster) hosts() (hosts []*simNode) {
	for _, n := range c.nodes {
		if n.head != nil {
			hosts = append(hosts, n)
		}
	}
	return hosts
}

func (c *cluster) run(d time.Duration) {
	for end := c.now + d; c.now < end; {
		c.step()
	}
}

// await runs until one of the nodes is the only host, and gives it.
func (c *cluster) await(limit time.Duration, among ...peer.ID) *simNode {
	c.t.Helper()
	for end := c.now + limit; c.now < end; c.step() {
		if hosts := c.hosts(); len(hosts) == 1 && hosts[0].plan.Epoch != 0 && slices.Contains(among, hosts[0].id) {
			return hosts[0]
		}
	}
	c.fail("none of %s was the only host within %v", toStrings(among), limit)
	return nil
}

func (c *cluster) step() {
	c.now += step
	flying := c.flying
	c.flying = nil
	for _, p := range flying {
		if p.at > c.now || p.to.frozenUntil > c.now {
			c.flying = append(c.flying, p)
		} else if p.from.side == p.to.side {
			c.deliver(p)
		}
	}
	for _, n := range c.nodes {
		if n.machine != nil && n.frozenUntil <= c.now {
			c.turn(n)
		}
	}
}

func (c *cluster) deliver(p packet) {
	n := p.to
	switch {
	case p.status != nil:
		n.machine.Receive(c.now-n.born, p.from.id, *p.status)
	case n.plan.Source == p.from.id && n.head == nil && !n.disk.descends(p.copy) || n.plan.Source == p.from.id && n.head == nil && p.from.disk == p.copy:
		if !p.copy.descends(n.disk) {
			c.note("%s keeps a fork at %d", string(n.id), n.disk.Index)
			n.forks = append(n.forks, n.disk)
		}
		n.disk = p.copy
		n.machine.SetMark(n.disk.Mark)
	}
}

// send keeps the order between two nodes, as a stream does.
func (c *cluster) send(p packet) {
	if p.to.machine == nil || p.from.side != p.to.side {
		if p.to.machine == nil && c.luck.IntN(2) == 0 { // a dial may also hang
			p.from.machine.Missed(p.to.id)
		}
		return
	}
	way := [2]peer.ID{p.from.id, p.to.id}
	if p.copy != nil {
		way[1] += " copy"
	}
	p.at = max(c.arrival[way], c.now+time.Duration(c.luck.Int64N(int64(c.delay)+1)))
	c.arrival[way] = p.at
	c.flying = append(c.flying, p)
}

func (c *cluster) turn(n *simNode) {
	m, now := n.machine, c.now-n.born
	if n.head != nil {
		c.work(n)
	}
	plan := m.Plan(now)
	if plan.Memory.Tenure != n.memory.Tenure {
		c.note("%s goes by %s", string(n.id), show(plan.Memory.Tenure))
	}
	n.memory, n.plan = plan.Memory, plan
	switch {
	case plan.Epoch != 0 && n.head == nil:
		c.start(n)
	case plan.Epoch == 0 && n.head != nil && n.stopAt == 0:
		n.stopAt = c.now + time.Duration(c.luck.IntN(4))*step
	}
	for len(n.unconfirmed) > 0 && n.unconfirmed[0].Index <= plan.Safe {
		c.confirmed, c.lonely[n.unconfirmed[0]] = append(c.confirmed, n.unconfirmed[0]), plan.Alone
		n.unconfirmed = n.unconfirmed[1:]
	}
	c.tell(n)
	if n.leaveBy != 0 && (m.Left() || c.now >= n.leaveBy) {
		c.kill(n.id)
	}
}

func (c *cluster) start(n *simNode) {
	c.note("%s starts under %s at %d", string(n.id), show(n.memory.Tenure), n.disk.Index)
	if !n.place.Allows(n.id) {
		c.fail("%s hosts although the manifest does not allow it", string(n.id))
	}
	if others := c.hosts(); !n.place.Roaming && len(others) > 0 {
		c.fail("a pinned group runs twice")
	}
	n.head = n.disk
	c.starts++
	c.write(n, false)
}

// work has the last turn's writes reach the disk, and makes another.
func (c *cluster) work(n *simNode) {
	n.disk = n.head
	n.machine.SetMark(n.disk.Mark)
	switch {
	case n.stopAt != 0 && c.now >= n.stopAt:
		c.note("%s has stopped at %d", string(n.id), n.disk.Index)
		n.head, n.unconfirmed, n.stopAt = nil, nil, 0
		n.machine.Stopped()
	case !n.idle && c.luck.IntN(4) == 0:
		c.write(n, true)
		n.unconfirmed = append(n.unconfirmed, n.head)
	}
}

func (c *cluster) write(n *simNode, used bool) {
	mark := ledger.Mark{Origin: n.head.Origin, Epoch: max(n.plan.Epoch, n.head.Epoch), Index: n.head.Index + 1, Use: n.machine.Use(c.now-n.born, used), Sum: c.luck.Uint64()}
	if mark.Origin == 0 {
		mark.Origin = c.luck.Uint64()
	}
	n.head = &state{mark, n.head}
	n.machine.Wrote(mark)
}

func (c *cluster) tell(n *simNode) {
	status := n.plan.Status
	if c.now-n.toldAt >= Beat || status.Differs(n.told) || !status.Hosting && status.Mark != n.told.Mark {
		n.told, n.toldAt = status, c.now
		for _, id := range n.plan.Links {
			c.send(packet{from: n, to: c.node(id), status: &status})
		}
	}
	for _, id := range n.plan.Copiers {
		if other := c.node(id); other.plan.Source == n.id && other.disk != n.disk {
			c.send(packet{from: n, to: other, copy: n.disk})
		}
	}
	// Claims are gossiped.
	for _, other := range c.nodes {
		if n.plan.Epoch != 0 && other != n && other.machine != nil && other.side == n.side && c.luck.IntN(20) == 0 {
			other.machine.Hear(c.now-other.born, n.memory.Tenure)
		}
	}
}

// lineage is the set of the states that some have come from.
func lineage(states ...*state) map[*state]bool {
	all := map[*state]bool{}
	for _, s := range states {
		for ; s != nil && !all[s]; s = s.parent {
			all[s] = true
		}
	}
	return all
}

// expectLive checks that the host has every confirmed write.
func (c *cluster) expectLive(host *simNode) {
	c.t.Helper()
	live := lineage(host.head)
	for _, write := range c.confirmed {
		if !live[write] {
			c.fail("the confirmed write %+v is not in the state of %s", write.Mark, string(host.id))
		}
	}
}

// expectKept checks that some node has each confirmed write, in its state or in a fork.
func (c *cluster) expectKept() {
	c.t.Helper()
	var stored []*state
	for _, n := range c.nodes {
		stored = append(append(stored, n.disk), n.forks...)
	}
	kept := lineage(stored...)
	for _, write := range c.confirmed {
		if !kept[write] {
			c.fail("the confirmed write %+v is nowhere", write.Mark)
		}
	}
}

// expectAgreement lets the writes end, and checks that there is one host, which all who
// may host go by and have copied.
func (c *cluster) expectAgreement() *simNode {
	c.t.Helper()
	for _, n := range c.nodes {
		n.idle = true
	}
	// A preferred host may be getting the group back.
	for agreed, end := c.now, c.now+5*time.Second; c.now-agreed < time.Second; c.step() {
		if dissent := c.dissent(); dissent != "" && c.now >= end {
			c.fail("%s", dissent)
		} else if dissent != "" {
			agreed = c.now
		}
	}
	for _, n := range c.nodes {
		n.idle = false
	}
	return c.await(time.Second, everyone...)
}

func (c *cluster) dissent() string {
	hosts := c.hosts()
	if len(hosts) != 1 {
		return fmt.Sprintf("there are %d hosts", len(hosts))
	}
	for _, n := range c.nodes {
		if n.machine != nil && n.place.Allows(n.id) && (n.memory.Tenure != hosts[0].memory.Tenure || n.disk != hosts[0].disk) {
			return string(n.id) + " does not agree with the host"
		}
	}
	return ""
}
