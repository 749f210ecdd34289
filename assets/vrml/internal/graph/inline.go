package graph

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/syntax"
)

// urlNumbers is the price of one URL, which may be joined, tried and reported.
const urlNumbers = 64

// origin is a file. It is known by its digest, since it may go by many names.
type origin struct {
	// file is the reference that it was opened by, and "" for the main one.
	file    string
	digest  [sha256.Size]byte
	inliner *origin
}

type parsedFile struct {
	digest   [sha256.Size]byte
	elements []*syntax.Element
	err      error
}

// locate makes a file's URLs hold from the main file's folder.
func (x *Expander) locate(s *scope, line int, urls []string) []string {
	if !x.ok(s, line, x.numbers.Spend(len(urls)*(urlNumbers+len(s.file)/numberBytes))) {
		return nil
	}
	located := make([]string, len(urls))
	for i, url := range urls {
		located[i] = beside(s.file, strings.TrimSpace(url))
	}
	return located
}

// enter parses a file that a scope refers to.
func (x *Expander) enter(from *scope, file string, data []byte) (*scope, []*syntax.Element, error) {
	p, ok := x.parsed[file]
	if !ok {
		p.elements, p.err = x.parser.Parse(data)
		p.digest = sha256.Sum256(data)
		x.parsed[file] = p
	}
	depth := 0
	for o := from.origin; o != nil; o = o.inliner {
		if depth++; depth > limit.Depth || o.digest == p.digest {
			return nil, nil, errors.New("it includes itself")
		}
	}
	return &scope{origin: &origin{file, p.digest, from.origin}}, p.elements, p.err
}

// inline makes an Inline the Group of its file's nodes.
func (x *Expander) inline(s *scope, line int, n *Node) {
	urls, visible, wanted := n.Strings("url"), n.Value("visible"), n.Bool("load")
	n.Type, n.Settings = types()["Group"], nil
	if n.Set(n.Type.Field("visible"), visible); !wanted || len(urls) == 0 || x.err != nil {
		return
	}
	err := x.files.First(urls, func(file, _ string, data []byte) error {
		inner, elements, err := x.enter(s, file, data)
		if err == nil {
			n.Set(n.Type.Field("children"), Value{Nodes: x.body(inner, elements)})
		}
		return err
	})
	if err != nil {
		x.warn(s, line, "an Inline is left out: %w", err)
	}
}

// external finds the declaration that an EXTERNPROTO stands for, or gives nil.
func (x *Expander) external(p *proto) (found *proto) {
	s, e := &p.home, p.element
	if !x.ok(s, e.Line, x.fields.Spend(len(e.Fields))) {
		return nil
	}
	var urls []string
	for i := range e.Fields {
		if f := &e.Fields[i]; f.Name == "url" && f.Kind == "" {
			urls = x.locate(s, f.Line, x.value(s, f, types()["Inline"].Field("url"), nil).Strings)
		}
	}
	err := x.files.First(urls, func(file, name string, data []byte) error {
		library, elements, err := x.enter(s, file, data)
		if err != nil || !x.ok(s, e.Line, x.fields.Spend(len(elements))) {
			return err
		}
		for _, d := range elements {
			if d.Type != syntax.Proto && d.Type != syntax.ExternProto {
				continue
			}
			earlier := library.protos
			if x.declareProto(library, d); library.protos != earlier && (d.Name == name || name == "" && d.Type == syntax.Proto) {
				found = library.protos.proto
				return nil
			}
		}
		return fmt.Errorf("it has no PROTO %.80s", name)
	})
	if err != nil {
		x.warn(s, e.Line, "EXTERNPROTO %.80s is left out: %w", e.Name, err)
	}
	return found
}
