package node

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"paranode/npl"
)

// SendError is why a message from outside any script failed.
type SendError struct {
	Neuron string
	// Failure is what NPL.ask would have reported.
	Failure npl.Failure
	Cause   string
}

func (e *SendError) Error() string {
	return fmt.Sprintf("the message to %s failed (%s): %s", e.Neuron, e.Failure, e.Cause)
}

// Send activates the public neuron that a link names with a JSON object or
// array, and returns when its group has taken the message.
func (n *Node) Send(ctx context.Context, link string, message json.RawMessage) error {
	_, err := n.send(ctx, link, message, false)
	return err
}

// Ask is Send, and waits up to 10 s for the neuron's reply.
func (n *Node) Ask(ctx context.Context, link string, message json.RawMessage) (json.RawMessage, error) {
	return n.send(ctx, link, message, true)
}

func (n *Node) send(ctx context.Context, link string, message []byte, wait bool) (json.RawMessage, error) {
	n.sending.RLock()
	defer n.sending.RUnlock()
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	// No script is behind the letter, so it has no namespace.
	e := &errand{letter: npl.Letter{Kind: npl.Message, From: "send"}}
	if wait {
		e.letter.Ask = 1
	}
	if e.letter.Body, err = npl.BodyFromJSON(message); err != nil {
		return nil, err
	}
	s := n.newLoggingScope()
	defer s.close()
	if err := e.address(ctx, s, link); err != nil {
		return nil, err
	}
	if err := n.runErrand(ctx, "", e); err != nil || e.reply == nil {
		return nil, err
	}
	return npl.BodyToJSON(e.reply)
}

// runErrand posts a letter, and waits until it has been taken or, if it asks, answered.
// With a namespace, this node's own groups of that take it as a host's.
func (n *Node) runErrand(ctx context.Context, namespace string, e *errand) error {
	wait := e.letter.Ask != 0
	box, err := n.office.Open(namespace, "send-"+rand.Text(), nil, 0)
	if err != nil {
		return err
	}
	box.Send(e.to, e.letter)
	box.Flush()

	undelivered, unanswered := time.After(deliveryTimeout), time.After(replyTimeout)
	for waiting := true; waiting; {
		settled := box.Settled()
		box.Drain(e)
		box.Flush()
		if e.reply != nil || e.err != nil || settled && !wait {
			break
		}
		select {
		case <-box.Woken():
		case <-undelivered:
			waiting = box.Settled()
		case <-unanswered:
			waiting = false
		case <-ctx.Done():
			waiting = false
		}
	}
	// Closing at once bounces the letter if it is still here.
	expired, cancel := context.WithCancel(ctx)
	cancel()
	box.Close(expired, e)
	switch {
	case e.reply != nil:
		return nil
	case n.ctx.Err() != nil:
		e.fail(npl.Failed, "this node was stopped, so it may or may not have arrived")
	case ctx.Err() != nil:
		return ctx.Err()
	case e.err == nil && wait:
		e.fail(npl.Timeout, npl.Timeout.Explain())
	}
	return e.err
}

// errand is one message from outside any script, and what became of it.
type errand struct {
	to     npl.Endpoint
	letter npl.Letter
	// placed says that its sender chose the group, and needs no advice on where that runs.
	placed bool
	reply  []byte
	err    error
}

// address finds the group that a link's neuron runs in.
func (e *errand) address(ctx context.Context, s *scope, text string) error {
	link, err := npl.ParseLink(text)
	if err != nil {
		return err
	}
	path := link.Path
	if path == "" {
		return errors.New("the link names no neuron: add its path, as in para://<name>/server/counter.npl")
	}
	edition, err := s.node.catalog.OpenToRun(ctx, link)
	if err != nil {
		return err
	}
	ns, err := edition.Namespace(ctx)
	if err != nil {
		return err
	}
	if e.letter.To, err = ns.Script(ctx, path); err != nil {
		return &SendError{path, npl.Missing, err.Error() + ": check the path; `paranode get` shows what the release has"}
	}
	if !ns.Manifest.IsPublic(e.letter.To) {
		return &SendError{e.letter.To, npl.Denied, npl.Denied.Explain()}
	}
	// Without --wait the errand would be over before the host's refusal came.
	if objection := ns.Objection(ctx, e.letter.To, e.letter.Body); objection != "" {
		return &SendError{e.letter.To, npl.Denied, objection}
	}
	e.to = npl.Endpoint{Namespace: ns.ID, Group: ns.Manifest.GroupOf(e.letter.To)}
	if e.to.Group == npl.PlayerGroup {
		e.to.Node = s.node.ID()
		return nil
	}
	return s.keepRelease(edition, ns)
}

func (e *errand) fail(why npl.Failure, cause string) {
	if e.reply == nil && e.err == nil {
		e.err = &SendError{e.letter.To, why, cause}
	}
}

func (e *errand) Receive(from npl.Sender, letters []npl.Letter) int {
	for _, l := range letters {
		switch {
		case !from.Is(e.to) || l.Ask != e.letter.Ask:
		case l.Kind == npl.Refusal:
			e.fail(l.Failure(), cmp.Or(l.Objection(), l.Failure().Explain()))
		case l.Kind == npl.Reply && l.Ask != 0:
			e.reply = l.Body
		}
	}
	return len(letters)
}

func (e *errand) Bounce(_ npl.Letter, why npl.Failure, cause string) {
	switch {
	case e.placed:
	case e.to.Group == npl.PlayerGroup:
		cause = "it is in no hosted group, so it runs only where the world is played: send from a home that is playing it"
	default:
		cause += ": check that its host is running `paranode publish` or `paranode join`, and what `paranode groups` says there"
	}
	e.fail(why, cause)
}
