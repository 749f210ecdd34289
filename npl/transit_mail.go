package npl

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"paranode/npl/internal/codec"
)

// stray is a letter for a neuron that has left the group, or whose state has yet to come.
type stray struct {
	_                      struct{} `cbor:",toarray"`
	Node, Namespace, Group string
	Hosted                 bool
	Kind                   Kind
	To, From               string
	Ask                    uint64
	Body                   []byte
	// Via is the group that its sender wrote to, from which alone that takes an answer.
	Via string
	// Forwarder is the last group to pass it on, which had that Version of the layout.
	Forwarder string
	Version   uint64
	// Own says that it comes from within this group, and Unstamped from its runtime.
	Own, Unstamped bool

	// number orders those that are held, and expires ends the wait of one that has no place.
	number  uint64
	expires time.Duration
}

func newStray(from Sender, l Letter) *stray {
	return &stray{Node: from.Node, Namespace: from.Namespace, Group: from.Group, Hosted: from.Hosted,
		Kind: l.Kind, To: l.To, From: l.From, Ask: l.Ask, Body: bytes.Clone(l.Body)}
}

func (s *stray) sender() Sender { return Sender{Endpoint{s.Node, s.Namespace, s.Group}, s.Hosted} }

func (s *stray) letter() Letter {
	return Letter{Kind: s.Kind, To: s.To, From: s.From, Ask: s.Ask, Body: s.Body}
}

func (s *stray) weight() int { return 2*recordBytes + len(s.To) + len(s.From) + len(s.Body) }

// divert takes a letter from outside, unless it can run here now and overtakes none.
func (t *transit) divert(from Sender, l Letter, n *neuron) bool {
	if t.layout() == nil || t.delivering != nil || n.member && !t.awaits(n.path) && t.heldFor[n.path] == 0 {
		return false
	}
	// What a stranger may not send takes no room, unless a newer release may allow it.
	if stranger := !from.Hosted || from.Namespace != t.g.cfg.Namespace.ID; stranger && n.member && !n.public {
		return false
	}
	if !n.member && !t.forwards(n.path) && t.heldBytes+len(l.Body) > maxPlaceless {
		return false
	}
	t.take(newStray(from, l))
	return true
}

// divertJob takes a queued message for a neuron that cannot run here now.
func (t *transit) divertJob(j *job) bool {
	g := t.g
	size, err := codec.Measure(j.msg)
	if err != nil {
		return false
	}
	from, l := Sender{Endpoint{g.cfg.Node, g.cfg.Namespace.ID, g.cfg.Group}, true}, Letter{To: j.to.path, From: j.source, Body: codec.Encode(j.msg, size)}
	if j.outside {
		from = Sender{j.from.endpoint, !j.from.stranger}
		j.to.outside--
	}
	via := ""
	if j.asker.waiting() {
		l.Ask = j.asker.local + j.asker.letter.Ask
		via, _ = cutVia(j.asker.letter.To)
	}
	s := newStray(from, l)
	s.Via, s.Own, s.Unstamped = via, !j.outside, j.from == nil
	j.endWatch(true)
	t.take(s)
	return true
}

// forwards says whether mail for a path goes on to another group.
func (t *transit) forwards(path string) bool {
	return t.gives(t.g.cfg.Group) && t.g.cfg.Namespace.Manifest.GroupOf(path) != PlayerGroup
}

func (t *transit) holdQueued(waits func(*job) bool) {
	g := t.g
	// Refusing an ask of this group queues its callback.
	for i := 0; i < len(g.queue); i++ {
		if j := g.queue[i]; j.call == nil && j.msg != nil && j.to.member && waits(&j) && t.divertJob(&j) {
			j.to.queued--
			g.queue[i] = job{}
		}
	}
	g.queue = slices.DeleteFunc(g.queue, func(j job) bool { return j.to == nil })
}

// take holds a letter, for the next slice to see to.
func (t *transit) take(s *stray) {
	if t.heldBytes+s.weight() > maxHeld {
		t.refuse(s, Full)
		return
	}
	t.lastHeld++
	t.heldFor[s.To]++
	s.number, s.expires = t.lastHeld, -1
	t.held, t.heldBytes, t.changed = append(t.held, s), t.heldBytes+s.weight(), true
	// While it can only wait, looking at all that is held would cost more with each letter.
	if t.busy = true; s.Version <= t.version() && (s.Kind != Message || t.g.cfg.Namespace.Manifest.GroupOf(s.To) != t.g.cfg.Group || !t.awaits(s.To)) {
		t.stir()
	}
}

