package insight

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"paranode/npl"
)

// tree puts the steps of several nodes together, in whatever order they come. It believes
// a node only about the hops that it sent or was sent.
type tree struct {
	self, world string
	// enrolled are the other nodes that report on their hosted groups.
	enrolled map[string]bool
	began    time.Time

	byID  map[uint64]*branch
	order []*branch
	// early are steps that wait for the hop that they are about, or follow from.
	early map[uint64][]batch
	// delivered says that the first hop's sender has no more to say.
	delivered, cut bool
}

// branch is a hop and what is known of it.
type branch struct {
	Hop
	sent float64
	// timed says that its receiver has said when it ran.
	ran, timed, answered, changed bool
	failure                       npl.Failure
}

func newTree(self, world string, enrolled map[string]bool) *tree {
	return &tree{self: self, world: world, enrolled: enrolled, began: time.Now(), byID: map[uint64]*branch{}, early: map[uint64][]batch{}}
}

func (t *tree) plant(to Place, path string, wait bool) {
	kind := npl.MessageHop
	if wait {
		kind = npl.AskHop
	}
	t.add(firstHop, Hop{Kind: string(kind), From: Spot{Place: Place{Node: t.self}, Path: consolePath}, To: Spot{Place: to, Path: path}})
}

func (t *tree) add(id uint64, h Hop) *branch {
	h.ID = strconv.Itoa(len(t.order) + 1)
	h.Unseen = h.To.Node != t.self && (!t.enrolled[h.To.Node] || h.To.Group == npl.PlayerGroup || h.To.World != "")
	b := &branch{Hop: h, sent: h.At, changed: true}
	t.byID[id], t.order = b, append(t.order, b)
	waiting := t.early[id]
	delete(t.early, id)
	for _, steps := range waiting {
		t.grow(steps)
	}
	return b
}

func (t *tree) grow(from batch) {
	for i, s := range from.steps {
		about := s.Hop
		if s.Kind != "" {
			about = s.Parent
		}
		at := milliseconds(from.zero.Add(s.At).Sub(t.began))
		switch b := t.byID[about]; {
		case b == nil:
			t.early[about] = append(t.early[about], batch{from.node, from.zero, from.steps[i : i+1]})
		case s.Kind != "":
			t.sprout(b, from.node, at, s)
		case from.node == b.To.Node || from.node == b.From.Node && !s.Ran:
			t.settle(b, at, s)
		}
	}
}

func (t *tree) sprout(parent *branch, node string, at float64, s step) {
	h := Hop{Parent: parent.ID, Kind: string(s.Kind), At: max(at, parent.At), From: parent.To, To: parent.From}
	reporter := parent.From.Node
	if !isAnswer(s.Kind) {
		reporter, h.From.Path = parent.To.Node, s.From
		if h.To = (Spot{Place: Place{Node: s.Node, Group: s.Group}, Path: s.To}); s.World != t.world {
			h.To.World = s.World
		}
	}
	if node != reporter || t.byID[s.Hop] != nil {
		return
	}
	if isAnswer(s.Kind) {
		parent.answered, parent.ran, parent.changed = true, parent.ran || s.Kind == npl.ReplyHop, true
	}
	if len(t.order) >= maxHops {
		t.settle(parent, at, step{Cut: true})
		return
	}
	t.add(s.Hop, h)
}

func (t *tree) settle(b *branch, at float64, s step) {
	if s.Ran && !b.timed {
		b.ran, b.timed, b.At = true, true, max(at, b.sent)
	}
	b.Took, b.Instructions = b.Took+milliseconds(s.Took), b.Instructions+s.Instructions
	// The receiver knows the cause best, and its word may come after the sender's.
	if s.Failure != "" && (b.failure == "" || s.Cause != "" && b.Error == "") {
		b.failure, b.Error = s.Failure, s.Cause
	}
	b.changed = b.changed || !s.Cut || !b.Cut
	b.Cut, t.cut = b.Cut || s.Cut, t.cut || s.Cut
}

// conclude takes what the console itself has seen of the first hop.
func (t *tree) conclude(reply json.RawMessage, d Delivery) {
	root := t.order[0]
	t.delivered, root.answered = true, true
	if d.Cause == d.Failure.Explain() {
		d.Cause = ""
	}
	if t.settle(root, 0, step{Failure: d.Failure, Cause: d.Cause}); reply != nil {
		root.ran = true
		t.add(0, Hop{Parent: root.ID, Kind: string(npl.ReplyHop), From: root.To, To: root.From, Reply: reply,
			At: max(milliseconds(time.Since(t.began)), root.At)}).ran = true
	}
}

// open says that more is to be heard of a hop.
func (b *branch) open() bool {
	return !b.ran && b.failure == "" && !b.Unseen || b.Kind == string(npl.AskHop) && !b.answered ||
		b.ran && !b.timed && !b.Unseen && b.Reply == nil
}

// settled says that only a timer or an event could add to the trace, or that it is full.
func (t *tree) settled() bool {
	return t.cut || t.delivered && !slices.ContainsFunc(t.order, (*branch).open)
}

// fell ends the trace, and marks what was still going on.
func (t *tree) fell() {
	for _, b := range t.order {
		if b.open() {
			b.Cut, b.Unseen, b.changed = true, b.Unseen || !b.timed, true
		}
	}
}

func (t *tree) showChanges(show func(Hop)) {
	for _, b := range t.order {
		if !b.changed {
			continue
		}
		h := b.Hop
		switch b.changed = false; {
		case b.failure != "":
			h.Outcome, h.Error = string(b.failure), cmp.Or(h.Error, b.failure.Explain())
		case b.ran:
			h.Outcome = "ran"
		case b.Unseen:
			h.Outcome = "unseen"
		default:
			h.Outcome = "pending"
		}
		show(h)
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
