package swap

import (
	"github.com/ipfs/go-cid"
	"google.golang.org/protobuf/encoding/protowire"
)

func appendNumber(to []byte, field protowire.Number, value uint64) []byte {
	if value == 0 {
		return to
	}
	return protowire.AppendVarint(protowire.AppendTag(to, field, protowire.VarintType), value)
}

func appendBytes(to []byte, field protowire.Number, data []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(to, field, protowire.BytesType), data)
}

// framed puts a message's length before it.
func framed(message []byte) []byte { return protowire.AppendBytes(nil, message) }

// composeNotes makes a message of everything but blocks.
func composeNotes(entries []entry, answers map[cid.Cid]bool, pending bool) []byte {
	var message, list, item []byte
	for _, e := range entries {
		item = appendBytes(item[:0], entryCID, e.cid.Bytes())
		item = appendNumber(item, entryPriority, uint64(e.priority))
		item = appendNumber(item, entryCancel, protowire.EncodeBool(e.cancel))
		item = appendNumber(item, entryType, protowire.EncodeBool(e.onlyAsk))
		item = appendNumber(item, entryDontHave, protowire.EncodeBool(e.orSay))
		list = appendBytes(list, wantlistEntry, item)
	}
	if list != nil {
		message = appendBytes(message, messageWantlist, list)
	}
	for c, has := range answers {
		item = appendBytes(item[:0], presenceCID, c.Bytes())
		item = appendNumber(item, presenceType, protowire.EncodeBool(!has))
		message = appendBytes(message, messagePresence, item)
	}
	return framed(appendNumber(message, messagePending, protowire.EncodeBool(pending)))
}

// appendBlockHead appends all of a message's block but the size bytes of its data.
func appendBlockHead(to []byte, c cid.Cid, size int) []byte {
	head := appendBytes(nil, blockPrefix, c.Prefix().Bytes())
	head = protowire.AppendVarint(protowire.AppendTag(head, blockData, protowire.BytesType), uint64(size))
	to = protowire.AppendVarint(protowire.AppendTag(to, messageBlock, protowire.BytesType), uint64(len(head)+size))
	return append(to, head...)
}

// composeBlocks makes a message in two parts, so that the last block is not copied.
func composeBlocks(cids []cid.Cid, blocks [][]byte) [][]byte {
	var head, last []byte
	for i, c := range cids {
		head, last = appendBlockHead(append(head, last...), c, len(blocks[i])), blocks[i]
	}
	return [][]byte{append(protowire.AppendVarint(nil, uint64(len(head)+len(last))), head...), last}
}
