package assets

import (
	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/assets/internal/swap"
)

// Transfer is a download under way, or with To what a peer has been served in the last 30 s
// and without a pause before that. An upload has no Total.
type Transfer struct {
	To      peer.ID
	Release cid.Cid
	// Path is set if there is only one of the Files.
	Path  string
	Files int
	Progress
}

// reading is some files of a release that are being read, from the store or the network.
type reading struct {
	root   cid.Cid
	source *swap.Source
	files  []*node
	meter  *meter
}

// Transfers lists what is moving now.
func (x *Exchange) Transfers() (transfers []Transfer) {
	for key := range x.readings.Range {
		r := key.(*reading)
		if !r.source.Fetching() {
			continue
		}
		t := Transfer{Release: r.root, Files: len(r.files), Progress: r.meter.progress()}
		if len(r.files) == 1 {
			t.Path = r.files[0].path
		}
		transfers = append(transfers, t)
	}
	for id, bytes := range x.swap.Served() {
		transfers = append(transfers, Transfer{To: id, Progress: Progress{Done: bytes}})
	}
	return transfers
}
