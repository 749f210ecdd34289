// Package archive reads and writes a namespace as a CAR file: a release, and for a name
// its signed record and its groups' state. It knows no store, and nothing of a release
// but its root. docs/backups.md gives the format.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
	"github.com/ipfs/go-cid"
	"github.com/multiformats/go-multihash"

	"paranode/dht"
	"paranode/node/internal/ledger"
)

const (
	format     = 1
	formatName = "paranode archive "

	// pieceBytes keeps a block of state within what IPFS programs take.
	pieceBytes = 1 << 20
	// maxSection is the largest block of a release, and its CID.
	maxSection = 2<<20 + 1<<10
	// sha256Bytes is the length of such a multihash.
	sha256Bytes = 2 + 32
	// maxHeader is room for many more than two roots.
	maxHeader = 4 << 10
	// maxBlocks is above what a release of the largest size and number of files has.
	maxBlocks = 2 << 20
	// maxGroups is above a manifest's limit, and maxState several times the memory that
	// they have between them.
	maxGroups = 64
	maxState  = 2 * ledger.MaxState
)

// State is a group's.
type State struct {
	Group   string
	Mark    ledger.Mark
	Records ledger.Records
}

// cover is the second root. It is a raw block, so that pinning it pins no state.
type cover struct {
	Name   string       `cbor:"1,keyasint"`
	Record []byte       `cbor:"2,keyasint"`
	Groups []coverGroup `cbor:"3,keyasint,omitempty"`
}

type coverGroup struct {
	Name string `cbor:"1,keyasint"`
	// Pieces are the CIDs of the blocks that make up its state.
	Pieces [][]byte `cbor:"2,keyasint"`
}

func (c cover) encode() ([]byte, error) {
	body, err := cbor.Marshal(c)
	return append(fmt.Appendf(nil, "%s%d\n", formatName, format), body...), err
}

// NewerError is for a file that a later version wrote.
type NewerError int

func (e NewerError) Error() string {
	return fmt.Sprintf("it has archive format %d, which is newer than this version reads (%d): upgrade paranode", int(e), format)
}

func parseCover(data []byte) (c cover, record dht.Record, err error) {
	line, body, _ := bytes.Cut(data, []byte("\n"))
	number, named := strings.CutPrefix(string(line), formatName)
	switch found, _ := strconv.Atoi(number); {
	case !named || found < 1:
		return c, record, errors.New("its second root is not a name's record")
	case found > format:
		return c, record, NewerError(found)
	}
	if err := cbor.Unmarshal(body, &c); err != nil {
		return c, record, err
	}
	seen := map[string]bool{}
	for _, group := range c.Groups {
		if seen[group.Name] || len(seen) == maxGroups {
			return c, record, fmt.Errorf("it has a group twice, or more than %d", maxGroups)
		}
		seen[group.Name] = true
	}
	name, err := dht.ParseName(c.Name)
	if err != nil {
		return c, record, err
	}
	if record, err = dht.ParseRecord(name, c.Record); errors.Is(err, dht.ErrExpired) {
		err = nil // an old backup is still one
	}
	return c, record, err
}

func nameOf(block []byte) cid.Cid {
	hash, _ := multihash.Sum(block, multihash.SHA2_256, -1) // which it knows
	return cid.NewCidV1(cid.Raw, hash)
}
