// Package saved is the format of a scene's records in a checkpoint: their keys, their parts,
// and what a reader refuses. It knows no scene: the stage says what to put in them, and
// builds from them again.
package saved

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/fxamacker/cbor/v2"

	"paranode/world"
)

// Version is that of all the scene's records. Their keys, and the numbers of
// their parts, are for ever.
const Version = 1

// What a record's key begins with.
const (
	HeaderKey   = "scene"
	ObjectKey   = "o/" // and an ID
	MotionKey   = "m/" // and an ID
	FieldKey    = "f/" // and an ID, a slash and a name
	NotesKey    = "i/" // and the number of a page of IDs
	ShelfKey    = "t/" // and a quoted neuron, and a name
	SettingsKey = "u/" // and a fingerprint of what is set
)

// KeyOf is the key of a record of a kind that goes by an ID.
func KeyOf(kind string, id world.ID) string { return kind + strconv.FormatUint(uint64(id), 10) }

// FieldKeyOf is the key of an object's field.
func FieldKeyOf(id world.ID, name string) string { return KeyOf(FieldKey, id) + "/" + name }

// Names, paths and texts need not be UTF-8. The options are valid.
var (
	encoding, _ = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16, Sort: cbor.SortCoreDeterministic}.EncMode()
	decoding, _ = cbor.DecOptions{
		MaxNestedLevels: 8, MaxArrayElements: world.MaxWaypoints, MaxMapPairs: 64,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode()
)

// Encode gives the same bytes for the same record.
func Encode(record any) []byte {
	data, _ := encoding.Marshal(record) // every record can be encoded
	return data
}

// Decode reads one, and leaves its values unchecked.
func Decode(data []byte, into any) error {
	switch {
	case len(data) == 0:
		return errors.New("it is missing")
	case len(data) > MaxRecord:
		return fmt.Errorf("it has %d bytes, and the limit is %d", len(data), MaxRecord)
	}
	return decoding.Unmarshal(data, into)
}

// ErrorIn names the record that an error is about.
func ErrorIn(key string, err error) error { return fmt.Errorf("record %.80q: %w", key, err) }
