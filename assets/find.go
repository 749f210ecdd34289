package assets

import (
	"context"
	"fmt"
	"io/fs"
)

func isFile(n *node) bool { return n.dir == nil }

// find returns the node below root that path names, among those that suit: the
// exact match, or else the only one that matches when folded.
func find(ctx context.Context, root *node, path string, suits func(*node) bool) (*node, error) {
	if parts, ok := splitPath(path); ok {
		for _, lookUp := range []func(*directory, string) []*node{(*directory).exact, (*directory).similar} {
			m := matcher{lookUp: lookUp, suits: suits}
			if err := m.descend(ctx, root, parts); err != nil {
				return nil, fmt.Errorf("find %q: %w", path, err)
			}
			switch len(m.found) {
			case 0:
			case 1:
				return m.found[0], nil
			default:
				return nil, fmt.Errorf("find %q: it could be %v or %v: spell it exactly", path, m.found[0], m.found[1])
			}
		}
	}
	return nil, fmt.Errorf("find %.1024q: %w", path, fs.ErrNotExist)
}

// matcher collects up to two nodes that match a path. It tries every folder
// that matches, since "A/x" may be the only match for "a/x" though "a" exists.
type matcher struct {
	lookUp func(*directory, string) []*node
	suits  func(*node) bool
	found  []*node
}

func (m *matcher) descend(ctx context.Context, n *node, parts []string) error {
	if len(parts) == 0 && m.suits(n) {
		m.found = append(m.found, n)
	}
	if len(parts) == 0 || n.dir == nil {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := n.dir.load(); err != nil {
		return err
	}
	for _, child := range m.lookUp(n.dir, parts[0]) {
		if err := m.descend(ctx, child, parts[1:]); err != nil || len(m.found) > 1 {
			return err
		}
	}
	return nil
}

func findPath(ctx context.Context, root *node, path string) (string, error) {
	n, err := find(ctx, root, path, isFile)
	if err != nil {
		return "", err
	}
	return n.path, nil
}

func checkSize(n *node, size, limit int64) error {
	if size > limit {
		return fmt.Errorf("read %v: it has %d bytes and the limit is %d: make it smaller", n, size, limit)
	}
	return nil
}
