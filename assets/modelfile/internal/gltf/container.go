package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
)

const (
	glbMagic       = "glTF"
	glbHeaderSize  = 12
	glbChunkHeader = 8
)

var le = binary.LittleEndian

// Sniff reports whether data looks like GLB or like glTF's JSON.
func Sniff(data []byte) bool {
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		return true
	}
	text := plainText(data)
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && bytes.Contains(text, []byte(`"asset"`))
}

// unpack finds a file's JSON and, in a GLB, its binary buffer.
func unpack(data []byte) (text, buffer []byte, err error) {
	switch {
	case len(data) == 0:
		return nil, nil, errors.New("the file is empty")
	case len(data) > maxBytes:
		return nil, nil, fmt.Errorf("the file is over the limit of %d bytes", maxBytes)
	case !bytes.HasPrefix(data, []byte(glbMagic)):
		return plainText(data), nil, nil
	case len(data) < glbHeaderSize:
		return nil, nil, errors.New("the GLB header is cut short")
	case le.Uint32(data[4:]) != 2:
		return nil, nil, fmt.Errorf("the GLB is version %d: export the model as glTF 2.0", le.Uint32(data[4:]))
	}
	length := uint64(le.Uint32(data[8:]))
	if length < glbHeaderSize || length > uint64(len(data)) {
		return nil, nil, fmt.Errorf("the GLB is cut short: its header says %d bytes and it has %d", length, len(data))
	}
	for rest := data[glbHeaderSize:length]; len(rest) >= glbChunkHeader; {
		size, kind := uint64(le.Uint32(rest)), string(rest[4:glbChunkHeader])
		rest = rest[glbChunkHeader:]
		if size > uint64(len(rest)) {
			return nil, nil, fmt.Errorf("the GLB's %q chunk is cut short", kind)
		}
		switch {
		case kind == "JSON" && text == nil:
			// Some exporters pad with zeros where the format asks for spaces.
			text = bytes.TrimRight(rest[:size], "\x00")
		case kind == "BIN\x00" && buffer == nil:
			buffer = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return plainText(text), buffer, nil
}

// plainText undoes what Windows editors do to UTF-8: a byte order mark, or UTF-16.
func plainText(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		if text, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err == nil {
			return text
		}
	}
	return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
}
