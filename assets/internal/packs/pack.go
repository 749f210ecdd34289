package packs

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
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

// pack is one append-only file of records.
type pack struct {
	id      uint32
	file    *os.File
	size    int64
	indexed int64 // the size at the last sync
	torn    bool  // it ends in a broken record, so a scan would miss later ones
}

func openPack(dir string, id uint32) (*pack, error) {
	f, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf(packName, id)), os.O_RDWR|os.O_CREATE, 0o600)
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
		p.torn = p.file.Truncate(p.size) != nil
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

// scan reports the whole records from offset on, and where the last one ends.
func (p *pack) scan(offset int64, found func(Key, place)) (end int64, err error) {
	var head [headerBytes]byte
	for offset <= math.MaxUint32 {
		if _, err := p.file.ReadAt(head[:], offset); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		length := binary.BigEndian.Uint32(head[lengthAt:])
		next := offset + headerBytes + int64(length)
		if binary.BigEndian.Uint32(head[checksumAt:]) != crc32.ChecksumIEEE(head[:checksumAt]) ||
			length > MaxBlock || next > p.size {
			break
		}
		found(Key(head[:lengthAt]), place{p.id, uint32(offset), length})
		offset = next
	}
	return offset, nil
}
