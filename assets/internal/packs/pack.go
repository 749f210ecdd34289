package packs

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
)

const (
	packName    = "%08d.pack"
	lengthAt    = sha256.Size
	checksumAt  = lengthAt + 4
	headerBytes = checksumAt + 4
)

// Key is the SHA-256 digest of a block.
type Key [sha256.Size]byte

// place locates a record. Packs count from 1, so the zero place is nowhere.
type place struct{ pack, offset, length uint32 }

func (at place) bytes() int64 { return headerBytes + int64(at.length) }
func (at place) end() int64   { return int64(at.offset) + at.bytes() }

// pack is one append-only file of records.
type pack struct {
	id   uint32
	file file
	size int64
	// synced bytes are durable, and indexed ones are in the index too.
	synced, indexed int64
	// A retired pack is not appended to: it is being compacted, or ends in a broken
	// record, which could swallow later ones in a scan.
	retired bool
	// A lossy one has failed a sync, so its end may not be what it reads as.
	lossy bool
}

func packPath(dir string, id uint32) string { return filepath.Join(dir, fmt.Sprintf(packName, id)) }

func openPack(d disk, dir string, id uint32) (*pack, error) {
	f, err := d.open(packPath(dir, id))
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &pack{id: id, file: f, size: info.Size()}, nil
}

func (p *pack) append(key Key, data []byte) (place, error) {
	head := append(make([]byte, 0, headerBytes), key[:]...)
	head = binary.BigEndian.AppendUint32(head, uint32(len(data)))
	head = binary.BigEndian.AppendUint32(head, crc32.ChecksumIEEE(head))
	tail := data
	if len(data) <= copyBytes {
		head, tail = append(head, data...), nil
	}
	_, err := p.file.WriteAt(head, p.size)
	if err == nil {
		_, err = p.file.WriteAt(tail, p.size+headerBytes)
	}
	if err != nil {
		p.retired = p.file.Truncate(p.size) != nil
		return place{}, err
	}
	at := place{p.id, uint32(p.size), uint32(len(data))}
	p.size += headerBytes + int64(len(data))
	return at, nil
}

// read returns the data of the record at a place, unverified.
func (p *pack) read(at place) ([]byte, error) {
	data := make([]byte, at.length)
	_, err := p.file.ReadAt(data, int64(at.offset)+headerBytes)
	return data, err
}

// scan reports the whole records from offset to size, stepping over damage, and
// returns where the last one ends.
func (p *pack) scan(offset, size int64, found func(Key, place)) (end int64, err error) {
	end, limit := offset, min(size, math.MaxUint32)
	buffer := make([]byte, scanBytes)
	var window []byte // the bytes at offset that have been read
	for offset+headerBytes <= limit {
		if len(window) < headerBytes {
			window = buffer[:min(scanBytes, limit-offset)]
			if _, err := p.file.ReadAt(window, offset); err != nil {
				return 0, err
			}
		}
		step := int64(1)
		length := binary.BigEndian.Uint32(window[lengthAt:])
		if length <= MaxBlock && binary.BigEndian.Uint32(window[checksumAt:]) == crc32.ChecksumIEEE(window[:checksumAt]) {
			if step = headerBytes + int64(length); offset+step > limit {
				break
			}
			found(Key(window[:lengthAt]), place{p.id, uint32(offset), length})
			end = offset + step
		}
		offset, window = offset+step, window[min(step, int64(len(window))):]
	}
	return end, nil
}
