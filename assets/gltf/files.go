package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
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

func (d *decoder) buffer(index integer) ([]byte, error) {
	if data, ok := d.buffers[index]; ok {
		return data, nil
	}
	b, err := at(d.doc.Buffers, index, "buffer")
	if err != nil {
		return nil, err
	}
	if index == 0 && b.URI == "" && d.binary != nil {
		return d.binary, nil
	}
	// A failure is remembered as an empty buffer, so that it is not tried again.
	data, err := d.fetch(b.URI)
	d.buffers[index] = data
	if err != nil {
		return nil, fmt.Errorf("buffer %d: %w", index, err)
	}
	return data, nil
}

// fetch returns what a URI holds or names.
func (d *decoder) fetch(uri string) ([]byte, error) {
	if data := d.files[uri]; data != nil {
		return data, nil
	}
	switch scheme, rest, _ := strings.Cut(uri, ":"); {
	case uri == "":
		return nil, errors.New("it has no URI")
	case strings.EqualFold(scheme, "data"):
		return decodeDataURI(rest)
	case len(uri) > maxReference:
		return nil, fmt.Errorf("its URI is over the limit of %d bytes", maxReference)
	case d.open == nil:
		return nil, fmt.Errorf("%.200q is a separate file, and none can be opened here", uri)
	case len(d.files) >= maxFiles:
		return nil, fmt.Errorf("the model is over the limit of %d files", maxFiles)
	}
	d.files[uri] = nil
	firstErr := errors.New("it names no file")
	for i, name := range spellings(uri) {
		data, err := d.open(name)
		if err == nil {
			if err := d.fileBytes.spend(len(data)); err != nil {
				d.open = nil // or every later reference would be read only to be refused
				return nil, err
			}
			d.files[uri] = data
			return data, nil
		}
		if i == 0 {
			firstErr = err
		}
	}
	return nil, fmt.Errorf("opening %.200q: %w", uri, firstErr)
}

// spellings lists the relative paths that a reference may mean, likeliest
// first. Exporters forget to escape names, and write paths that held only on
// the author's machine; such a file usually lies beside the model.
func spellings(uri string) []string {
	forms := []string{uri}
	if unescaped, err := url.PathUnescape(uri); err == nil {
		forms = []string{unescaped, uri}
	}
	var names []string
	for _, form := range forms {
		name := path.Clean(strings.ReplaceAll(form, `\`, "/"))
		if first, _, _ := strings.Cut(name, "/"); first == "" || strings.Contains(first, ":") {
			name = name[strings.LastIndexAny(name, "/:")+1:]
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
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
