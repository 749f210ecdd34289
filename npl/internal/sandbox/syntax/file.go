package syntax

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// FileText returns the Lua in a file: without a byte order mark, as UTF-8 if
// the mark says UTF-16, and with a first line such as "#!/bin/lua" left blank.
func FileText(file []byte) (string, error) {
	switch {
	case bytes.HasPrefix(file, []byte("\xef\xbb\xbf")):
		file = file[3:]
	case bytes.HasPrefix(file, []byte("\xff\xfe")):
		file = fromUTF16(file[2:], binary.LittleEndian)
	case bytes.HasPrefix(file, []byte("\xfe\xff")):
		file = fromUTF16(file[2:], binary.BigEndian)
	}
	if bytes.IndexByte(file[:min(len(file), 2)], 0) >= 0 {
		return "", &Error{1, "the file looks like UTF-16 without a byte order mark, or UTF-32: save it as UTF-8"}
	}
	if bytes.HasPrefix(file, []byte("#")) {
		end := bytes.IndexAny(file, "\r\n")
		if end < 0 {
			return "", nil
		}
		file = file[end:]
	}
	return string(file), nil
}

func fromUTF16(file []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, min(len(file)/2, 2*MaxSource)) // enough for Parse to refuse
	for i := range units {
		units[i] = order.Uint16(file[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}
