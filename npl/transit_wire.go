package npl

import (
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// transitPath is where hosted groups write to each other's runtime. No neuron can have it.
const transitPath = ":transit"

type dispatchKind uint8

// The values are on the wire.
const (
	// askClear asks for a tellClear, which says that the Transfers from its sender are over
	// up to Through.
	askClear dispatchKind = iota + 1
	tellClear
	// parcelPart has Data at Offset of a parcel of Size bytes, or none to ask how it stands.
	parcelPart
	// parcelReceipt gives the Offset that is wanted next, or says that it is Taken.
	parcelReceipt
	// forwardedMail has a message, or the answer to one on its way back.
	forwardedMail
)

// dispatch is the body of a letter to transitPath.
type dispatch struct {
	Kind    dispatchKind `cbor:"1,keyasint"`
	Version uint64       `cbor:"2,keyasint,omitempty"`
	Through uint64       `cbor:"3,keyasint,omitempty"`
	Parcel  uint64       `cbor:"4,keyasint,omitempty"`
	Offset  uint64       `cbor:"5,keyasint,omitempty"`
	Size    uint64       `cbor:"6,keyasint,omitempty"`
	Data    []byte       `cbor:"7,keyasint,omitempty"`
	Taken   bool         `cbor:"8,keyasint,omitempty"`
	Mail    *stray       `cbor:"9,keyasint,omitempty"`
}

// transitCBOR reads paths as they are, and as many records as a state can have.
var transitCBOR, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxMapPairs: 1 << 26}.DecMode()

func marshal[T dispatch | transitState | stray | parcel | map[string][]byte](v T) []byte {
	data, _ := cbor.Marshal(v) // all of these can be encoded
	return data
}

func (t *transit) endpoint(group string) Endpoint {
	return Endpoint{Namespace: t.g.cfg.Namespace.ID, Group: group}
}

// send reports whether there was room.
func (t *transit) send(group string, d dispatch) bool {
	d.Version = t.version()
	body := marshal(d)
	return len(body) <= MaxBody && t.g.cfg.Router.Send(t.endpoint(group), Letter{To: transitPath, From: transitPath, Body: body})
}

// receive reports false for a letter that is not from another hosted group of the world.
// State and mail in others' names count only from a group that has given neurons away.
func (t *transit) receive(from Sender, body []byte) bool {
	var d dispatch
	if t.layout() == nil || !from.Hosted || from.Namespace != t.g.cfg.Namespace.ID || transitCBOR.Unmarshal(body, &d) != nil {
		return false
	}
	switch current := d.Version <= t.version(); {
	case d.Kind == askClear:
		t.askers[from.Group] = d.Through
		t.stir()
		// It may have been behind when its parcel came.
		if at := slices.IndexFunc(t.parcels, func(p *parcel) bool { return p.To == from.Group && p.sent }); at >= 0 {
			t.probe(t.parcels[at])
		}
	case d.Kind == tellClear && current:
		t.hearClear(from.Group, min(d.Through, d.Version))
	case d.Kind == parcelPart && current && t.gives(from.Group):
		t.receivePart(from.Group, d)
	case d.Kind == parcelReceipt:
		t.receiveReceipt(from.Group, d)
	case d.Kind == forwardedMail && d.Mail != nil:
		d.Mail.Forwarder, d.Mail.Version, d.Mail.Own = from.Group, d.Version, false
		t.take(d.Mail)
	}
	return true
}

// bounced takes back a dispatch. All but mail are sent again anyway.
func (t *transit) bounced(body []byte, why Failure) {
	var d dispatch
	if transitCBOR.Unmarshal(body, &d) == nil && d.Mail != nil && d.Mail.Kind == Message {
		d.Mail.Own = d.Mail.Via == ""
		t.refuse(d.Mail, why)
	}
}
