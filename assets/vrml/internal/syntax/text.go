package syntax

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"paranode/assets/internal/intake"
	"paranode/assets/vrml/internal/limit"
)

// sniffBytes leaves room for a long licence before the root element.
const sniffBytes = 16 << 10

// Sniff reports whether data starts as a file of either encoding does.
func Sniff(data []byte) bool {
	if isGzip(data) {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return false
		}
		data, _ = io.ReadAll(io.LimitReader(unpacked, sniffBytes)) // a damaged end is for Parse to report
	}
	head := strings.TrimSpace(toUTF8(data[:min(len(data), sniffBytes)]))
	return hasHeader(head, "#VRML") || hasHeader(head, "#X3D") ||
		strings.HasPrefix(head, "<") && (strings.Contains(head, "<X3D") || strings.Contains(head, "<!DOCTYPE X3D"))
}

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

// unpack gives a file as UTF-8 whose lines end in \n.
func unpack(data []byte, room *limit.Budget) (string, error) {
	if isGzip(data) {
		packed := data
		// Once to measure, so that a bomb takes no memory.
		size, err := gunzip(io.Discard, packed, room.Limit-room.Used+1)
		if spent := room.Spend(size); spent != nil {
			room.Used = room.Limit // or each further bomb would take as long
			return "", spent
		}
		if err != nil {
			return "", fmt.Errorf("its gzip data is damaged: %w", err)
		}
		unpacked := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, _ = gunzip(unpacked, packed, size) // it worked before
		data = unpacked.Bytes()
	} else if err := room.Spend(len(data)); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(toUTF8(data), "\r\n", "\n"), "\r", "\n")
	return strings.TrimRight(text, "\x00\x1a"), nil // what old editors pad a file with
}

func gunzip(to io.Writer, packed []byte, most int) (int, error) {
	from, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return 0, err
	}
	from.Multistream(false)
	n, err := io.Copy(to, io.LimitReader(from, int64(most)))
	return int(n), err
}

// toUTF8 goes by the bytes, since editors change a file's encoding and leave
// its declaration. What is not Unicode is taken as Windows' Latin-1.
func toUTF8(data []byte) string {
	text := intake.Text(data)
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // it replaces what it cannot read
	}
	return text
}
