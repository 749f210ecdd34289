package insight

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"paranode/npl"
)

// consolePath stands for a neuron's path as the sender of the owner's messages.
const consolePath = "console"

// DeliverRequest is a message of the owner's. With Wait it is an ask.
type DeliverRequest struct {
	World string `json:"world"`
	Place
	Path    string          `json:"path"`
	Message json.RawMessage `json:"message"`
	Wait    bool            `json:"wait"`
}

// Receipt has a Reply if one was waited for.
type Receipt struct {
	Reply json.RawMessage `json:"reply,omitempty"`
}

// Delivery is what became of a letter. Reply is in CBOR.
type Delivery struct {
	Reply   []byte      `cbor:"1,keyasint,omitempty"`
	Failure npl.Failure `cbor:"2,keyasint,omitempty"`
	Cause   string      `cbor:"3,keyasint,omitempty"`
}

// parcel is a message that has been checked and addressed.
type parcel struct {
	world  *world
	layout *layout
	to     Place
	request
}

// Deliver sends a message to a neuron. It reaches one that is not public if this node may
// look into its group.
func (s *Service) Deliver(ctx context.Context, r DeliverRequest) (Receipt, error) {
	p, err := s.wrap(ctx, r)
	if err != nil {
		return Receipt{}, err
	}
	reply, d := s.send(ctx, p)
	if d.Failure != "" {
		return Receipt{}, fmt.Errorf("the message to %s failed (%s): %s", p.Path, d.Failure, d.Cause)
	}
	return Receipt{reply}, nil
}

func (s *Service) wrap(ctx context.Context, r DeliverRequest) (p parcel, err error) {
	if p.world, p.layout, err = s.open(ctx, r.World); err != nil {
		return p, err
	}
	p.request = request{Purpose: forDelivery, Group: r.Group, Wait: r.Wait}
	if p.Path, err = p.layout.ns.Script(ctx, r.Path); err != nil {
		return p, fmt.Errorf("cannot deliver the message: %w: check the path", err)
	}
	if group := p.layout.groupOf[p.Path]; group != r.Group {
		return p, fmt.Errorf("cannot deliver the message: %s takes its mail in group %q, not in %.80q", p.Path, group, r.Group)
	}
	if len(r.Message) == 0 || string(r.Message) == "null" {
		r.Message = json.RawMessage("{}")
	}
	p.to = s.locate(p.world, r.Place)
	p.message, err = npl.BodyFromJSON(r.Message)
	return p, err
}

// send gives the reply as JSON, or else a Failure.
func (s *Service) send(ctx context.Context, p parcel) (json.RawMessage, Delivery) {
	d, err := s.post(ctx, p)
	if err != nil {
		return nil, Delivery{Failure: npl.Unreachable, Cause: err.Error()}
	}
	if d.Failure != "" || d.Reply == nil {
		return nil, d
	}
	reply, err := npl.BodyToJSON(d.Reply)
	if err != nil {
		return nil, Delivery{Failure: npl.Failed, Cause: "the reply is malformed: " + err.Error()}
	}
	return reply, d
}

func (s *Service) post(ctx context.Context, p parcel) (Delivery, error) {
	ns, hidden := p.layout.ns, s.hidden(p.world, p.to)
	if hidden != nil && !ns.Manifest.IsPublic(p.Path) {
		return Delivery{Failure: npl.Denied, Cause: fmt.Sprintf("the neuron is not public, and %v", hidden)}, nil
	}
	// Unless it waits, the delivery is over before the refusal comes.
	if objection := ns.Objection(ctx, p.Path, p.message); objection != "" {
		return Delivery{Failure: npl.Denied, Cause: objection}, nil
	}
	if hidden != nil {
		p.Trace = 0
		return s.cfg.Post(ctx, "", npl.Endpoint{Node: p.to.Node, Namespace: ns.ID, Group: p.to.Group}, p.letter())
	}
	a, err := s.ask(ctx, p.world, p.to.Node, p.request)
	a.Outcome.Cause = cmp.Or(a.Outcome.Cause, a.Outcome.Failure.Explain())
	return a.Outcome, err
}

func (r request) letter() npl.Letter {
	l := npl.Letter{Kind: npl.Message, From: consolePath, To: r.Path, Body: r.message}
	if r.Wait {
		l.Ask = 1
	}
	if r.Trace != 0 {
		l.Trace = &npl.Trace{ID: r.Trace, Hop: r.Hop}
	}
	return l
}
