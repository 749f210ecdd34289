package action

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Pack gives the packed form of either.
func Pack(data []byte) ([]byte, error) {
	if IsPacked(data) {
		return data, nil
	}
	t, err := ReadTable(data)
	if err != nil {
		return nil, err
	}
	return t.Pack()
}

// Table writes a whole file's text form, with a tab, a comma or a semicolon between cells.
// It leaves out the rows in which nothing happens, and fails past limit bytes.
func (h *Header) Table(file []byte, separator rune, limit int) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, versionLine+"\n"+timerHeading, formatVersion)
	for _, t := range h.Tracks {
		out.WriteString(string(separator) + t.String())
	}
	out.WriteByte('\n')
	last, written := make([]Value, len(h.Tracks)), -1
	cells := make([]string, len(h.Tracks)+1)
	write := func(tick int, row []Value) {
		cells[0], written = strconv.Itoa(h.Start+tick), tick
		for i, v := range row {
			if cells[i+1] = ""; v.Kind == Number || v != last[i] {
				cells[i+1] = cellOf(v, separator)
			}
		}
		given := len(cells)
		for cells[given-1] == "" {
			given--
		}
		out.WriteString(strings.Join(cells[:given], string(separator)) + "\n")
	}
	err := h.rows(file, func(tick int, row []Value) error {
		if tick > 0 && tick < h.Ticks-1 && slices.Equal(row, last) {
			return nil
		}
		if written < tick-1 && !slices.Equal(row, last) {
			write(tick-1, last) // or its numbers would glide all through the rest
		}
		write(tick, row)
		if copy(last, row); out.Len() > limit {
			return fmt.Errorf("its table would be over the limit of %d MiB", limit>>20)
		}
		return nil
	})
	return out.String(), err
}

// Extension is the usual one of either form.
const Extension = ".action"

// FormFor gives a whole file in the form that a name's extension asks for.
func (h *Header) FormFor(name string, file []byte) ([]byte, error) {
	separator := '\t'
	switch strings.ToLower(path.Ext(name)) {
	case Extension:
		return file, nil
	case ".csv":
		separator = ','
	case ".tsv", ".txt":
	default:
		return nil, errors.New("an action's name ends in .action, or for a table in .tsv, .txt or .csv")
	}
	table, err := h.Table(file, separator, MaxTableBytes)
	return []byte(table), err
}
