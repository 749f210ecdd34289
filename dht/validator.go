package dht

import "github.com/ipfs/boxo/ipns"

// validator admits only what ParseRecord accepts, and ranks records as IPNS
// does: by sequence, then by expiry.
type validator struct{ ipns.Validator }

func (validator) Validate(key string, value []byte) error {
	parsed, err := ipns.NameFromRoutingKey([]byte(key))
	if err != nil {
		return err
	}
	name, err := nameOfPeer(parsed.Peer())
	if err != nil {
		return err
	}
	_, err = ParseRecord(name, value)
	return err
}
