package gallery

import (
	"errors"
	"io/fs"

	"paranode/assets"
)

func (k key) fold() key { return key{k.kind, assets.Fold(k.path)} }

// respell gives the key under which a file is already kept, if it was first asked
// for in another letter case. Only the namespace knows whether two such paths are
// one file, and for a link that would mean waiting for the network.
func (g *Gallery) respell(k key) key {
	if isLink(k.path) || isBuiltin(k.path) {
		return k
	}
	g.mu.Lock()
	var first *Asset
	if g.assets[k] == nil {
		first = g.spelt[k.fold()]
	}
	files := g.home.files
	g.mu.Unlock()
	if first == nil {
		return k
	}
	mine, err := files.Find(g.ctx, k.path)
	theirs, theirErr := files.Find(g.ctx, first.path)
	switch {
	case err == nil && mine == theirs, errors.Is(err, fs.ErrNotExist) && errors.Is(theirErr, fs.ErrNotExist):
		return first.key
	case err == nil:
		return key{k.kind, mine}
	}
	return k
}
