package npl

import "time"

const (
	// Weighing a group looks at maxWeighed values, which takes less than a tick, and is
	// done once in weighInterval.
	maxWeighed    = 100_000
	weighInterval = 5 * time.Second
)

// Survey is what a group has done since it started. Reloads and sleep do not reset it.
type Survey struct {
	// Memory is in bytes. For a large group it is the last full count, or less than the truth.
	Memory int64
	// Neurons are the scripts of its own namespace that have been used.
	Neurons []Figures
	Edges   []Edge
}

// Figures are one neuron's. Replies, events and timers are not counted as messages.
type Figures struct {
	Path string
	// One that is not Loaded has only been addressed. A Library takes no mail here,
	// or has had none.
	Loaded, Asleep, Suspended, Library   bool
	Received, Sent, Instructions, Errors int64
	// Queued counts its activations that wait.
	Queued int
}

// Edge counts the messages from one neuron to another.
type Edge struct {
	From, To string
	// Other is zero within the group. Else it is To's group, or if Incoming From's.
	Other    Endpoint
	Incoming bool
	Messages int64
}

type weighing struct {
	bytes int64
	due   time.Duration
}

// Survey runs no script and changes nothing that one could see. It must come between
// slices, and gives at most that many neurons.
func (g *Group) Survey(most int) Survey {
	if g.now >= g.weighed.due {
		g.weighed = weighing{g.vm.Weigh(maxWeighed), g.now + weighInterval}
	}
	s := Survey{Memory: g.weighed.bytes, Neurons: make([]Figures, 0, min(len(g.all), most))}
	for _, n := range g.all {
		if len(s.Neurons) == most {
			break
		}
		if n.home == g.cfg.Namespace {
			s.Neurons = append(s.Neurons, n.figures())
		}
	}
	// A library of another namespace, a guest and a neuron whose file has gone have no edges.
	shown := func(n *neuron) bool { return n.home == g.cfg.Namespace && n.state != dormant && n.guest == nil }
	t := &g.traffic
	s.Edges = make([]Edge, 0, len(t.within.all)+len(t.out.all)+len(t.in.all))
	for pair, e := range t.within.all {
		if shown(pair[0]) && shown(pair[1]) {
			s.Edges = append(s.Edges, Edge{From: pair[0].name, To: pair[1].name, Messages: e.messages})
		}
	}
	for c, e := range t.out.all {
		if shown(c.own) {
			s.Edges = append(s.Edges, Edge{From: c.own.name, To: c.path, Other: c.group, Messages: e.messages})
		}
	}
	for c, e := range t.in.all {
		if shown(c.own) && IsScript(c.path) {
			s.Edges = append(s.Edges, Edge{From: c.path, To: c.own.name, Other: c.group, Incoming: true, Messages: e.messages})
		}
	}
	return s
}

func (n *neuron) figures() Figures {
	return Figures{
		Path: n.name, Loaded: n.state != unloaded, Asleep: n.state == asleep, Suspended: n.state == suspended,
		Library:  n.library && n.tally.received == 0,
		Received: n.tally.received, Sent: n.tally.sent, Instructions: n.tally.instructions, Errors: n.tally.errors,
		Queued: int(n.queued),
	}
}
