package directory

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/dht"
)

// protocolID asks a provider which worlds it meant. Each side sends one frame, the caller first.
const protocolID protocol.ID = "/paranode/find/1.0.0"

type frame struct {
	Interface string   `cbor:"1,keyasint,omitempty"`
	Names     []string `cbor:"2,keyasint,omitempty"`
}

func readFrame(r io.Reader) (f frame, err error) {
	err = cbor.NewDecoder(io.LimitReader(r, maxFrame)).Decode(&f)
	return f, err
}

func (d *Directory) serve(s network.Stream) {
	defer s.Close()
	_ = s.SetDeadline(time.Now().Add(callTimeout))
	question, err := readFrame(s)
	if err != nil {
		_ = s.Reset()
		return
	}
	_ = cbor.NewEncoder(s).Encode(frame{Names: sample(d.namesFor(question.Interface))})
}

// sample gives each of many worlds its chance.
func sample(names []string) []string {
	rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:min(len(names), maxNames)]
}

// ask gives the names that a provider says have an interface.
func (d *Directory) ask(ctx context.Context, provider peer.ID, iri string) []dht.Name {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if d.cfg.Transport.Connect(ctx, provider) != nil {
		return nil
	}
	s, err := d.cfg.Transport.Host.NewStream(network.WithNoDial(ctx, "it has been dialled"), provider, protocolID)
	if err != nil {
		return nil
	}
	defer s.Close()
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	if cbor.NewEncoder(s).Encode(frame{Interface: iri}) != nil {
		return nil
	}
	answer, err := readFrame(s)
	if err != nil {
		return nil
	}
	return parseNames(answer.Names)
}

func parseNames(texts []string) (names []dht.Name) {
	for _, text := range texts[:min(len(texts), maxNames)] {
		if name, err := dht.ParseName(text); err == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
