package graph

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"paranode/assets/vrml/internal/limit"
)

// Files opens what a scene refers to, each file once.
type Files struct {
	open  func(reference string) ([]byte, error)
	read  map[string]contents
	bytes limit.Budget
}

type contents struct {
	data []byte
	err  error
}

// NewFiles takes nil for a scene that can open nothing.
func NewFiles(open func(reference string) ([]byte, error)) *Files {
	return &Files{open: open, read: map[string]contents{}, bytes: limit.Budget{Limit: 4 * limit.Bytes, Of: "bytes in the files it refers to"}}
}

// Scheme is what a URL has before its colon, in lower case. A drive's letter is none.
func Scheme(url string) string {
	scheme, _, found := strings.Cut(url, ":")
	if !found || len(scheme) < 2 || strings.ContainsAny(scheme, `/\#?. `) {
		return ""
	}
	return strings.ToLower(scheme)
}

// beside joins a relative reference to the folder of the file that wrote it.
func beside(file, url string) string {
	isDrive := len(url) > 1 && url[1] == ':'
	if url == "" || strings.IndexByte(`/\#`, url[0]) >= 0 || isDrive || Scheme(url) != "" {
		return url
	}
	return file[:strings.LastIndexAny(file, `/\`)+1] + url
}

// Candidates lists the references to try for a list of URLs: the files, and then
// the last parts of the addresses on the web, which is never asked.
func Candidates(urls []string) []string {
	var files, copies []string
	for _, url := range urls {
		switch scheme := Scheme(url); {
		case url == "" || len(url) > limit.Reference:
		case scheme == "" || scheme == "file":
			files = append(files, url)
		case scheme != "data" && scheme != "urn":
			address, fragment, hasFragment := strings.Cut(url, "#")
			address, _, _ = strings.Cut(address, "?")
			if address = path.Base(address); hasFragment {
				address += "#" + fragment
			}
			copies = append(copies, address)
		}
	}
	return append(files, copies...)
}

// First calls use with each candidate that opens, until it gives no error. The
// error is that of the first.
func (f *Files) First(urls []string, use func(file, fragment string, data []byte) error) (firstErr error) {
	for _, candidate := range Candidates(urls) {
		file, fragment, _ := strings.Cut(candidate, "#")
		c := f.fetch(file)
		if c.err == nil {
			c.err = use(file, fragment, c.data)
		}
		if c.err == nil {
			return nil
		}
		if firstErr == nil {
			firstErr = fmt.Errorf("%.200q: %w", file, c.err)
		}
	}
	return cmp.Or(firstErr, errors.New("its url names no file"))
}

func (f *Files) fetch(file string) contents {
	c, ok := f.read[file]
	switch {
	case ok:
	case f.open == nil:
		c.err = errors.New("no other files can be opened here")
	case len(f.read) == limit.Files:
		c.err = fmt.Errorf("the scene is over the limit of %d files", limit.Files)
	default:
		if c.err = f.bytes.Spend(1); c.err == nil {
			c.data, c.err = f.open(file)
		}
		if err := f.bytes.Spend(len(c.data)); err != nil {
			c, f.bytes.Used = contents{err: err}, f.bytes.Limit
		}
		f.read[file] = c
	}
	return c
}
