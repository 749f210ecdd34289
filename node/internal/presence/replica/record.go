package replica

import (
	"bytes"
	"math"

	"paranode/node/internal/presence/replica/wire"
)

// The kinds of record, other than motions. Their numbers are for ever.
const (
	recAck byte = iota + 1
	recEcho
	recFocus
	recShow
	recTrack
	recHide
	recForm
	recField
	recOwner
	recCaughtUp
	recWrite
	recRefusal
	recLease
	recReturn
	recPropose
	recWarp
	recCompany
	recCrowds
	recSession
	recSpare
	recAudience
	recReflect
	recReflected
	recMissed
	recProbe
	recWitness
	recShowLike
	recClick
	recLasting
	recHandOver
)

func appendForm(b wire.Buffer, f Form) wire.Buffer {
	return b.Bool(f.Character).Uint(uint64(math.Round(f.Radius * 1000))).Uint(uint64(math.Round(f.Height * 1000))).Bytes(f.Look)
}

func readForm(r *wire.Reader) Form {
	return Form{
		Character: r.Bool(),
		Radius:    float64(r.Uint(maxSize*1000)) / 1000,
		Height:    float64(r.Uint(maxSize*1000)) / 1000,
		Look:      append([]byte(nil), r.Bytes(MaxLook)...),
	}
}

func appendField(b wire.Buffer, name string, value []byte) wire.Buffer {
	return b.Text(name).Bool(value != nil).Bytes(value)
}

func readField(r *wire.Reader) (name string, value []byte) {
	name = r.Text(MaxFieldName)
	if set, data := r.Bool(), r.Bytes(MaxFieldValue); set {
		value = bytes.Clone(data)
	}
	return name, value
}

// scratch is an empty body, good until the next call.
func (t *Table) scratch() wire.Buffer {
	if t.body == nil {
		t.body = make(wire.Buffer, 0, 2*MaxLook)
	}
	return t.body
}
