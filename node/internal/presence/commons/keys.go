package commons

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// Key is a path with its value, which is nil if it has none and must not be changed.
type Key struct {
	Path  string
	Value []byte
	// By is the node that wrote it.
	By string
}

func (ch change) key() Key { return Key{ch.Name, ch.Value, ch.By} }

// CheckPath says why a path will not do. The root is "", and has no value.
func CheckPath(path string) error {
	switch {
	case len(path) > MaxPath:
		return fmt.Errorf("the path is %d bytes long: the limit is %d", len(path), MaxPath)
	case !plain(path):
		return fmt.Errorf("the path %q is not plain text", path)
	case strings.HasPrefix(path, "/") || strings.HasSuffix(path, "/") || strings.Contains(path, "//"):
		return fmt.Errorf("the path %q has an empty part", path)
	case strings.Count(path, "/") >= maxDepth:
		return fmt.Errorf("the path %q has too many parts: the limit is %d", path, maxDepth)
	}
	return nil
}

// check says what is wrong with a change in itself.
func (ch change) check() error {
	switch {
	case len(ch.By) > MaxNode || !plain(ch.By):
		return errors.New("its writer is not a peer ID")
	case ch.Kind != keyKind && (len(ch.Value) > MaxText || !plain(string(ch.Value))):
		return fmt.Errorf("%.40q is not plain text of at most %d bytes", ch.Value, MaxText)
	case ch.Kind == keyKind && ch.Name == "":
		return errors.New(`the path is empty: give one such as "score/red"`)
	case len(ch.Value) > MaxValue:
		return fmt.Errorf("the value takes %d bytes: the limit is %d: spread it over several keys", len(ch.Value), MaxValue)
	case ch.Kind == keyKind || ch.Kind == grantKind:
		return CheckPath(ch.Name)
	case !validNode(ch.Name):
		return fmt.Errorf("%.80q is not a peer ID", ch.Name)
	}
	return nil
}

func (k kind) known() bool { return k >= keyKind && k < kindCount }

// Set writes a key, or with nil removes it, and keeps the slice. It shows here at
// once. If the warden then refuses, the key changes back.
func (c *Commons) Set(path string, value []byte) error {
	return c.ask(change{Kind: keyKind, Name: path, Value: value})
}

// Get is nil for a key that is not set.
func (c *Commons) Get(path string) []byte { return c.tree.keys[path].Value }

// List gives the last parts of the paths directly under one, in order.
func (c *Commons) List(path string) []string {
	names := c.tree.children(path)
	for i, child := range names {
		names[i] = child[strings.LastIndexByte(child, '/')+1:]
	}
	return names
}

// Keys gives those that are set at and under a path, in order.
func (c *Commons) Keys(path string) (keys []Key) {
	c.tree.walk(path, func(ch change) { keys = append(keys, ch.key()) })
	return keys
}

// ask does what a member wants, or has the warden do it.
func (c *Commons) ask(ch change) error {
	if c.refusal != "" {
		return fmt.Errorf("this player is not in the world: %s", c.refusal)
	}
	if ch.Kind == keyKind {
		ch.By, ch.Hosted = c.cfg.Self.Node, c.cfg.Self.Hosted()
	}
	if err := c.judge(c.cfg.Self, ch); err != nil {
		return err
	}
	if c.ward == nil {
		return c.request(ch)
	}
	c.decide(ch)
	return nil
}

// shown is what this member holds for a key or a rule.
func (c *Commons) shown(s slot) change {
	ch := c.rules[s]
	if s.kind == keyKind {
		ch = c.tree.keys[s.name]
	}
	ch.Kind, ch.Name = s.kind, s.name
	return ch
}

// show changes this member's copy.
func (c *Commons) show(ch change) {
	switch ch.Kind {
	case keyKind:
		if !bytes.Equal(c.Get(ch.Name), ch.Value) {
			c.news.add(Event{Kind: KeySet, Key: ch.key()})
		}
		c.tree.put(ch)
	case memberKind:
		c.showMember(ch)
	case grantKind, banKind, muteKind:
		if _, had := c.rules[ch.slot()]; had {
			c.counts[ch.Kind]--
			delete(c.rules, ch.slot())
		}
		if !ch.removes() {
			c.counts[ch.Kind]++
			c.rules[ch.slot()] = ch
		}
	}
}
