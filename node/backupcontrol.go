package node

import (
	"context"
	"path/filepath"

	"paranode/assets"
	"paranode/node/internal/control"
)

// The requests that read and write files of keys and of namespaces.
type (
	exportKeyRequest struct {
		Key   string `json:"key"`
		File  string `json:"file"`
		Force bool   `json:"force"`
	}
	importKeyRequest struct {
		File string `json:"file"`
		ImportKeyOptions
	}
	exportRequest struct {
		Link string `json:"link"`
		File string `json:"file"`
		ExportOptions
	}
	importRequest struct {
		File string `json:"file"`
	}
)

func (n *Node) handleBackups(s *control.Server) {
	control.Handle(s, "keys", func(context.Context, none, progressFunc) ([]Key, error) { return n.Keys(), nil })
	handleRepeatable(n, s, "export-key", func(ctx context.Context, r exportKeyRequest, _ progressFunc) (Key, error) {
		if !filepath.IsAbs(r.File) {
			return Key{}, errRelativePath
		}
		return n.ExportKey(ctx, r.Key, r.File, r.Force)
	})
	handleRepeatable(n, s, "import-key", func(ctx context.Context, r importKeyRequest, _ progressFunc) (Key, error) {
		if !filepath.IsAbs(r.File) {
			return Key{}, errRelativePath
		}
		return n.ImportKey(ctx, r.File, r.ImportKeyOptions)
	})
	handleRepeatable(n, s, "export", func(ctx context.Context, r exportRequest, progress progressFunc) (Archive, error) {
		if !filepath.IsAbs(r.File) {
			return Archive{}, errRelativePath
		}
		return n.Export(ctx, r.Link, r.File, r.ExportOptions, progress)
	})
	handleRepeatable(n, s, "import", func(ctx context.Context, r importRequest, progress progressFunc) (Archive, error) {
		if !filepath.IsAbs(r.File) {
			return Archive{}, errRelativePath
		}
		return n.Import(ctx, r.File, progress)
	})
}

// Keys is Node.Keys.
func (c Client) Keys(ctx context.Context) ([]Key, error) {
	return call[[]Key](ctx, c, "keys", none{}, nil)
}

// ExportKey is Node.ExportKey.
func (c Client) ExportKey(ctx context.Context, which, path string, replace bool) (Key, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Key{}, err
	}
	return call[Key](ctx, c, "export-key", exportKeyRequest{which, path, replace}, nil)
}

// ImportKey is Node.ImportKey.
func (c Client) ImportKey(ctx context.Context, path string, options ImportKeyOptions) (Key, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Key{}, err
	}
	return call[Key](ctx, c, "import-key", importKeyRequest{path, options}, nil)
}

// Export is Node.Export.
func (c Client) Export(ctx context.Context, link, path string, options ExportOptions, progress func(assets.Progress)) (Archive, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Archive{}, err
	}
	return call[Archive](ctx, c, "export", exportRequest{link, path, options}, progress)
}

// Import is Node.Import.
func (c Client) Import(ctx context.Context, path string, progress func(assets.Progress)) (Archive, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Archive{}, err
	}
	return call[Archive](ctx, c, "import", importRequest{path}, progress)
}
