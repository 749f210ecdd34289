package npl

import (
	"errors"
	"fmt"

	"paranode/npl/internal/codec"
)

// Endpoint is a running group.
type Endpoint struct {
	// Node is a peer ID. To a Router, empty means the host of a hosted group.
	Node      string
	Namespace string
	Group     string
}

// Sender is where a letter came from. The runtime that carried it fills this
// in; nothing in it comes from a script.
type Sender struct {
	Endpoint
	// Hosted says that Node is known to be the host of that group.
	Hosted bool
}

// Kind is what a letter is for. The values are on the wire.
type Kind uint8

// The kinds of letter.
const (
	// Message activates a neuron.
	Message Kind = iota
	// Reply answers an ask.
	Reply
	// Refusal says why a message had no effect, or no answer.
	Refusal
)

// Failure is why mail failed, as NPL.ask reports it.
type Failure string

// The message did not run, or with Failed and Timeout it may have.
const (
	Denied      Failure = "denied"
	Missing     Failure = "missing"
	Full        Failure = "full"
	Unreachable Failure = "unreachable"
	Failed      Failure = "failed"
	Timeout     Failure = "timeout"
)

// Explain words a failure for a log, or "" if there is no such failure.
func (f Failure) Explain() string {
	switch f {
	case Denied:
		return "the neuron is not public: list it under public in " + ManifestFile
	case Missing:
		return "there is no such neuron"
	case Full:
		return "its queue is full: send less, or wait while NPL.activate returns 3"
	case Unreachable:
		return "its node cannot be reached or is not running it"
	case Failed:
		return "the neuron or its node failed: see the log there"
	case Timeout:
		return "no reply came in time: the neuron must call NPL.reply"
	}
	return ""
}

// Letter is mail between two groups.
type Letter struct {
	Kind Kind
	// To and From are the paths of neurons.
	To, From string
	// Ask ties an answer to its message; zero if none is expected.
	Ask uint64
	// Body is a message or a reply in CBOR, or the Failure of a refusal and perhaps its Objection.
	Body []byte
	// Trace is nil unless the message is a hop of one.
	Trace *Trace
}

// Refuse gives the letter that turns l down.
func (l Letter) Refuse(why Failure) Letter {
	return Letter{Kind: Refusal, To: l.From, From: l.To, Ask: l.Ask, Body: []byte(why)}
}

// Failure gives a refusal's reason.
func (l Letter) Failure() Failure {
	if why := Failure(l.Body); why.Explain() != "" {
		return why
	} else if l.Objection() != "" {
		return Denied
	}
	return Failed
}

// ErrPending is a Router's answer while it is still looking for a namespace.
var ErrPending = errors.New("the namespace is still being resolved")

// Router carries a group's mail to other groups. It keeps the order of what
// is sent to one endpoint, and gives what it cannot deliver to Group.Bounce.
type Router interface {
	// Send queues a letter, or returns false if its queue is full.
	Send(to Endpoint, l Letter) bool
	// Recall withdraws the message of an ask, if it has not left yet.
	Recall(to Endpoint, ask uint64) bool
	// Namespace finds another namespace by name or release. Unless told to
	// wait it may return ErrPending, and calls for a slice when it knows.
	Namespace(id string, wait bool) (*Namespace, error)
}

// BodyFromJSON gives the Body of a message written as a JSON object or array.
func BodyFromJSON(text []byte) ([]byte, error) {
	msg, err := codec.FromJSON(text)
	var size codec.Size
	if err == nil {
		size, err = codec.Measure(msg)
	}
	if err != nil {
		return nil, fmt.Errorf(`bad JSON message: %w: write it like '{"by": 2}'`, err)
	}
	return codec.Encode(msg, size), nil
}

// BodyToJSON writes the Body of a message or a reply as JSON.
func BodyToJSON(body []byte) ([]byte, error) {
	msg, _, err := codec.Decode(body)
	if err != nil {
		return nil, err
	}
	return codec.AppendJSON(nil, msg), nil
}
