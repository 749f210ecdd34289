package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// view returns the bytes of a buffer view, and its stride if it has one.
func (d *decoder) view(index integer) ([]byte, integer, error) {
	v, err := at(d.doc.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	data, err := d.buffer(v.Buffer)
	if err != nil {
		return nil, 0, err
	}
	end := v.ByteOffset + v.ByteLength
	if end > integer(len(data)) {
		return nil, 0, fmt.Errorf("buffer view %d ends at byte %d, but buffer %d has %d", index, end, v.Buffer, len(data))
	}
	return data[v.ByteOffset:end], v.ByteStride, nil
}

// contents is the outcome of reading something. A failure is kept too, so that
// many references to one bad file cost no more than one.
type contents struct {
	data []byte
	err  error
}

func (d *decoder) buffer(index integer) ([]byte, error) {
	b, err := at(d.doc.Buffers, index, "buffer")
	if err != nil {
		return nil, err
	}
	if index == 0 && b.URI == "" && d.binary != nil {
		return d.binary, nil
	}
	c, ok := d.buffers[index]
	if !ok {
		c = d.fetch(b.URI)
		d.buffers[index] = c
	}
	if c.err != nil {
		return nil, fmt.Errorf("%s: %w", label("buffer", index, b.URI), c.err)
	}
	return c.data, nil
}

// label says which buffer or image is meant: by its file, if it has one.
func label(kind string, index integer, uri string) string {
	if scheme, _, _ := strings.Cut(uri, ":"); uri == "" || strings.EqualFold(scheme, "data") {
		return fmt.Sprintf("%s %d", kind, index)
	}
	return fmt.Sprintf("%s %.200q", kind, uri)
}

// fetch returns what a URI holds or names.
func (d *decoder) fetch(uri string) contents {
	c, ok := d.files[uri]
	switch scheme, rest, _ := strings.Cut(uri, ":"); {
	case ok:
	case strings.EqualFold(scheme, "data"):
		c.data, c.err = decodeDataURI(rest)
	case len(uri) > maxReference:
		c.err = fmt.Errorf("its URI is over the limit of %d bytes", maxReference)
	case len(d.files) >= maxFiles:
		c.err = fmt.Errorf("the model is over the limit of %d files", maxFiles)
	default:
		c.data, c.err = d.readFile(uri)
		d.files[uri] = c
	}
	return c
}

func (d *decoder) readFile(uri string) ([]byte, error) {
	switch {
	case uri == "":
		return nil, errors.New("that names no file")
	case d.open == nil:
		return nil, errors.New("no separate files can be opened here")
	case d.fileBytes.used > d.fileBytes.limit:
		return nil, d.fileBytes.exceeded()
	}
	var firstErr error
	for _, name := range spellings(uri) {
		data, err := d.open(name)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		// The size is known only now, so it counts even when it is too much.
		if d.fileBytes.used += len(data); d.fileBytes.used > d.fileBytes.limit {
			return nil, d.fileBytes.exceeded()
		}
		return data, nil
	}
	return nil, firstErr
}

// spellings lists the names that a reference may mean, likeliest first: exporters
// forget to escape a percent sign.
func spellings(uri string) []string {
	if unescaped, err := url.PathUnescape(uri); err == nil && unescaped != uri {
		return []string{unescaped, uri}
	}
	return []string{uri}
}

// decodeDataURI reads what follows "data:".
func decodeDataURI(rest string) ([]byte, error) {
	header, payload, ok := strings.Cut(rest, ",")
	if !ok {
		return nil, errors.New("its data URI has no comma")
	}
	payload, err := url.PathUnescape(payload)
	data := []byte(payload)
	if err == nil && strings.HasSuffix(strings.ToLower(header), ";base64") {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("its data URI: %w", err)
	}
	return data, nil
}