// routeHeld keeps the order of each neuron's mail, but that what was forwarded goes first:
// its sender wrote it before it knew of the move.
func (t *transit) routeHeld() {
	waiting := t.held
	t.held = nil
	slices.SortStableFunc(waiting, func(a, b *stray) int { return min(len(b.Forwarder), 1) - min(len(a.Forwarder), 1) })
	blocked := map[string]bool{}
	for _, s := range waiting {
		if message := s.Kind == Message; message && blocked[s.To] || !t.route(s) {
			blocked[s.To], t.held = blocked[s.To] || message && s.Version <= t.version(), append(t.held, s)
		} else {
			t.heldBytes, t.changed = t.heldBytes-s.weight(), true
			if t.heldFor[s.To]--; t.heldFor[s.To] == 0 {
				delete(t.heldFor, s.To)
			}
		}
	}
}

// route reports false if the letter must wait.
func (t *transit) route(s *stray) bool {
	g, ns := t.g, t.g.cfg.Namespace
	if s.Version > t.version() {
		return false
	}
	if s.Kind != Message {
		return !t.gives(g.cfg.Group) || g.cfg.Router.Send(s.sender().Endpoint, s.letter())
	}
	if s.Forwarder != "" && !t.gives(s.Forwarder) {
		return true // it has no right to speak for others
	}
	path, err := ns.scriptOrHeir(g.ctx, s.To)
	switch group := ns.Manifest.GroupOf(path); {
	case err != nil:
	case group == g.cfg.Group:
		return !t.awaits(path) && t.deliver(s, g.neuronAt(ns, path))
	case t.forwards(path) && (s.Forwarder == "" || s.Version < t.version()):
		return t.forward(s, group)
	case s.expires < 0:
		s.expires = g.now + strayPatience
		return false
	case g.now < s.expires:
		return false
	}
	t.refuse(s, Missing)
	return true
}

func (t *transit) forward(s *stray, group string) bool {
	onward, to := *s, t.endpoint(group)
	if !s.Own && s.Via == "" {
		onward.Via = t.g.cfg.Group
	}
	if s.weight() > MaxBody-2*len(s.Node+s.Namespace)-8*maxGroupName {
		t.refuse(s, Full) // it has no room for the envelope
		return true
	}
	if !t.send(group, dispatch{Kind: forwardedMail, Mail: &onward}) {
		return false
	}
	if a := t.g.asks[s.Ask]; s.Own && a != nil {
		a.local, a.sentTo = false, &to
	}
	return true
}

// deliver reports false if the mailbox is full, and then has the next slice try again.
func (t *transit) deliver(s *stray, n *neuron) bool {
	g := t.g
	if s.Own {
		msg, size, err := codec.Decode(s.Body)
		if err != nil {
			t.refuse(s, Failed)
			return true
		}
		g.vm.Allocated(size.Weight())
		j := job{to: n, msg: msg, from: &g.self, source: s.From, heavy: size.Weight() >= heavyField}
		if s.Unstamped {
			j.from = nil
		}
		if s.Ask != 0 {
			j.asker = &asker{local: s.Ask}
		}
		g.enqueue(j)
		return true
	}
	queued := len(g.queue)
	t.delivering = s
	taken := g.receive(s.sender(), []Letter{s.letter()}) == 1
	if t.delivering = nil; !taken {
		t.stir()
	} else if len(g.queue) > queued && s.Via != "" {
		if who := g.queue[len(g.queue)-1].asker; who != nil {
			who.letter.To = viaMark + s.Via + viaMark + who.letter.To
		}
	}
	return taken
}

func (t *transit) refuse(s *stray, why Failure) {
	if s.Own {
		t.g.undelivered(s.letter(), s.To, why, why.Explain())
	} else if s.Kind == Message {
		t.answer(s.Via, s.sender().Endpoint, s.letter().Refuse(why))
	}
}

// answer sends a reply or a refusal by way of a group, if one is named.
func (t *transit) answer(via string, to Endpoint, l Letter) bool {
	if via == "" || via == t.g.cfg.Group || l.Ask == 0 {
		return t.g.cfg.Router.Send(to, l)
	}
	return t.send(via, dispatch{Kind: forwardedMail, Mail: newStray(Sender{Endpoint: to}, l)})
}

// viaMark encloses a stray's Via, ahead of the path that its asker remembers. That is
// saved with the message, and comes back as the From of the answer.
const viaMark = "\x00"

func cutVia(path string) (via, rest string) {
	if marked, ok := strings.CutPrefix(path, viaMark); ok {
		via, rest, _ = strings.Cut(marked, viaMark)
		return via, rest
	}
	return "", path
}

// answerRelay is the Router of a group that may get forwarded mail.
type answerRelay struct {
	Router
	t *transit
}

func (r *answerRelay) Send(to Endpoint, l Letter) bool {
	if l.Kind == Message {
		return r.Router.Send(to, l)
	}
	via, from := cutVia(l.From)
	if s := r.t.delivering; s != nil {
		via = s.Via
	}
	if l.From = from; l.Ask == 0 || via == r.t.g.cfg.Group || !r.t.gives(via) {
		return r.Router.Send(to, l)
	}
	return r.t.answer(via, to, l)
}
