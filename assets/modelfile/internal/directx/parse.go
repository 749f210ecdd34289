package directx

import (
	"errors"
	"fmt"
	"strings"

	"paranode/assets/internal/intake"
)

// parser makes a tree of a file's objects. It needs no templates: the layouts
// that matter are fixed, and braces show where any other object ends.
type parser struct {
	lexer
	document
	numbers numbers
	objects int
}

func parse(data []byte) (*document, error) {
	l, err := newLexer(data)
	if err != nil {
		return nil, err
	}
	p := &parser{lexer: l, document: document{
		root: &object{}, positionUnit: l.unit(), named: map[label][]*object{},
	}}
	if err := p.body(p.root, 0); err != nil {
		return nil, fmt.Errorf("%s %d: %w", l.unit(), l.position(), err)
	}
	return &p.document, nil
}

// body reads as far as an object's closing brace, or the root's end of file.
func (p *parser) body(o *object, depth int) error {
	if depth > maxDepth {
		return intake.OverLimit(maxDepth, "objects within each other")
	}
	for {
		p.numbers.list = o.numbers
		t, err := p.next(&p.numbers)
		o.numbers = p.numbers.list
		switch {
		case err != nil:
		case t.kind == endOfFile && o != p.root:
			err = fmt.Errorf("the file ends within the %.40s of %s %d: it may have been cut short", o.written, p.unit(), o.position)
		case t.kind == endOfFile, t.kind == closeBrace && o != p.root:
			return nil
		case t.kind == closeBrace: // some exporters close the file itself
		case t.kind == quoted:
			if err = p.numbers.spend(1); o.text == "" {
				o.text = intake.Name(t.text)
			}
		default:
			err = p.child(o, t, depth)
		}
		if err != nil {
			return err
		}
	}
}

// child reads an object, a reference or a template, given its first token.
func (p *parser) child(parent *object, first token, depth int) (err error) {
	if p.objects++; p.objects > maxObjects {
		return intake.OverLimit(maxObjects, "objects")
	}
	o := &object{kind: strings.ToLower(first.text), written: first.text, position: p.position(), order: p.objects}
	if first.kind == openBrace {
		o.kind, o.written = reference, "reference"
		parent.children = append(parent.children, o)
		o.name, err = p.name(closeBrace)
		return err
	}
	if o.name, err = p.name(openBrace); err != nil {
		return fmt.Errorf("%.40q, at %s %d, is neither a number nor the start of an object: %w", first.text, p.unit(), o.position, err)
	}
	if o.kind == "template" {
		return p.skipTemplate()
	}
	parent.children = append(parent.children, o)
	if l := (label{o.kind, o.name}); o.name != "" {
		p.named[l] = append(p.named[l], o)
	}
	return p.body(o, depth+1)
}

// name reads the words before a brace. Exporters copy names from their scenes,
// with spaces and all.
func (p *parser) name(until tokenKind) (string, error) {
	var name []byte
	for len(name) <= intake.MaxName {
		switch t, err := p.next(nil); {
		case err != nil:
			return "", err
		case t.kind == until:
			return strings.TrimPrefix(string(name), " "), nil
		case t.kind == word || t.kind == quoted:
			name = append(append(name, ' '), t.text...)
		default:
			return "", errors.New("a brace is missing")
		}
	}
	return "", errors.New("no brace follows")
}

func (p *parser) skipTemplate() error {
	for {
		switch t, err := p.next(nil); {
		case err != nil || t.kind == closeBrace:
			return err
		case t.kind == endOfFile || t.kind == openBrace:
			return errors.New("a template has no closing brace")
		}
	}
}
